package networktest

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/coppice/coppice/network"
)

// Oracle computes a network one row at a time, with dense float64 matrices.
// It suits networks of up to a few hundred units, and neither applies Gain nor rounds.
type Oracle struct {
	// Parameters holds Network.Weights and then Network.Biases. They may be changed.
	Parameters []float64

	network  *network.Network
	hadamard *mat.Dense
	nodes    []node
	index    map[*float32]int
	norms    map[*network.Channel][2]float64
	// features counts the values before the nodes, the cells of banks included.
	features int
}

// node is a unit or a cell. Its bias is a link whose source is 1.
type node struct {
	activation network.Activation
	links      []link
}

// link reads a value. Values are numbered: the features, a 1, then the nodes.
type link struct {
	source int
	// parameter is the weight's index, or −1 if the weight is fixed.
	parameter int
	fixed     float64
}

// NewOracle spells out every unit and every cell of n.
func NewOracle(n *network.Network) *Oracle {
	index := map[*float32]int{}
	o := &Oracle{network: n, index: index, norms: map[*network.Channel][2]float64{}}
	remember := func(parameter *float32) {
		index[parameter] = len(o.Parameters)
		o.Parameters = append(o.Parameters, float64(*parameter))
	}
	for _, weight := range n.Weights() {
		remember(&weight.Value)
	}
	for _, bias := range n.Biases() {
		remember(bias)
	}
	if n.Mixer != nil {
		o.hadamard = Hadamard(n.Mixer.Width)
		if n.Bits > 0 {
			// A quantised transform is scaled by the power of two at or under the orthonormal scale.
			orthonormal := 1 / math.Sqrt(float64(n.Mixer.Width))
			o.hadamard.Scale(math.Exp2(math.Floor(math.Log2(orthonormal)))/orthonormal, o.hadamard)
		}
	}
	one := n.FeatureCount()
	first := map[network.ID]int{}
	for _, bank := range n.Banks {
		first[bank.ID], one = one, one+n.ShapeOf(bank.ID).Len()
	}
	o.features = one
	// at finds a source, moved down and right within its owner.
	at := func(source network.Source, down, right int) int {
		shape := n.ShapeOf(source.Owner)
		return first[source.Owner] + int(source.Index) + (down*shape.Width+right)*shape.Channels
	}
	links := func(bias *float32, connections []network.Connection, down, right int) []link {
		all := []link{{source: one, parameter: index[bias]}}
		for i, connection := range connections {
			all = append(all, link{source: at(connection.Source, down, right), parameter: index[&connections[i].Value]})
		}
		return all
	}
	for i, group := range n.Groups {
		first[group.ID] = one + 1 + len(o.nodes)
		for cell := range group.Height * group.Width {
			down, right := cell/group.Width*group.Stride, cell%group.Width*group.Stride
			if group.Pool == nil {
				o.nodes = append(o.nodes, node{group.Activation, links(&n.Groups[i].Bias, group.Taps, down, right)})
				continue
			}
			window := make([]link, group.Pool.Height*group.Pool.Width)
			for k := range window {
				source := at(group.Pool.Source, down+k/group.Pool.Width, right+k%group.Pool.Width)
				window[k] = link{source: source, parameter: -1, fixed: 1 / float64(len(window))}
			}
			o.nodes = append(o.nodes, node{links: window})
		}
	}
	for unit := range n.Units() {
		if unit.ID != network.Features {
			first[unit.ID] = one + 1 + len(o.nodes)
		}
		o.nodes = append(o.nodes, node{unit.Activation, links(&unit.Bias, unit.Connections, 0, 0)})
	}
	return o
}

// Pass is the oracle's work on one row.
type Pass struct {
	Outputs []float64
	// Margin is how near the row came to a point where a slope jumps. With a
	// tiny margin, rounding can change the gradients a great deal.
	Margin float64

	oracle *Oracle
	// switched and layers hold each mixer layer's input and its matrix.
	switched []*mat.VecDense
	layers   []*mat.Dense
	values   *mat.VecDense
	weights  *mat.Dense
	slopes   []float64
}

// Forward computes one row.
func (o *Oracle) Forward(inputs []float64) *Pass {
	p := &Pass{oracle: o, Margin: math.Inf(1)}
	if o.network.Mixer != nil {
		inputs = p.mix(inputs)
	}
	inputs = o.stack(inputs)
	values := slices.Concat(inputs, []float64{1}, make([]float64, len(o.nodes)))
	p.values, p.weights = mat.NewVecDense(len(values), values), mat.NewDense(len(o.nodes), len(values), nil)
	for i, node := range o.nodes {
		for _, link := range node.links {
			if link.parameter >= 0 {
				link.fixed = o.Parameters[link.parameter]
			}
			p.weights.Set(i, link.source, link.fixed)
		}
		value, slope := p.activate(node.activation, mat.Dot(p.weights.RowView(i), p.values))
		values[len(inputs)+1+i], p.slopes = value, append(p.slopes, slope)
	}
	p.Outputs = values[len(values)-len(o.network.Outputs):]
	return p
}

func (p *Pass) activate(activation network.Activation, sum float64) (value, slope float64) {
	switch activation {
	case network.Tanh:
		return math.Tanh(sum), math.Pow(math.Cosh(sum), -2)
	case network.Sigmoid:
		return (1 + math.Tanh(sum/2)) / 2, math.Pow(2*math.Cosh(sum/2), -2)
	case network.ReLU, network.LeakyReLU:
		p.Margin = min(p.Margin, math.Abs(sum))
		if sum <= 0 && activation == network.ReLU {
			return 0, 0
		}
		if sum <= 0 {
			return network.Leak * sum, network.Leak
		}
	}
	return sum, 1
}

// Gradients returns the loss's derivative by each of the oracle's Parameters,
// given its derivative by each output. It leaves those of banks at zero.
func (p *Pass) Gradients(outputDeltas []float64) []float64 {
	o := p.oracle
	gradients := make([]float64, len(o.Parameters))
	back := slices.Concat(make([]float64, p.values.Len()-len(outputDeltas)), outputDeltas)
	deltas := mat.NewVecDense(len(back), back)
	features := o.features
	for i, node := range slices.Backward(o.nodes) {
		delta := p.slopes[i] * back[features+1+i]
		deltas.AddScaledVec(deltas, delta, p.weights.RowView(i))
		for _, link := range node.links {
			if link.parameter >= 0 {
				gradients[link.parameter] += delta * p.values.AtVec(link.source)
			}
		}
	}
	p.unmix(gradients, mat.NewVecDense(features, back[:features]))
	return gradients
}
