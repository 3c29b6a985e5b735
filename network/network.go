package network

import (
	"cmp"
	"iter"
	"slices"

	"github.com/coppice/coppice/network/internal/program"
)

// ID names a unit, a bank or a group for as long as it lives, so that crossover can
// align two networks and an edit renumbers nothing.
type ID uint32

// Features owns the values that the graph starts from: the inputs or, where
// there is a mixer, the mixer's outputs.
const Features ID = 0

// Source is a value that a connection reads. Index is the feature's number,
// or a cell of a bank or a group as Shape numbers it, or zero for a unit.
type Source struct {
	Owner ID    `json:"from,omitempty"`
	Index int32 `json:"at,omitempty"`
}

// Weight is a trained number with its gate.
type Weight struct {
	Value float32 `json:"weight"`
	// Threshold is the magnitude at which training last would have cut it.
	Threshold float32 `json:"threshold,omitempty"`
	// Tie, unless zero, names the weights that are one parameter with this
	// one: they have the same magnitude and threshold, each with its own sign.
	Tie uint16 `json:"tie,omitempty"`
	// Moment is the running mean of the squared gradient, which children
	// inherit. Zero marks a weight that has never been trained.
	Moment float32 `json:"-" cbor:"moment"`
}

// Connection brings one source into a unit.
type Connection struct {
	_ struct{} `cbor:",toarray"`
	Source
	Weight
}

// Activation is the function that a unit applies to its sum.
type Activation = program.Activation

// The activations. LeakyReLU has the slope Leak below zero.
const (
	Identity  = program.Identity
	ReLU      = program.ReLU
	LeakyReLU = program.LeakyReLU
	Tanh      = program.Tanh
	Sigmoid   = program.Sigmoid

	Leak = program.Leak
)

// Unit adds its weighted sources to its bias and applies its activation.
type Unit struct {
	ID ID `json:"id,omitempty"`
	// Depth orders hidden units: one may read only those of a lower depth.
	// Depths need not be consecutive. Outputs have neither an ID nor a depth.
	Depth       int32        `json:"depth,omitempty"`
	Activation  Activation   `json:"activation"`
	Bias        float32      `json:"bias"`
	Connections []Connection `json:"connections"`
	// In a network that has Bits, each weight counts as the nearest multiple of 2^-Shift that fits in them.
	Shift int `json:"shift,omitempty"`
}

// Network is a signal's front end → inputs → a mixer, banks or groups → hidden units → outputs, where
// a unit may read anything before it. A mixer leaves no image to slide over,
// and banks are to a quantised network what groups are to a float one.
type Network struct {
	// FrontEnd is nil unless the network reads signals. Its features are then the inputs.
	FrontEnd *FrontEnd `json:"front_end,omitempty"`
	Inputs   int       `json:"inputs"`
	// Shape is the image that banks or groups slide over. It is zero for a table.
	Shape  Shape   `json:"shape,omitzero"`
	Mixer  *Mixer  `json:"mixer,omitempty"`
	Banks  []Bank  `json:"banks,omitempty"`
	Groups []Group `json:"groups,omitempty"`
	// Bits, unless zero, is the width of the units' weights. The network is then
	// quantised: what it predicts is defined by integer arithmetic.
	Bits int `json:"bits,omitempty"`
	// Hidden is sorted by depth.
	Hidden  []Unit `json:"hidden,omitempty"`
	Outputs []Unit `json:"outputs"`
	// Gain multiplies the outputs of a prediction. It tempers overconfident
	// class scores without changing their order, and training ignores it.
	Gain float32 `json:"gain"`
}

// Family tells networks apart by what stands before their graph.
type Family string

// The families.
const (
	Graph     Family = "graph"
	SwitchNet Family = "switchnet"
	Stack     Family = "stack"
)

// Family reports which family the network belongs to.
func (n *Network) Family() Family {
	if n.Mixer != nil {
		return SwitchNet
	}
	if len(n.Banks) == 0 {
		return Graph
	}
	// A graph that has grown a bank beside its own view of the image is still a graph.
	for unit := range n.Units() {
		if slices.ContainsFunc(unit.Connections, func(c Connection) bool { return c.Owner == Features }) {
			return Graph
		}
	}
	return Stack
}

