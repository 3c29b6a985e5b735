package fitness_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/coppice/coppice/fitness"
	"github.com/coppice/coppice/fitness/dataset"
	"github.com/coppice/coppice/network"
	"github.com/coppice/coppice/network/kernel"
	"github.com/coppice/coppice/network/networktest"
)

func TestAssessAgainstTheOracle(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	schema := &network.Schema{Task: network.Classify, Classes: []string{"a", "b", "c"}}
	for _, rows := range []int{1, 63, 64, 65, 200} {
		net := networktest.Random(random, networktest.Options{Kind: networktest.Sparse, Outputs: 3})
		oracle := networktest.NewOracle(net)
		part := dataset.Part{Rows: rows}
		var loss, right float64
		for row := range rows {
			if row%kernel.Rows == 0 {
				part.Tiles = append(part.Tiles, dataset.Tile{Tile: network.Tile{Floats: kernel.Lanes(net.Inputs)}})
			}
			tile, inputs, class := &part.Tiles[len(part.Tiles)-1], make([]float64, net.Inputs), random.IntN(3)
			for i := range inputs {
				tile.Floats[i][tile.Rows] = float32(random.NormFloat64())
				inputs[i] = float64(tile.Floats[i][tile.Rows])
			}
			tile.Targets[tile.Rows] = float32(class)
			tile.Rows++
			outputs, odds := oracle.Forward(inputs).Outputs, 0.0
			for _, output := range outputs {
				odds += math.Exp(float64(net.Gain) * (output - outputs[class]))
			}
			loss += math.Log(odds)
			if outputs[class] == max(outputs[0], outputs[1], outputs[2]) {
				right++
			}
		}
		score := fitness.Assess(net, schema, part).Score
		if math.Abs(score.Loss-loss/float64(rows)) > 1e-4 || score.Accuracy != right/float64(rows) {
			t.Errorf("%d rows: %+v, want loss %v and %v right", rows, score, loss/float64(rows), right)
		}
	}
}
