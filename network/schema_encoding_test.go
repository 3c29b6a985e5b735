package network_test

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/coppice/coppice/network"
)

func everyEncoding() *network.Model {
	schema := network.Schema{
		Task: network.Regress, TargetSpread: 1, Clipped: true,
		Columns: []network.Column{
			{Name: "heat", Kind: network.Number, Mean: 20, Scale: 0.5, Fence: network.Range{Low: -100, High: 1000}, MarksMissing: true},
			{Name: "amount", Kind: network.Number, Scale: 1, Log: network.Log{Centre: 4, Slope: 0.5}},
			{Name: "town", Kind: network.Category, Categories: []string{"Ely", "Rye"}, Rare: 1},
		},
		Derived: []network.Derived{
			{Kind: network.DerivedRamp, Of: []int{0}, At: 0.75, Steepness: 1},
			{Kind: network.DerivedProduct, Of: []int{0, 2}},
			{Kind: network.DerivedEquals, Of: []int{0}, At: 22},
			{Kind: network.DerivedCode, Of: []int{2}, Codes: []int8{4, -16}},
		},
	}
	return &network.Model{Schema: schema, Network: &network.Network{Inputs: 8, Gain: 1, Outputs: make([]network.Unit, 1)}}
}

func TestEncodingsWorkedOutByHand(t *testing.T) {
	schema, nan := everyEncoding().Schema, float32(math.NaN())
	names := []string{"heat", "heat is missing", "log of amount", "town = Ely", "heat at 21.5", "heat × log of amount", "heat = 22", "code of town"}
	if got := schema.InputNames(); !slices.Equal(got, names) {
		t.Errorf("got the names %q", got)
	}
	encodings := schema.Encodings()
	for _, c := range []struct{ row, want []float32 }{
		{[]float32{22, 48, 0}, []float32{1, 0, 1.25, 1, 0.5, 1.25, 1, 0.5}},
		{[]float32{500, 1, 1}, []float32{8, 0, -1.5, 0, 1, -8, 0, -2}},
		{[]float32{-200, -3, -1}, []float32{0, 1, -3.25, 0, -1, 0, 0, 0}},
		{[]float32{nan, float32(math.Inf(1)), nan}, []float32{0, 1, 8, 0, -1, 0, 0, 0}},
	} {
		for input, want := range c.want {
			if got := encodings.Encode(input, c.row); got != want {
				t.Errorf("%q of %v is %v, want %v", names[input], c.row, got, want)
			}
		}
	}
}

func TestEncodingsThatNoExportCouldHoldAreRefused(t *testing.T) {
	if err := everyEncoding().Validate(); err != nil {
		t.Fatal(err)
	}
	for want, spoil := range map[string]func(*network.Schema){
		"derived input 0 needs a middle":  func(s *network.Schema) { s.Derived[0].At = 0.3 },
		"derived input 1 is of [0 4]":     func(s *network.Schema) { s.Derived[1].Of[1] = 4 },
		"derived input 2 needs whole":     func(s *network.Schema) { s.Derived[2].At = 0.5 },
		"derived input 3 needs codes":     func(s *network.Schema) { s.Derived[3].Codes[0] = 32 },
		"derived input 3 is of the unkno": func(s *network.Schema) { s.Derived[3].Kind = "spline" },
		`"heat" has a fence`:              func(s *network.Schema) { s.Columns[0].Fence.High = -200 },
		`"amount" needs a log`:            func(s *network.Schema) { s.Columns[1].Log.Slope = 16 },
		`"town" has 3 rare`:               func(s *network.Schema) { s.Columns[2].Rare = 3 },
	} {
		model := everyEncoding()
		spoil(&model.Schema)
		if err := model.Validate(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
