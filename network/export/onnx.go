package export

import (
	"encoding/json"
	"io"

	"github.com/coppice/coppice/network"
	"github.com/coppice/coppice/network/internal/program"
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
	net, lowered := model.Network, model.Network.Lower(&model.Schema)
	g := &onnxGraph{constants: map[string]string{}, quantised: lowered.Quantised()}
	if g.quantised {
		lowered.Quantise()
	}
	var values matrix
	for _, op := range lowered.Ops {
		switch op := op.(type) {
		case *program.Input:
			if op.Features {
				values = g.features(lowered)
			} else {
				values = g.inputs(lowered)
			}
		case *program.Mixer:
			values = g.mix(values, op)
		case *program.Bank:
			if op.Below == nil {
				values = g.banks(values, lowered.Banks)
			}
		case *program.Graph:
			// With the cells of groups, which go in levels as units do.
			values = g.compute(values, lowered.Sums())
		case *program.Output:
			scores := g.gather(values.name, values.rows[len(values.rows)-len(net.Outputs):])
			if g.quantised {
				scores = g.answers(scores, op)
			} else {
				scores = g.apply("Add", g.apply("Mul", scores, g.column(op.Factor)), g.column(op.Offset))
			}
			g.emit("scores", "Transpose", []string{scores})
		}
	}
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
	// rows gives each value's row.
	rows []int32
}
