package run_test

import (
	"context"
	"io"
	"time"

	"github.com/coppice/coppice/evolve"
	"github.com/coppice/coppice/evolve/run"
	"github.com/coppice/coppice/fitness"
	"github.com/coppice/coppice/fitness/dataset"
	"github.com/coppice/coppice/network"
	"github.com/coppice/coppice/network/export"
)

// These are the Go names that a release has shown in its manual and examples,
// with their types. Users' programs rely on them, so this file must go on
// compiling: add to it, and change nothing.
var (
	_ func(string) (*network.Model, error)                                = network.LoadModel
	_ func(io.Reader) (*network.Model, error)                             = network.ReadModel
	_ func(*network.Model, io.Writer) error                               = (*network.Model).Write
	_ func(*network.Model) (*network.Predictor, error)                    = network.NewPredictor
	_ func(*network.Predictor, []float32) (network.Prediction, error)     = (*network.Predictor).Predict
	_ func(*network.Predictor, [][]float32) ([]network.Prediction, error) = (*network.Predictor).PredictBatch

	_ func(io.Writer, *network.Model, string) error = export.C
	_ func(io.Writer, *network.Model) error         = export.ONNX
	_ func(io.Writer, *network.Model) error         = export.DOT
	_ func(io.Writer, *network.Model) error         = export.SCAD
	_ func(*network.Model) (*export.Integer, error) = export.NewInteger

	_ func(string, dataset.Reading, uint64) (*dataset.Data, error)                         = dataset.Load
	_ func(string, []string, [][]float64, []string, dataset.Reading) (*dataset.Set, error) = dataset.FromRows
	_ func(*dataset.Set, uint64) (*dataset.Data, error)                                    = (*dataset.Set).Split

	_ func() evolve.Settings                                         = evolve.DefaultSettings
	_ func(context.Context, string, run.Plan) (*run.Snapshot, error) = run.Search
	_ func(string) (*run.Snapshot, error)                            = run.Read

	_ = run.Plan{
		Data:     (*dataset.Data)(nil),
		Settings: &evolve.Settings{Sizes: []int{40}},
		Budget:   run.Budget{Time: time.Minute, Generations: 1, Work: 0.5, StopAt: 0.5, Patience: 1, Workers: 1},
		Loss:     &fitness.Loss{Name: "", Row: func(_, _ []float32, _ float32) float64 { return 0 }},
	}
	_ = func(p network.Prediction) (string, int, []float32, []float64) {
		return p.Label, p.Class, p.Scores, p.Probabilities()
	}
	_ = func(m *network.Model) (string, string, []string) {
		column := m.Schema.Columns[0]
		return column.Name, string(column.Kind), column.Categories
	}
	_ = func(s *run.Snapshot) (*network.Model, string, int) {
		return s.Model(s.Front().Pick()), s.Loss, s.State.Generation
	}
)
