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
	p.workspaces.New = func() any {
		return &workspace{engine: Compile(net), tile: Tile{Floats: kernel.Lanes(net.Inputs)}}
	}
	return p, nil
}

// Predict answers for one row. Many rows are much faster through PredictBatch,
// which computes 64 at a time.
func (p *Predictor) Predict(row []float32) (Prediction, error) {
	predictions, err := p.PredictBatch([][]float32{row})
	if err != nil {
		return Prediction{}, err
	}
	return predictions[0], nil
}

// PredictBatch answers for each row. It fails only for a row of the wrong length.
func (p *Predictor) PredictBatch(rows [][]float32) ([]Prediction, error) {
	for i, row := range rows {
		if len(row) != p.rawWidth {
			return nil, fmt.Errorf("row %d has %d values, but the model reads %d", i+1, len(row), p.rawWidth)
		}
	}
	w := p.workspaces.Get().(*workspace)
	defer p.workspaces.Put(w)
	predictions := make([]Prediction, 0, len(rows))
	for tile := range slices.Chunk(rows, kernel.Rows) {
		if p.reference != nil {
			predictions = p.appendQuantised(predictions, tile, w)
			continue
		}
		p.loadSignals(tile, w)
		for input := range p.encodings {
			for r, row := range tile {
				w.tile.Floats[input][r] = p.encodings.Encode(input, row)
			}
		}
		outputs := w.engine.Forward(&w.tile, Distortion{})
		for r := range tile {
			predictions = append(predictions, p.answer(outputs, r))
		}
	}
	return predictions, nil
}

// loadSignals fills the tile with the features of some rows, if they are signals.
func (p *Predictor) loadSignals(rows [][]float32, w *workspace) {
	if p.signal == nil {
		return
	}
	samples, features := make([]int16, 0, p.rawWidth), make([]int8, len(w.tile.Floats))
	for r, row := range rows {
		p.signal.Features(features, p.signal.Append(samples, row))
		for i, feature := range features {
			w.tile.Floats[i][r] = float32(feature) * FeatureStep
		}
	}
}

// appendQuantised runs the reference itself on a few rows. For more, the engine
// gives the same integers sooner.
func (p *Predictor) appendQuantised(predictions []Prediction, rows [][]float32, w *workspace) []Prediction {
	const fewRows = 2
	in, out := p.reference.Input, p.reference.Output
	if len(rows) <= fewRows {
		for _, row := range rows {
			predictions = append(predictions, p.fromIntegers(p.reference.Run(p.reference.Integers(row))))
		}
		return predictions
	}
	inputs := make([]float32, len(w.tile.Floats))
	p.loadSignals(rows, w)
	for r := 0; r < len(rows) && p.signal == nil; r++ {
		in.Values(p.reference.Integers(rows[r]), inputs)
		for i, input := range inputs {
			w.tile.Floats[i][r] = input
		}
	}
	outputs := w.engine.Forward(&w.tile, Distortion{})
	answers := make([]int32, len(outputs))
	for r := range rows {
		for i := range outputs {
			answers[i] = out.Answer(int64(outputs[i][r] * (1 << program.ValuePoint)))
		}
		predictions = append(predictions, p.fromIntegers(answers))
	}
	return predictions
}

func (p *Predictor) fromIntegers(answers []int32) Prediction {
	prediction := Prediction{Scores: make([]float32, len(answers)), Class: slices.Index(answers, slices.Max(answers))}
	for i, answer := range answers {
		prediction.Scores[i] = float32(float64(answer) / math.Pow10(p.reference.Output.Decimals))
	}
	if p.classes != nil {
		prediction.Label = p.classes[prediction.Class]
	}
	return prediction
}

func (p *Predictor) answer(outputs []kernel.Lane, row int) Prediction {
	prediction := Prediction{Scores: make([]float32, len(outputs))}
	for i := range outputs {
		prediction.Scores[i] = outputs[i][row]*p.factor + p.offset
		// Before the gain, whose rounding could make two scores equal.
		if outputs[i][row] > outputs[prediction.Class][row] {
			prediction.Class = i
		}
	}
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
