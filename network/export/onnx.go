package export

import (
	"encoding/json"
	"io"
	"math"
	"math/bits"

	"github.com/coppice/coppice/network"
)

// Opset 13 has all that is needed, and old runtimes accept it.
const onnxIRVersion, onnxOpset = 7, 13

// ONNX writes a model whose input "inputs" is a batch of raw rows and whose
// first output is "scores". A classifier has "probabilities" as well. The
// metadata key "coppice.schema" holds the columns and classes as JSON.
func ONNX(w io.Writer, model *network.Model) error {
	model, err := trimmed(model)
	if err != nil {
		return err
	}
	schema, err := json.Marshal(model.Schema)
	if err != nil {
		return err
	}
	net, nodes := model.Network, model.Network.Expand()
	g := &onnxGraph{constants: map[string]string{}}
	values := g.inputs(&model.Schema, inputsRead(net, nodes))
	if net.Mixer != nil {
		values = g.mix(values, net)
	}
	values = g.compute(values, nodes)

	factor, offset := model.Schema.OutputScaling(net.Gain)
	scores := g.gather(values.name, values.rows[len(values.rows)-len(net.Outputs):])
	scores = g.apply("Add", g.apply("Mul", scores, g.column(factor)), g.column(offset))
	g.emit("scores", "Transpose", []string{scores})
	outputs := message{}.bytes(graphOutput, batchOf("scores", len(net.Outputs)))
	if model.Schema.Task == network.Classify {
		g.emit("probabilities", "Softmax", []string{"scores"})
		outputs = outputs.bytes(graphOutput, batchOf("probabilities", len(net.Outputs)))
	}
	graph := g.body.text(graphName, "coppice").bytes(graphInput, batchOf("inputs", model.Schema.RawWidth()))

	_, err = w.Write(message{}.
		number(modelIRVersion, onnxIRVersion).
		text(modelProducer, "coppice").
		bytes(modelGraph, append(graph, outputs...)).
		bytes(modelOpset, message{}.number(opsetVersion, onnxOpset)).
		bytes(modelMetadata, message{}.text(entryKey, "coppice.schema").bytes(entryValue, schema)))
	return err
}

// matrix is a tensor with a column for each row of the batch, so that picking
// a value for the whole batch is one contiguous copy.
type matrix struct {
	name   string
	height int32
	// rows gives each value's row, by its number in Node.Reads.
	rows []int32
}

func (g *onnxGraph) mix(inputs matrix, net *network.Network) matrix {
	m, padded := net.Mixer, network.MixerWidth(net.Inputs, 1)
	rows, signs := make([]int32, m.Width), make([]float32, m.Width)
	for i := range rows {
		if i%padded < net.Inputs {
			if rows[i], signs[i] = inputs.rows[i%padded], 1; m.Signs.Negative(i) {
				signs[i] = -1
			}
		}
	}
	x := g.transform(g.apply("Mul", g.gather(inputs.name, rows), g.column(signs...)), m.Width)
	for _, layer := range m.Layers {
		positive := g.apply("Relu", x)
		sums := g.compute(inOrder(g.stack(g.apply("Sub", x, positive), positive), 2*m.Width), switchNodes(m, layer))
		x = g.transform(g.gather(sums.name, sums.rows[2*m.Width:]), m.Width)
	}
	return inOrder(x, m.Width)
}

func inOrder(name string, height int) matrix {
	m := matrix{name: name, height: int32(height)}
	for row := range m.height {
		m.rows = append(m.rows, row)
	}
	return m
}

// switchNodes restates a Switch Net layer as sums over the negative parts of
// its elements followed by their positive parts, without the weights that are off.
func switchNodes(m *network.Mixer, layer []network.Weight) []network.Node {
	nodes := make([]network.Node, m.Width)
	for i, weight := range layer {
		if weight.Value != 0 {
			element, side := i/m.Block/2, i/m.Block%2
			node := &nodes[element-element%m.Block+i%m.Block]
			node.Reads = append(node.Reads, int32(side*m.Width+element))
			node.Connections = append(node.Connections, network.Connection{Weight: weight})
		}
	}
	return nodes
}

// transform applies the Walsh-Hadamard transform as a Kronecker product of
// small ones, each of which is a matrix product along one axis.
func (g *onnxGraph) transform(x string, width int) string {
	const maxRadix = 8
	for outer := 1; outer < width; outer *= maxRadix {
		radix := min(maxRadix, width/outer)
		hadamard := make([]float32, radix*radix)
		for i := range hadamard {
			hadamard[i] = float32(1-2*(bits.OnesCount(uint(i/radix&(i%radix)))%2)) / float32(math.Sqrt(float64(radix)))
		}
		x = g.apply("MatMul", g.floats(hadamard, radix, radix), g.apply("Reshape", x, g.ints(int64(outer), int64(radix), -1)))
	}
	return g.apply("Reshape", x, g.ints(int64(width), -1))
}
