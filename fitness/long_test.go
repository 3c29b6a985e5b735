package fitness_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/coppice/coppice/evolve/wiring"
	"github.com/coppice/coppice/fitness"
	"github.com/coppice/coppice/network"
)

func TestALongCycleLeavesAStacksWeightsNearTheirLevels(t *testing.T) {
	local, job := digitsJob(t)
	schema, random := &local.Data.Schema, rand.New(rand.NewPCG(1, 1))
	job.Network = wiring.Stack(schema, wiring.DrawStack(schema, random), func(net *network.Network) bool { return net.Connections() < 5000 }, random)
	job.Limit, job.Genes.Distortions = fitness.Limit{}, fitness.UsualDistortions(schema)
	// That is the mean distance from a level, in steps.
	unrest := func(steps int, piece fitness.Piece) float64 {
		job.Steps, job.Piece = steps, piece
		total, count := 0.0, 0.0
		for _, bank := range train(t, local, job).Network.Banks {
			for _, channel := range bank.Channels {
				for _, weight := range channel.Weights {
					total, count = total+math.Abs(math.Remainder(float64(weight.Value/channel.Step), 1)), count+1
				}
			}
		}
		return total / count
	}
	short, long, piece := unrest(7900, fitness.Piece{}), unrest(8000, fitness.Piece{}), unrest(5000, fitness.Piece{From: 0.5, To: 1})
	if max(long, piece) > 0.93*short {
		t.Errorf("weights end %.3f from their levels in a short cycle, %.3f in a long one and %.3f in its last piece", short, long, piece)
	}
}
