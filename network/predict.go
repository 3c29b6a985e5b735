package network

import (
	"fmt"
	"math"
	"slices"
	"sync"

	"github.com/coppice/coppice/network/internal/program"
	"github.com/coppice/coppice/network/kernel"
)

// Predictor computes a model's predictions from raw rows, as Schema describes
// them. It is safe for many goroutines.
type Predictor struct {
	classes        []string
	encodings      Encodings
	rawWidth       int
	factor, offset float32
	// reference is the integer arithmetic of a quantised network, and nil for any other.
	reference *program.Program
	// signal is nil unless the rows are signals.
	signal     *program.Signal
	workspaces sync.Pool
}

type workspace struct {
	engine *Engine
	tile   Tile
	// encode gives inputs the values of those that the network reads.
	reads  []int32
	encode func(inputs, row []float32)
	inputs []float32
	// row and runner, unless nil, compute one row sooner than the engine does a tile.
	row    []float32
	runner *program.Runner

	outputs []float32
	answers []int32
}

// Prediction is the answer for one row.
type Prediction struct {
	// Scores holds a score for each class, in the schema's order, or else the
	// one predicted value in the target's units, less any Schema.TargetOffset.
	Scores []float32
	// Class is the index of the first highest score, and Label its name. For a
	// regression they are 0 and empty.
	Class int
	Label string
}

// NewPredictor validates a model and copies what it needs from it.
func NewPredictor(m *Model) (*Predictor, error) {
	if err := m.Validate(); err != nil {
		return nil, err
	}
	net := m.Network.Clone()
	p := &Predictor{encodings: m.Schema.Encodings(), rawWidth: m.Schema.RawWidth()}
	p.factor, p.offset = m.Schema.OutputScaling(net.Gain)
	if m.Schema.Task == Classify {
		p.classes = slices.Clone(m.Schema.Classes)
	}
	if net.FrontEnd != nil {
		p.signal, p.encodings = m.Schema.signal(net.FrontEnd), nil
	}
	if net.Bits > 0 {
		// As the exports do, since what is trimmed has a say in the rounding.
		net.Trim()
		p.reference = net.Lower(&m.Schema).Quantise()
	}
	p.workspaces.New = func() any { return p.newWorkspace(net) }
	return p, nil
}

func (p *Predictor) newWorkspace(net *Network) *workspace {
	w := &workspace{engine: Compile(net), tile: Tile{Floats: kernel.Lanes(net.Inputs)}, outputs: make([]float32, len(net.Outputs)), answers: make([]int32, len(net.Outputs))}
	w.reads, w.row = w.engine.Reads(), w.engine.NewRow()
	w.inputs = make([]float32, len(w.reads))
	switch {
	case p.signal != nil:
		samples, features := make([]int16, 0, p.rawWidth), make([]int8, net.Inputs)
		w.encode = func(inputs, row []float32) {
			clear(features)
			p.signal.Features(features, p.signal.Append(samples, row))
			for i, input := range w.reads {
				inputs[i] = float32(features[input]) * FeatureStep
			}
		}
	case p.reference != nil:
		runner := p.reference.NewRunner(p.rawWidth)
		w.encode = func(inputs, row []float32) { runner.Inputs(inputs, row, w.reads) }
		if net.Mixer == nil && len(net.Banks) == 0 {
			w.runner = runner
		}
	default:
		w.encode = p.encodings.Encoder(w.reads)
	}
	return w
}

// Predict answers for one row.
func (p *Predictor) Predict(row []float32) (Prediction, error) {
	var prediction [1]Prediction
	err := p.predict(prediction[:], [][]float32{row})
	return prediction[0], err
}

// PredictBatch answers for each row, 64 at a time, which is faster. It fails only for a row of the wrong length.
func (p *Predictor) PredictBatch(rows [][]float32) ([]Prediction, error) {
	predictions := make([]Prediction, len(rows))
	if err := p.predict(predictions, rows); err != nil {
		return nil, err
	}
	return predictions, nil
}

func (p *Predictor) predict(predictions []Prediction, rows [][]float32) error {
	for i, row := range rows {
		if len(row) != p.rawWidth {
			return fmt.Errorf("row %d has %d values, but the model reads %d", i+1, len(row), p.rawWidth)
		}
	}
	w := p.workspaces.Get().(*workspace)
	switch {
	case len(rows) == 1 && w.runner != nil:
		predictions[0] = p.fromIntegers(w.runner.Run(rows[0]))
	case len(rows) == 1 && w.row != nil:
		w.encode(w.row, rows[0])
		predictions[0] = p.fromOutputs(w.engine.ForwardRow(w.row), w)
	default:
		for first := 0; first < len(rows); first += kernel.Rows {
			p.predictTile(predictions[first:], rows[first:min(first+kernel.Rows, len(rows))], w)
		}
	}
	p.workspaces.Put(w)
	return nil
}

func (p *Predictor) predictTile(predictions []Prediction, rows [][]float32, w *workspace) {
	for r, row := range rows {
		w.encode(w.inputs, row)
		for i, input := range w.reads {
			w.tile.Floats[input][r] = w.inputs[i]
		}
	}
	outputs := w.engine.Forward(&w.tile, Distortion{})
	for r := range rows {
		for i := range outputs {
			w.outputs[i] = outputs[i][r]
		}
		predictions[r] = p.fromOutputs(w.outputs, w)
	}
}

// fromOutputs takes the engine's, which for a quantised network are the reference's integers.
func (p *Predictor) fromOutputs(outputs []float32, w *workspace) Prediction {
	if p.reference != nil {
		for i, output := range outputs {
			w.answers[i] = p.reference.Output.Answer(int64(output * (1 << program.ValuePoint)))
		}
		return p.fromIntegers(w.answers)
	}
	prediction := Prediction{Scores: make([]float32, len(outputs))}
	for i, output := range outputs {
		prediction.Scores[i] = output*p.factor + p.offset
		// Before the gain, whose rounding could make two scores equal.
		if output > outputs[prediction.Class] {
			prediction.Class = i
		}
	}
	return p.labelled(prediction)
}

func (p *Predictor) fromIntegers(answers []int32) Prediction {
	prediction := Prediction{Scores: make([]float32, len(answers)), Class: slices.Index(answers, slices.Max(answers))}
	for i, answer := range answers {
		prediction.Scores[i] = float32(float64(answer) / math.Pow10(p.reference.Output.Decimals))
	}
	return p.labelled(prediction)
}

func (p *Predictor) labelled(prediction Prediction) Prediction {
	if p.classes != nil {
		prediction.Label = p.classes[prediction.Class]
	}
	return prediction
}

// Probabilities returns the softmax of a classification's scores.
func (p Prediction) Probabilities() []float64 {
	probabilities := make([]float64, len(p.Scores))
	total := 0.0
	for i, score := range p.Scores {
		probabilities[i] = math.Exp(float64(score) - float64(p.Scores[p.Class]))
		total += probabilities[i]
	}
	for i := range probabilities {
		probabilities[i] /= total
	}
	return probabilities
}
