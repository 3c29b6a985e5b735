package evolve

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/coppice/coppice/evolve/internal/mutate"
	"github.com/coppice/coppice/evolve/wiring"
	"github.com/coppice/coppice/fitness"
	"github.com/coppice/coppice/fitness/dataset"
	"github.com/coppice/coppice/network"
)

// A class is rare with under half the training rows of the commonest. With
// fewer than leastRareRows it is too rare to be learned, and may be a slip.
const leastRareRows = 20

// defaultMetric is the loss, unless a network that is trained on the loss
// ignores a rare class. Rarity alone is no reason to give up accuracy and
// true probabilities, so a network of the largest size is trained to find out.
func (s Settings) defaultMetric(data *dataset.Data) fitness.Metric {
	const width, mostWeights, steps, work, checkpoints = 24, 200_000, 4000, 0.3, 20
	rare, schema := rareClasses(data), &data.Schema
	if len(rare) == 0 || s.Objective.ClassWeights {
		return fitness.ByLoss
	}
	seed := derive(s.Seed, "metric")
	hidden := []int{max(min(width, mostWeights/schema.Inputs()), 2), width}
	job := fitness.Job{
		Seed: seed, Network: wiring.Dense(schema, hidden, newRandom(seed)), Genes: fitness.DefaultGenes(fitness.Adam),
		Steps: min(steps, 150*len(data.Train.Tiles)), Work: work, Checkpoints: checkpoints,
		Limit: fitness.Limit{Measure: network.ByConnections, Size: s.connectionsIn(slices.Max(s.Sizes))},
	}
	judging := data.Validation
	if s.choosesFrontEnds(schema) && slices.Contains(s.Families, network.Stack) {
		// A graph ignores many a class of signals that a stack finds.
		behind := s.UsualSchema(schema)
		stack := wiring.Stack(behind, wiring.DrawStack(behind, newRandom(seed)), mutate.Fits(behind, s.limit(len(s.Sizes)-1)), newRandom(seed))
		if stack != nil {
			job.Network, job.Limit, job.Work, job.Genes.Rate, job.Genes.Distortions = stack, fitness.Limit{}, 2*work, stackRate*job.Genes.Rate, s.Distortions(schema)
			// A handful of validation signals cannot tell, and distortions keep the training ones from being learned by heart.
			if s.AutoAugment == On {
				judging = data.Train
			}
		}
	}
	probe, _ := fitness.Local{Data: data}.Evaluate(context.Background(), job) // It is never cancelled.
	if probe.Network == nil {
		return fitness.ByBalanced
	}
	classes := fitness.Assess(probe.Network, schema, judging).Classes()
	if slices.ContainsFunc(rare, func(class int) bool { return ignores(classes, class) }) {
		return fitness.ByBalanced
	}
	return fitness.ByLoss
}

// ignores reports whether a network finds less than a quarter of a class's rows. If they are so few that
// accuracy hardly counts them, it must find half, with a standard error to spare. A class with no rows is ignored.
func ignores(classes []fitness.ClassScore, class int) bool {
	score, recall := classes[class], classes[class].Recall()
	if slices.ContainsFunc(classes, func(other fitness.ClassScore) bool { return other.Rows > 20*score.Rows }) {
		return recall-math.Sqrt(recall*(1-recall)/float64(max(score.Rows, 1))) < 0.5
	}
	return recall < 0.25
}

func rareClasses(data *dataset.Data) (rare []int) {
	if data.Schema.Task != network.Classify || data.Exhaustive {
		return nil
	}
	counts := fitness.ClassCounts(&data.Schema, data.Train)
	commonest := slices.Max(counts)
	for class, count := range counts {
		if count >= leastRareRows && 2*count < commonest {
			rare = append(rare, class)
		}
	}
	return rare
}

// balancedNotice says what the metric does for a rare class, or is empty.
func (s Settings) balancedNotice(data *dataset.Data) string {
	rare := rareClasses(data)
	if s.Objective.Metric != fitness.ByBalanced || len(rare) == 0 {
		return ""
	}
	counts := fitness.ClassCounts(&data.Schema, data.Train)
	rarest := slices.MinFunc(rare, func(a, b int) int { return counts[a] - counts[b] })
	return fmt.Sprintf("%q has %.2g%% of the training rows; so that no class is ignored, all count equally and scores are balanced accuracy (see --metric)",
		data.Schema.Classes[rarest], 100*float64(counts[rarest])/float64(data.Train.Rows))
}
