package fitness_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/stat"

	"github.com/coppice/coppice/evolve/wiring"
	"github.com/coppice/coppice/fitness"
	"github.com/coppice/coppice/fitness/dataset"
	"github.com/coppice/coppice/network"
)

// overfitting returns few and noisy rows, and a job that would learn them by heart.
func overfitting(t *testing.T, task network.Task) (*dataset.Data, fitness.Job) {
	random := rand.New(rand.NewPCG(1, 1))
	var (
		inputs  [][]float64
		targets []float64
	)
	for range 200 {
		row := []float64{random.NormFloat64(), random.NormFloat64(), random.NormFloat64(), random.NormFloat64()}
		target := row[0] + random.NormFloat64()
		if task == network.Classify {
			target = math.Copysign(1, target)
		}
		inputs, targets = append(inputs, row), append(targets, target)
	}
	set, err := dataset.FromRows("noise", nil, inputs, targets, dataset.Reading{Task: task})
	if err != nil {
		t.Fatal(err)
	}
	data, err := set.Split(1)
	if err != nil {
		t.Fatal(err)
	}
	return data, fitness.Job{Network: wiring.Dense(&data.Schema, []int{32, 32}, random), Genes: fitness.DefaultGenes(fitness.Adam)}
}

func TestCheckpointsUndoOverfitting(t *testing.T) {
	data, job := overfitting(t, network.Regress)
	job.Genes.Rate, job.Steps = 0.001, 3000
	last, _ := fitness.Local{Data: data}.Evaluate(t.Context(), job)
	job.Checkpoints = 20
	best, _ := fitness.Local{Data: data}.Evaluate(t.Context(), job)
	if best.Network == nil || best.Validation.Loss > 0.8*last.Validation.Loss || best.Work <= last.Work {
		t.Errorf("with checkpoints %+v, and without %+v", best, last)
	}
}

func TestRowHeadlinesAverageToTheScore(t *testing.T) {
	for _, task := range []network.Task{network.Classify, network.Regress} {
		data, job := overfitting(t, task)
		want := fitness.Assess(job.Network, &data.Schema, data.Train).Score.Headline()
		if got := stat.Mean(fitness.GroupHeadlines(job.Network, &data.Schema, data.Train, fitness.ByLoss), nil); !(math.Abs(got-want) < 1e-9) {
			t.Errorf("%s: mean %v, want %v", task, got, want)
		}
	}
}
