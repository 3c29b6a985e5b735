package export

import (
	"io"
	"math"
	"math/bits"
	"slices"

	"github.com/coppice/coppice/network"
	"github.com/coppice/coppice/network/pack"
)

// Integer is a model in fixed point, for chips without floating point. It
// writes the C, and repeats the C's arithmetic bit for bit so that its accuracy
// can be measured without a compiler. It is safe for many goroutines.
type Integer struct {
	*fixedPoint
	model     *network.Model
	packed    *pack.Packed
	encodings []network.Encoding
	scalings  []rescaling
	nodes     []network.Node
	// weights holds the mixer's layers and then, by node, a bias and the weights.
	weights [][]int64
}

// NewInteger chooses the model's fixed-point formats.
func NewInteger(model *network.Model) (*Integer, error) {
	model, err := trimmed(model)
	if err != nil {
		return nil, err
	}
	net := model.Network
	n := &Integer{model: model, packed: pack.Narrow(net, &model.Schema), encodings: model.Schema.Encodings(), nodes: net.Expand()}
	if n.fixedPoint, err = chooseFixedPoint(model, n.packed); err != nil {
		return nil, err
	}
	for _, e := range n.encodings {
		n.scalings = append(n.scalings, n.inputRescaling(e))
	}
	for i := 0; net.Mixer != nil && i < len(net.Mixer.Layers); i++ {
		var weights []int64
		for _, weight := range net.Mixer.Layers[i] {
			weights = append(weights, n.weight(weight.Value))
		}
		n.weights = append(n.weights, weights)
	}
	for _, node := range n.nodes {
		weights := []int64{n.weight(node.Bias)}
		for _, c := range node.Connections {
			weights = append(weights, n.weight(c.Value))
		}
		n.weights = append(n.weights, weights)
	}
	return n, nil
}

// WriteC writes a freestanding C99 header that defines NAME_predict on
// integers. Its opening comment gives the scale of each input and output.
func (n *Integer) WriteC(w io.Writer, name string) error {
	table := n.table(n.packed, &n.model.Schema)
	return header{Model: n.model, Packed: n.packed, Table: table, NumberBytes: n.WeightBits / 8, Fixed: n.fixedPoint}.write(w, name)
}

// Scores returns what the C gives for a raw row of the model's width, once the
// row is scaled as the header says and the outputs are scaled back.
func (n *Integer) Scores(row []float32) []float64 {
	var scores []float64
	for _, output := range n.predict(n.inputs(row)) {
		scores = append(scores, float64(output)/math.Pow10(n.outputDecimals))
	}
	return scores
}

// inputs does what the C leaves to its caller.
func (n *Integer) inputs(row []float32) []int32 {
	inputs := make([]int32, len(row))
	for i, raw := range row {
		if inputs[i] = missing; raw == raw {
			inputs[i] = toInt32(float64(raw) * math.Pow10(n.inputDecimals[i]))
		}
		if n.bytePixels {
			inputs[i] = min(max(inputs[i], 0), 255)
		}
	}
	return inputs
}

func (n *Integer) predict(inputs []int32) (outputs []int32) {
	net := n.model.Network
	values := make([]int64, net.Inputs, net.FeatureCount()+len(n.nodes))
	for i := range values {
		values[i] = n.encode(i, inputs, values)
	}
	if net.Mixer != nil {
		values = n.mix(values)
	}
	weights := n.weights[len(n.weights)-len(n.nodes):]
	for i, node := range n.nodes {
		var sum, result int64
		if node.Group != nil && node.Group.Pool != nil {
			for _, read := range node.Reads {
				sum += values[read]
			}
			result = clamp(roundShift(sum*(1<<30/int64(len(node.Reads))), 30), 32)
		} else {
			sum = weights[i][0] << n.ValuePoint
			for k, read := range node.Reads {
				sum += weights[i][1+k] * values[read]
			}
			result = n.activate(node.Activation, sum)
		}
		values = append(values, clamp(result, n.ValueBits))
		if i >= len(n.nodes)-len(net.Outputs) {
			outputs = append(outputs, int32(clamp(n.output.apply(result), 32)))
		}
	}
	return outputs
}

func (n *Integer) mix(inputs []int64) []int64 {
	m, padded := n.model.Network.Mixer, network.MixerWidth(len(inputs), 1)
	values := make([]int64, m.Width)
	for i := range values {
		if i%padded < len(inputs) {
			values[i] = inputs[i%padded]
		}
		if m.Signs.Negative(i) {
			values[i] = -values[i]
		}
	}
	transformFixed(values)
	for _, weights := range n.weights[:len(m.Layers)] {
		sums := make([]int64, m.Width)
		for j, value := range values {
			side := 2 * j
			if value >= 0 {
				side++
			}
			for r, weight := range weights[side*m.Block:][:m.Block] {
				sums[j-j%m.Block+r] += weight * value
			}
		}
		for j, sum := range sums {
			values[j] = n.activate(network.Identity, sum)
		}
		transformFixed(values)
	}
	return values
}

func transformFixed(values []int64) {
	stages := bits.TrailingZeros(uint(len(values)))
	for stage := range stages {
		half := 1 << stage
		for pair := range slices.Chunk(values, 2*half) {
			for i, a := range pair[:half] {
				b := pair[i+half]
				pair[i], pair[i+half] = clamp((a+b)>>(stage%2), 32), clamp((a-b)>>(stage%2), 32)
			}
		}
	}
	for i := 0; stages%2 == 1 && i < len(values); i++ {
		values[i] = roundShift(values[i]*46341, 16)
	}
}

func (n *Integer) activate(activation network.Activation, sum int64) int64 {
	x := clamp(roundShift(sum, n.WeightPoint), 32)
	switch activation {
	case network.ReLU:
		return max(x, 0)
	case network.LeakyReLU:
		return max(x, roundShift(x, 3))
	case network.Tanh:
		return roundShift(tanhFixed(x, n.ValuePoint), 16-n.ValuePoint)
	case network.Sigmoid:
		return roundShift(65536+tanhFixed(x, n.ValuePoint+1), 17-n.ValuePoint)
	default:
		return x
	}
}

func tanhFixed(x int64, point int) int64 {
	if x < 0 {
		return -tanhFixed(-x, point)
	}
	step := x >> (point - 4)
	if last := len(tanhTable) - 1; step >= int64(last) {
		return tanhTable[last]
	}
	return tanhTable[step] + (tanhTable[step+1]-tanhTable[step])*(x-step<<(point-4))>>(point-4)
}

func (r rescaling) apply(x int64) int64 {
	return roundShift((x-int64(r.Origin))*int64(r.Multiplier), int(r.Shift)) + int64(r.Offset)
}

func roundShift(x int64, shift int) int64 { return (x + int64(1)<<shift>>1) >> shift }

func clamp(x int64, bits int) int64 { return clip(x, 1<<(bits-1)-1) }
