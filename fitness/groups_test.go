package fitness

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/stat"

	"github.com/coppice/coppice/fitness/dataset"
	"github.com/coppice/coppice/network"
)

// Subjects of unequal size differ far more than their rows do.
func TestTheErrorOfGroupsIsTheSpreadOfTheirMean(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var means, byRows, byGroups []float64
	for range 2000 {
		var figures []float64
		var groups []int32
		for group := range int32(20) {
			level := random.NormFloat64()
			for range 5 + group {
				figures, groups = append(figures, level+random.NormFloat64()/4), append(groups, group)
			}
		}
		pooled := byGroup(figures, groups)
		if math.Abs(stat.Mean(pooled, nil)-stat.Mean(figures, nil)) > 1e-12 {
			t.Fatal("the groups have another mean than their rows")
		}
		means, byRows, byGroups = append(means, stat.Mean(figures, nil)), append(byRows, varianceOfMean(figures)), append(byGroups, varianceOfMean(pooled))
	}
	truth := stat.Variance(means, nil)
	if rows, groups := stat.Mean(byRows, nil)/truth, stat.Mean(byGroups, nil)/truth; math.Abs(groups-1) > 0.1 || rows > 0.1 {
		t.Errorf("groups give %.2f of the true variance and rows %.2f; want about 1, and far less", groups, rows)
	}
}

func TestScoresCountGroups(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	var inputs [][]float64
	var labels []string
	for subject := range 30 {
		level := random.NormFloat64()
		for range 40 {
			inputs, labels = append(inputs, []float64{float64(subject), level + random.NormFloat64()/100}), append(labels, fmt.Sprint(subject%2))
		}
	}
	set, err := dataset.FromRows("ward", []string{"subject", "level"}, inputs, labels, dataset.Reading{})
	if err != nil {
		t.Fatal(err)
	}
	data, err := set.Split(1)
	if err != nil {
		t.Fatal(err)
	}
	net := &network.Network{Inputs: data.Schema.Inputs(), Gain: 1, Outputs: make([]network.Unit, 2)}
	net.Outputs[0].Connections = []network.Connection{{Weight: network.Weight{Value: 1}}}
	grouped, loose := Assess(net, &data.Schema, data.Test), data.Test
	loose.Groups = nil
	if ratio := grouped.Score.LossError / Assess(net, &data.Schema, loose).Score.LossError; ratio < 5 || grouped.EffectiveRows != 6 {
		t.Errorf("six subjects of 40 rows have %.1f times the error of loose rows, and count as %d; want about 7, and 6", ratio, grouped.EffectiveRows)
	}
	if headlines := GroupHeadlines(net, &data.Schema, data.Test, ByLoss); len(headlines) != 6 || math.Abs(stat.Mean(headlines, nil)-grouped.Score.Accuracy) > 1e-9 {
		t.Errorf("got the headlines %v, want six with the mean %v", headlines, grouped.Score.Accuracy)
	}
}