// FeatureCount is the number of values that Features owns.
func (n *Network) FeatureCount() int {
	if n.Mixer != nil {
		return n.Mixer.Width
	}
	return n.Inputs
}

// Units yields the hidden units and then the outputs.
func (n *Network) Units() iter.Seq[*Unit] {
	return func(yield func(*Unit) bool) {
		for _, units := range [][]Unit{n.Hidden, n.Outputs} {
			for i := range units {
				if !yield(&units[i]) {
					return
				}
			}
		}
	}
}

// Weights lists every stored weight in a fixed order: the mixer's layers, each
// bank's kernels and scales, the groups' taps, then the connections of Units.
func (n *Network) Weights() []*Weight {
	connections := 0
	for unit := range n.Units() {
		connections += len(unit.Connections)
	}
	weights := make([]*Weight, 0, connections)
	if n.Mixer != nil {
		for _, layer := range n.Mixer.Layers {
			for i := range layer {
				weights = append(weights, &layer[i])
			}
		}
	}
	for _, bank := range n.Banks {
		for _, channel := range bank.Channels {
			for i := range channel.Weights {
				weights = append(weights, &channel.Weights[i])
			}
		}
		for c := range bank.Channels {
			weights = append(weights, &bank.Channels[c].Scale)
		}
	}
	for _, group := range n.Groups {
		for i := range group.Taps {
			weights = append(weights, &group.Taps[i].Weight)
		}
	}
	for unit := range n.Units() {
		for i := range unit.Connections {
			weights = append(weights, &unit.Connections[i].Weight)
		}
	}
	return weights
}

// EachBias yields every trained bias with the connections that it is added to, in a
// fixed order: those of channels, which list none, of the groups that have taps, and of Units.
func (n *Network) EachBias() iter.Seq2[*float32, []Connection] {
	return func(yield func(*float32, []Connection) bool) {
		for _, bank := range n.Banks {
			for c := range bank.Channels {
				if !yield(&bank.Channels[c].Bias, nil) {
					return
				}
			}
		}
		for i := range n.Groups {
			if group := &n.Groups[i]; group.Pool == nil && !yield(&group.Bias, group.Taps) {
				return
			}
		}
		for unit := range n.Units() {
			if !yield(&unit.Bias, unit.Connections) {
				return
			}
		}
	}
}

// Biases lists the biases of EachBias.
func (n *Network) Biases() []*float32 {
	var biases []*float32
	for bias := range n.EachBias() {
		biases = append(biases, bias)
	}
	return biases
}

// Untie frees every tied weight. Their moments go too, being those of whole ties.
func (n *Network) Untie() {
	for _, weight := range n.Weights() {
		if weight.Tie != 0 {
			weight.Tie, weight.Moment = 0, 0
		}
	}
}

// Clone returns a copy that shares no memory with n, but for its front end.
func (n *Network) Clone() *Network {
	clone := *n
	clone.Mixer = n.Mixer.clone()
	clone.Banks = slices.Clone(n.Banks)
	for i := range clone.Banks {
		clone.Banks[i] = clone.Banks[i].Clone()
	}
	clone.Groups = slices.Clone(n.Groups)
	for i := range clone.Groups {
		clone.Groups[i] = clone.Groups[i].Clone()
	}
	clone.Hidden = slices.Clone(n.Hidden)
	clone.Outputs = slices.Clone(n.Outputs)
	for unit := range clone.Units() {
		unit.Connections = slices.Clone(unit.Connections)
	}
	return &clone
}

// Sort restores the order of hidden units after an edit, and puts each unit's
// connections in the order of their sources.
func (n *Network) Sort() {
	slices.SortStableFunc(n.Hidden, func(a, b Unit) int { return cmp.Compare(a.Depth, b.Depth) })
	for unit := range n.Units() {
		slices.SortFunc(unit.Connections, func(a, b Connection) int {
			if a.Owner != b.Owner {
				return cmp.Compare(a.Owner, b.Owner)
			}
			return cmp.Compare(a.Index, b.Index)
		})
	}
}
