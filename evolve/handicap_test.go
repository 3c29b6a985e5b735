package evolve

import (
	"testing"

	"github.com/coppice/coppice/fitness"
	"github.com/coppice/coppice/fitness/dataset"
	"github.com/coppice/coppice/network"
	"github.com/coppice/coppice/persist"
)

func TestOnFewRowsANetworkWithoutDistortionsMustWinClearly(t *testing.T) {
	for _, c := range []struct {
		rows             int
		distorted, plain float64
		displaces        bool
	}{
		{100, 0.5, 0.45, false},
		{100, 0.5, 0.3, true},
		{30, 0.004, 0.0001, false},
		{5000, 0.5, 0.49, true},
	} {
		data := &dataset.Data{
			Schema:     network.Schema{Task: network.Classify, Shape: network.Shape{Height: 20, Width: 20, Channels: 1}},
			Validation: dataset.Part{Rows: c.rows},
		}
		s := &Search{Data: data, Settings: Settings{AutoAugment: On, SizeBy: network.ByBytes}}
		champion := persist.Candidate{Validation: fitness.Score{Loss: c.distorted}, Genes: fitness.Genes{Distortions: s.Settings.Distortions(&data.Schema)}}
		if got := s.displaces(persist.Candidate{Validation: fitness.Score{Loss: c.plain}}, champion); got != c.displaces {
			t.Errorf("%+v: got %v", c, got)
		}
	}
}
