package method

import (
	"math"

	"github.com/coppice/coppice/evolve/wiring"
	"github.com/coppice/coppice/fitness"
	"github.com/coppice/coppice/fitness/dataset"
	"github.com/coppice/coppice/network"
	"github.com/coppice/coppice/network/pack"
	"github.com/coppice/coppice/network/switchnet"
)

// Name names a method.
type Name string

// The methods.
const (
	// Dense is fully connected, whatever its size.
	Dense Name = "dense"
	// Static keeps one random wiring.
	Static Name = "static"
	// Threshold prunes a dense network by learned thresholds.
	Threshold Name = "threshold"
	// Magnitude prunes a dense network by the weights' magnitudes alone.
	Magnitude Name = "magnitude"
	// RigL starts sparse, drops by magnitude and grows by gradient.
	RigL Name = "rigl"
	// Narrow is fully connected, and as wide as the size allows.
	Narrow Name = "narrow"
	// Random is Static, tuned by drawing many wirings.
	Random Name = "random"
	// SwitchNet has a mixer.
	SwitchNet Name = "switchnet"
)

// Names lists the methods.
var Names = []Name{Dense, Static, Threshold, Magnitude, RigL, Narrow, Random, SwitchNet}

func (n Name) prunes() bool { return n == Threshold || n == Magnitude }

func (n Name) startsSparse() bool { return n == Static || n == Random || n == RigL }

// Problem is what a method is set to do.
type Problem struct {
	Data      *dataset.Data
	Objective fitness.Objective
	Limit     fitness.Limit
	// Untied forbids shared weights, which a limit in bytes would otherwise bring in.
	Untied    bool
	Evaluator fitness.Evaluator
}

// Recipe is a method with its settings.
type Recipe struct {
	Method Name `json:"method"`
	// Hidden holds the widths of the layers. Narrow keeps only their proportions.
	Hidden     []int              `json:"hidden"`
	Activation network.Activation `json:"activation"`
	// Skips lets each layer of a network that is to be pruned read all those before it.
	Skips bool             `json:"skips,omitempty"`
	Mixer wiring.MixerPlan `json:"mixer,omitzero"`
	// Draw seeds the wiring and its first weights.
	Draw  uint64        `json:"draw"`
	Genes fitness.Genes `json:"genes"`
	// Steps is the length of training, over all stages.
	Steps int `json:"steps"`
	// Cut is the most that one stage of pruning divides the size by.
	Cut float64 `json:"cut,omitempty"`
	// Rewind warms up and anneals the rate in every stage, and not once over all.
	Rewind bool `json:"rewind,omitempty"`
	// Regrowths is about how often RigL moves connections, and Moved what share at first.
	Regrowths int     `json:"regrowths,omitempty"`
	Moved     float64 `json:"moved,omitempty"`
}

const (
	// mostStartConnections keeps a dense start affordable on wide data.
	mostStartConnections = 250_000
	// mostFirstLayer bounds the connections from the inputs of any usual network.
	mostFirstLayer = 4_000_000
	// usualShared is how many magnitudes weights share when size is in bytes.
	usualShared = 16
)

// Usual returns the settings that a method starts from. An empty optimizer
// stands for the one that suits the method.
func (p Problem) Usual(name Name, optimizer fitness.Optimizer, seed uint64) Recipe {
	r := Recipe{Method: name, Activation: network.ReLU, Draw: seed, Genes: usualGenes(name, optimizer)}
	room := float64(p.connectionsIn(p.Limit.Size))
	epochs := 200
	switch name {
	case Dense:
		r.Hidden, epochs = []int{300, 100}, 20
	case Static:
		// A unit needs a few connections to be of use.
		r.Hidden, epochs = scaled([]int{300, 100}, min(room/2000, 1)), 40
	case Threshold, Magnitude:
		width := max(min(3*math.Sqrt(room), 300, mostStartConnections/float64(len(p.Data.Schema.Encodings()))), 16)
		r.Hidden, r.Cut, r.Rewind = scaled([]int{2, 1}, width/2), 2, true
	case RigL:
		r.Hidden, r.Regrowths, r.Moved = scaled([]int{2, 1}, min(1.2*math.Sqrt(room), 500)), 150, 0.3
	case Random:
		r.Hidden, epochs = scaled([]int{1, 1}, min(0.8*math.Sqrt(room), 500)), 60
	case Narrow:
		r.Hidden, epochs = []int{16, 32, 32}, 60
	case SwitchNet:
		r.Mixer, epochs = wiring.MixerPlan{Signs: switchnet.Signs{Rule: switchnet.Random}, Widen: 1, Depth: 2, Block: 1}, 20
	}
	if len(r.Hidden) > 0 {
		r.Hidden[0] = min(r.Hidden[0], max(mostFirstLayer/len(p.Data.Schema.Encodings()), 16))
	}
	// Tiny data needs more passes, and large data has had enough after fewer.
	r.Steps = epochs * min(max(len(p.Data.Train.Tiles), 100), 2000)
	r.Genes.Dropout = p.usualDropout(name)
	if p.shares() {
		r.Genes.Sharing.Values = usualShared
	}
	return r
}

// usualDropout hides inputs only where others can stand in for them, and the
// network is large enough to learn its rows by heart.
func (p Problem) usualDropout(name Name) float64 {
	const manyInputs, rowsPerConnection = 50, 40
	switch {
	case len(p.Data.Schema.Encodings()) < manyInputs:
	case name == Dense:
		return 0.15
	case (name.prunes() || name == RigL) && rowsPerConnection*p.connectionsIn(p.Limit.Size) > p.Data.Train.Rows:
		return 0.08
	}
	return 0
}

func usualGenes(name Name, optimizer fitness.Optimizer) fitness.Genes {
	if optimizer == "" {
		optimizer = fitness.Adam
		// Adam's steps do not shrink with the gradient, so its magnitudes say less about worth.
		if name == Magnitude || name == RigL {
			optimizer = fitness.SGD
		}
	}
	genes := fitness.DefaultGenes(optimizer)
	genes.Exponent = 0.25
	if name != Threshold && name != SwitchNet {
		genes.ThresholdRate, genes.Exponent = 0, 0
	}
	switch {
	case optimizer == fitness.SGD:
		genes.Rate, genes.Decay = 0.05, 0.003
	case name == Threshold:
		genes.Rate, genes.Decay, genes.ThresholdRate = 0.007, 0.03, 4
	case name == Dense:
		genes.Rate, genes.Decay = 0.002, 0.1
	case name == SwitchNet:
		genes.Rate, genes.Decay = wiring.MixerRate, 0
	default:
		genes.Rate, genes.Decay = 0.008, 0.02
	}
	return genes
}

func (p Problem) shares() bool { return p.Limit.Measure == network.ByBytes && !p.Untied }

// connectionsIn is about how many connections a size has room for.
func (p Problem) connectionsIn(size int) int {
	if p.Limit.Measure == network.ByBytes {
		schema := &p.Data.Schema
		return max(size-pack.Measure(wiring.Empty(schema), schema).Bytes, 0) / 2
	}
	return size
}

func scaled(widths []int, factor float64) []int {
	result := make([]int, len(widths))
	for i, width := range widths {
		result[i] = max(int(math.Round(float64(width)*factor)), 1)
	}
	return result
}
