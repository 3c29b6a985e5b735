package report

import (
	"math"
	"math/rand/v2"
	"slices"
	"sort"
	"testing"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/coppice/coppice/fitness"
	"github.com/coppice/coppice/network"
)

func TestWilsonInterval(t *testing.T) {
	// As scipy.stats.binomtest(34, 36).proportion_ci(method="wilson") gives it.
	if low, high := wilson(34.0/36, 36); math.Abs(low-0.8186) > 1e-4 || math.Abs(high-0.9846) > 1e-4 {
		t.Errorf("got %v to %v", low, high)
	}
}

// The classes' scores are normal and two apart, one row in twenty is of the rare class, and the answer changes halfway.
func TestIntervalsHoldTheTruthWithARareClass(t *testing.T) {
	const common, rare, trials = 570, 30, 600
	recall := distuv.UnitNormal.CDF(1)
	f1 := func(own, other float64) float64 { return 2 * own * recall / (own + own*recall + other*(1-recall)) }
	truths := map[fitness.Metric]float64{
		fitness.ByAccuracy: recall, fitness.ByBalanced: recall,
		fitness.ByF1: (f1(common, rare) + f1(rare, common)) / 2, fitness.ByAUC: distuv.UnitNormal.CDF(math.Sqrt2),
	}
	random, held := rand.New(rand.NewPCG(1, 1)), map[fitness.Metric]float64{}
	for range trials {
		test := fitness.Assessment{Rows: common + rare, Confusion: [][]int{{0, 0}, {0, 0}}, Score: fitness.Score{Task: network.Classify}}
		var scores [2][]float64
		drawn := int(distuv.Binomial{N: common + rare, P: float64(rare) / (common + rare), Src: random}.Rand())
		for class, rows := range []int{common + rare - drawn, drawn} {
			for range rows {
				scores[class] = append(scores[class], random.NormFloat64()+2*float64(class))
			}
			slices.Sort(scores[class])
			test.Confusion[class][0] = sort.SearchFloat64s(scores[class], 1)
			test.Confusion[class][1] = rows - test.Confusion[class][0]
		}
		test.Score.Accuracy = float64(test.Confusion[0][0]+test.Confusion[1][1]) / (common + rare)
		test.Score.F1 = (test.Classes()[0].F1() + test.Classes()[1].F1()) / 2
		for _, score := range scores[1] {
			test.Score.AUC += float64(sort.SearchFloat64s(scores[0], score)) / float64(len(scores[0])*drawn)
		}
		for metric, truth := range truths {
			test.Score.Metric = metric
			if low, high := interval(test); low <= truth && truth <= high {
				held[metric] += 1.0 / trials
			}
		}
	}
	for metric := range truths {
		t.Logf("%s: %.3f", metric, held[metric])
		if held[metric] < 0.925 || held[metric] > 0.99 {
			t.Errorf("the interval of %s held the truth %.3f of the time", metric, held[metric])
		}
	}
}
