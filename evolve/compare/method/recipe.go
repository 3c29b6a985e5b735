package method

import (
	"math"

	"github.com/coppice/coppice/evolve"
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
	// Convnet is a conventional stack of convolutions, as wide as the size allows.
	Convnet Name = "convnet"
	// PrunedConvnet is a wider one, whose channels are pruned by learned thresholds.
	PrunedConvnet Name = "pruned-convnet"
)

// Names lists the methods.
var Names = []Name{Dense, Static, Threshold, Magnitude, RigL, Narrow, Random, SwitchNet, Convnet, PrunedConvnet}

func (n Name) prunes() bool { return n == Threshold || n == Magnitude }

// IsStack reports whether the method trains a stack of convolutions.
func (n Name) IsStack() bool { return n == Convnet || n == PrunedConvnet }

func (n Name) startsSparse() bool { return n == Static || n == Random || n == RigL }

// Problem is what a method is set to do.
type Problem struct {
	Data      *dataset.Data
	Objective fitness.Objective
	Limit     fitness.Limit
	// Bits, unless zero, has the networks quantised, at first to that width. A
	// study of the first release has none, and by bytes shares float weights instead.
	Bits int
	// Untied forbids convolutions and shared weights.
	Untied bool
	// Distortions are those that a search starts around.
	Distortions fitness.Distortions
	Evaluator   fitness.Evaluator
}

// NewProblem sets a method the task of a search at one size, or with no limit if that is zero.
func NewProblem(data *dataset.Data, search evolve.Settings, size int) Problem {
	behind := *data
	behind.Schema = *search.UsualSchema(&data.Schema)
	p := Problem{Data: &behind, Objective: search.Objective, Bits: search.Bits, Untied: search.Tying == evolve.Off, Distortions: search.Distortions(&data.Schema)}
	p.Limit = fitness.Limit{Measure: search.SizeBy, Size: size}
	if search.SizeBy == network.ByBytes && size > 0 {
		p.Limit.Connections, p.Limit.Flash, p.Limit.RAM = search.MaxConnections, search.Flash, search.RAM
	}
	return p
}

// Recipe is a method with its settings.
type Recipe struct {
	Method Name `json:"method"`
	// Hidden holds the widths of the layers. Narrow keeps only their proportions.
	Hidden     []int              `json:"hidden"`
	Activation network.Activation `json:"activation"`
	// Skips lets each layer of a network that is to be pruned read all those before it.
	Skips  bool             `json:"skips,omitempty"`
	Mixer  wiring.MixerPlan `json:"mixer,omitzero"`
	Design Design           `json:"design,omitzero"`
	// Bits, unless zero, is the width of the weights.
	Bits int `json:"bits,omitempty"`
	// Draw seeds the wiring and its first weights.
	Draw  uint64        `json:"draw"`
	Genes fitness.Genes `json:"genes"`
	// Steps is the length of training, over all stages.
	Steps int `json:"steps"`
	// Cut is the most that one stage of pruning divides the size by. For PrunedConvnet
	// and RigL it is, unless zero, how many times its bytes the network starts at.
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
	r := Recipe{Method: name, Activation: network.ReLU, Bits: p.Bits, Draw: seed, Genes: usualGenes(name, optimizer)}
	room := float64(p.connectionsIn(p.Limit.Size))
	epochs := 200
	switch name {
	case Dense:
		r.Hidden, epochs = []int{300, 100}, 20
	case Static:
		// A unit needs a few connections to be of use.
		r.Hidden, epochs = scaled([]int{300, 100}, min(room/2000, 1)), 40
	case Threshold, Magnitude:
		width := max(min(3*math.Sqrt(room), 300, mostStartConnections/float64(p.Data.Schema.Inputs())), 16)
		r.Hidden, r.Cut, r.Rewind = scaled([]int{2, 1}, width/2), 2, true
	case RigL:
		r.Hidden, r.Regrowths, r.Moved = scaled([]int{2, 1}, min(1.2*math.Sqrt(room), 500)), 150, 0.3
		if r.Bits > 0 {
			// The wiring that it learns takes fewer bytes than the random one that it starts from.
			r.Cut = 1.3
		}
	case Random:
		r.Hidden, epochs = scaled([]int{1, 1}, min(0.8*math.Sqrt(room), 500)), 60
	case Narrow:
		r.Hidden, epochs = []int{16, 32, 32}, 60
	case Convnet, PrunedConvnet:
		// A kernel's weights need no addresses, so their width counts for more than a graph's.
		r.Design, r.Bits, epochs = usualDesign, max(p.Bits-1, network.LeastBits), 20
		if name == PrunedConvnet {
			r.Cut = 1.5
		}
	case SwitchNet:
		r.Mixer, epochs = wiring.MixerPlan{Signs: switchnet.Signs{Rule: switchnet.Random}, Widen: 1, Depth: 2, Block: 1}, 20
	}
	if len(r.Hidden) > 0 {
		r.Hidden[0] = min(r.Hidden[0], max(mostFirstLayer/p.Data.Schema.Inputs(), 16))
	}
	// Tiny data needs more passes, and large data has had enough after fewer.
	r.Steps = epochs * min(max(len(p.Data.Train.Tiles), 100), 2000)
	r.Genes.Dropout, r.Genes.Distortions = p.usualDropout(name), p.Distortions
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
	case p.Data.Schema.Inputs() < manyInputs, p.Data.Schema.IsSignal() && p.Distortions != fitness.Distortions{}:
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
	if name.IsStack() && optimizer == fitness.Adam {
		// Normalised channels take long steps well.
		genes.Rate = 0.04
		return genes
	}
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

func (p Problem) shares() bool { return p.Limit.Measure == network.ByBytes && p.Bits == 0 && !p.Untied }

// quantised returns a network in the recipe's number format, just as a search would round it.
func (r Recipe) quantised(net *network.Network) *network.Network {
	if r.Bits == 0 {
		return net
	}
	return evolve.Settings{Bits: r.Bits}.Quantised(net)
}

// connectionsIn is about how many connections a size has room for.
func (p Problem) connectionsIn(size int) int {
	if p.Limit.Measure == network.ByBytes {
		schema := &p.Data.Schema
		return max(size-pack.Measure(Recipe{Bits: p.Bits}.quantised(wiring.Empty(schema)), schema).Bytes, 0) / 2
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
