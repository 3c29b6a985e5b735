package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/coppice/coppice/evolve/wiring"
	"github.com/coppice/coppice/fitness"
	"github.com/coppice/coppice/fitness/dataset"
	"github.com/coppice/coppice/network"
	"github.com/coppice/coppice/network/kernel"
	"github.com/coppice/coppice/network/switchnet"
)

// heat is a network of Coppice's, and the ways PyTorch might do the same job.
type heat struct {
	name   string
	data   *dataset.Data
	net    *network.Network
	rivals []rival
}

type rival struct {
	name    string
	request request
}

func heats(rows int, random *rand.Rand) ([]heat, error) {
	var all []heat
	images := noise(rows, network.Shape{Height: 28, Width: 28, Channels: 1}, random)
	schema, widths := &images.Schema, []int{300, 100}
	for _, size := range []int{2000, 5000, 26_000} {
		net := wiring.Sparse(schema, widths, size, random)
		live := liveByLayer(net)
		narrow := int(math.Round(float64(size) / float64(net.Inputs+len(net.Outputs))))
		all = append(all, heat{fmt.Sprintf("%d connections", size), images, net, []rival{
			{"masked layers", request{Method: "masked", Widths: widths, Connections: live}},
			{"sparse CSR", request{Method: "csr", Widths: widths, Connections: live}},
			{fmt.Sprintf("dense 784-%d-10", narrow), request{Method: "dense", Widths: []int{narrow}}},
		}})
	}
	plan := wiring.MixerPlan{Signs: wiring.DrawSigns(switchnet.Subrandom, random), Widen: 1, Depth: 3, Block: 1}
	mixed, err := wiring.SwitchNet(schema, plan, nil, random)
	if err != nil {
		return nil, err
	}
	return append(all,
		heat{"Dense", images, wiring.Dense(schema, widths, random), []rival{{"the same", request{Method: "dense", Widths: widths}}}},
		heat{"Switch Net", images, mixed, []rival{{"the same", request{Method: "switchnet", Widths: []int{mixed.Mixer.Width}, Depth: plan.Depth}}}},
		stackHeat("Separable stack", images, separableLayers, random),
		stackHeat("Signal stack", noise(rows, network.Shape{Height: 1, Width: 300, Channels: 1}, random), signalLayers, random),
	), nil
}

func liveByLayer(net *network.Network) (live []int) {
	depth := int32(-1)
	for unit := range net.Units() {
		if unit.Depth != depth {
			live, depth = append(live, 0), unit.Depth
		}
		live[len(live)-1] += len(unit.Connections)
	}
	return live
}

// noise is random images or signals. Speed does not depend on what they show.
func noise(rows int, shape network.Shape, random *rand.Rand) *dataset.Data {
	data := &dataset.Data{Schema: network.Schema{
		Task: network.Classify, Classes: make([]string, 10),
		Shape: shape, PixelScale: 1.0 / 255,
	}}
	pixels := rand.NewChaCha8([32]byte{})
	for ; data.Train.Rows < rows; data.Train.Rows += kernel.Rows {
		tile := dataset.Tile{Rows: kernel.Rows}
		tile.Bytes, tile.Scale = make([][kernel.Rows]uint8, data.Schema.Shape.Len()), data.Schema.PixelScale
		for i := range tile.Bytes {
			_, _ = pixels.Read(tile.Bytes[i][:]) // It cannot fail.
		}
		for r := range tile.Targets {
			tile.Targets[r] = float32(random.IntN(len(data.Schema.Classes)))
		}
		data.Train.Tiles = append(data.Train.Tiles, tile)
	}
	data.Validation = dataset.Part{Rows: kernel.Rows, Tiles: data.Train.Tiles[:1]}
	return data
}

// train returns the rows per second of the trainer that searches use.
func train(data *dataset.Data, net *network.Network, seconds float64) (float64, error) {
	genes := fitness.DefaultGenes(fitness.Adam)
	genes.Rate, genes.Decay = 0.001, 0.01 // PyTorch's defaults for AdamW
	result, err := fitness.Local{Data: data}.Evaluate(context.Background(), fitness.Job{Network: net, Genes: genes, Work: seconds})
	if err == nil && result.Failure != "" {
		err = errors.New(result.Failure)
	}
	return float64(result.Steps*kernel.Rows) / result.StepSeconds, err
}

// race has the two sides take turns, so that both see the same machine, and
// takes each ratio within a round.
func race(out io.Writer, o options, torch func(request) (float64, error)) error {
	all, err := heats(o.rows, rand.New(rand.NewPCG(1, 1)))
	if err != nil {
		return err
	}
	fmt.Fprint(out, "| Network | Coppice | PyTorch's form | PyTorch | Ratio | Its range |\n|---|--:|---|--:|--:|--:|\n")
	for _, h := range all {
		ours, theirs := make([]float64, o.rounds), make([][]float64, len(h.rivals))
		for round := range ours {
			ours[round], err = train(h.data, h.net, o.turn.Seconds())
			if err != nil {
				return fmt.Errorf("%s: %w", h.name, err)
			}
			for i, r := range h.rivals {
				r.request.Rows, r.request.Seconds = o.rows, o.turn.Seconds()
				r.request.Height, r.request.Width = h.data.Schema.Shape.Height, h.data.Schema.Shape.Width
				speed, err := torch(r.request)
				if err != nil {
					return err
				}
				theirs[i] = append(theirs[i], speed)
			}
		}
		for i, r := range h.rivals {
			ratios := floats.DivTo(make([]float64, o.rounds), ours, theirs[i])
			fmt.Fprintf(out, "| %s | %.0f | %s | %.0f | %.1f | %.1f to %.1f |\n",
				h.name, median(ours), r.name, median(theirs[i]), median(ratios), slices.Min(ratios), slices.Max(ratios))
		}
	}
	return nil
}

func median(values []float64) float64 {
	return stat.Quantile(0.5, stat.Empirical, slices.Sorted(slices.Values(values)), nil)
}
