package export

import (
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/coppice/coppice/network"
	"github.com/coppice/coppice/network/internal/program"
	"github.com/coppice/coppice/network/networktest"
	"github.com/coppice/coppice/network/pack"
)

// quantisedSamples draws every kind of quantised network, and stacks most. The first few read nothing.
func quantisedSamples(first, count int) (all []sample) {
	kinds := []networktest.Kind{networktest.Sparse, networktest.Stacked, networktest.Mixed, networktest.Stacked, networktest.Dense, networktest.Stacked}
	for i := first; i < first+count; i++ {
		rng := rand.New(rand.NewPCG(uint64(i), 16))
		options := networktest.Options{Kind: kinds[i%len(kinds)], Quantised: true}
		if i%5 == 0 {
			options.Outputs = 1
		}
		model := networktest.RandomModel(rng, options)
		for _, weight := range model.Network.Weights() {
			if i < 3 {
				weight.Value = 0
			}
		}
		all = append(all, sampleOf(rng, model))
	}
	return all
}

// integerRows are a sample's rows, the first two of them again 1,000 times too large, and both extremes.
func (s sample) integerRows(n *Integer) (rows [][]int32) {
	reals := slices.Clone(s.rows)
	for _, row := range s.rows[:2] {
		far := slices.Clone(row)
		for i := range far {
			far[i] *= 1000
		}
		reals = append(reals, far)
	}
	for _, extreme := range []float32{math.MaxFloat32, -math.MaxFloat32} {
		reals = append(reals, slices.Repeat([]float32{extreme}, s.Schema.RawWidth()))
	}
	for _, row := range reals {
		rows = append(rows, n.program.Integers(row))
	}
	return rows
}

// largeQuantised has addresses and counts of over 16 bits, and a ring too long for them.
func largeQuantised() sample {
	rng := rand.New(rand.NewPCG(3, 3))
	shape := network.Shape{Height: 330, Width: 200, Channels: 1}
	slide := network.Slide{Window: 1, Stride: 1, Dilation: 1}
	channel := network.Channel{Scale: network.Weight{Value: 1}, Spread: 1, Step: 0.25, Weights: []network.Weight{{Value: 1}}}
	net := &network.Network{Inputs: shape.Len(), Shape: shape, Gain: 1, Bits: 2, Outputs: make([]network.Unit, 2)}
	net.Banks = []network.Bank{{ID: 1, Kind: network.Full, Rows: slide, Columns: slide, Bits: 4, Channels: []network.Channel{channel}}}
	read := func(output int, owner network.ID, index int, value float32) {
		source := network.Source{Owner: owner, Index: int32(index)}
		net.Outputs[output].Connections = append(net.Outputs[output].Connections, network.Connection{Source: source, Weight: network.Weight{Value: value}})
	}
	for pixel := range shape.Len() {
		read(0, network.Features, pixel, 0.01+float32(pixel%5000/4999))
	}
	read(1, network.Features, shape.Len()-1, 1)
	read(1, 1, shape.Len()-2, -1)
	schema := network.Schema{Task: network.Classify, Classes: []string{"no", "yes"}, Shape: shape, PixelScale: 1.0 / 255}
	return sampleOf(rng, &network.Model{Schema: schema, Network: net})
}

func TestALargeImageAgreesToo(t *testing.T) {
	host.need(t)
	var f firmware
	s := largeQuantised()
	n := must(NewInteger(s.Model))
	f.add(t, n, s.integerRows(n)[:2])
	if !strings.Contains(f.source.String(), "wide_field(at, 17") {
		t.Error("no field is wide")
	}
	f.check(t, host, 0)
}

const chipSamples = 60

func TestIntegerCAgreesWithTheReferenceBitForBit(t *testing.T) {
	for name, target := range map[string]struct {
		chip
		// floats counts the float networks, and each those of one program.
		floats, quantised, each int
	}{
		"host": {host, 40, chipSamples, 100}, "optimised": {optimisedHost, 16, 18, 100},
		"Cortex-M0": {microbit, 16, chipSamples, 10}, "AVR": {avr, 16, chipSamples, 3},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			target.need(t)
			all := slices.DeleteFunc(append(quantisedSamples(0, target.quantised), samples(target.floats)...), func(s sample) bool {
				return target.each < 100 && s.Schema.RawWidth() > 1000
			})
			for first := 0; first < len(all); first += target.each {
				var f firmware
				for _, s := range all[first:min(first+target.each, len(all))] {
					n := must(NewInteger(s.Model))
					f.add(t, n, s.integerRows(n))
				}
				f.check(t, target.chip, first)
			}
		})
	}
}

func TestTheSamplesCoverWhatCanGoWrong(t *testing.T) {
	seen := map[string]bool{}
	note := func(what string, holds bool) { seen[what] = seen[what] || holds }
	for _, s := range quantisedSamples(0, chipSamples) {
		n := must(NewInteger(s.Model))
		p, table := n.program, n.table.(*pack.Quantised)
		for bits := program.LeastBits; bits <= program.MostBits; bits++ {
			note(fmt.Sprint("units of width ", bits), p.Graph.Bits == bits)
			for _, kind := range []program.BankKind{program.Full, program.Depthwise} {
				note(fmt.Sprint(kind, " banks of width ", bits), slices.ContainsFunc(p.Banks, func(b *program.Bank) bool { return b.Kind == kind && b.Bits == bits }))
			}
		}
		for _, b := range p.Banks {
			note("a 1×1 window with a stride", b.Taps() == 1 && b.Rows.Stride > 1 && b.Out.Height > 1)
			note("an even window", b.Rows.Window%2 == 0 && b.Columns.Window%2 == 0)
			note("an odd count of channels", b.Out.Channels > 1 && b.Out.Channels%2 == 1)
			note("dilation and padding", b.Rows.Window > 1 && b.Rows.Dilation > 1 && b.Rows.Padding > 0)
			note("a mean", b.Kind == program.MeanPool)
			note("a maximum", b.Kind == program.MaxPool)
			note("a kept bank under another", b.Below != nil && b.Below.Kept)
			note("a stack over scaled pixels", !p.Input.BytePixels())
		}
		note("a bank that gathers", table.Stack.Gathered > 0)
		note("a mixer with layers", p.Mixer != nil && p.Mixer.Layers > 0)
		note("a fence", table.Inputs.Low.Used)
		note("a log", table.Inputs.Slope.Used)
		for form, name := range formNames {
			note(name, slices.Contains(table.Inputs.Forms, form))
		}
		far := s.integerRows(n)[len(s.rows)]
		note("an input 1,000 times out of range", slices.ContainsFunc(p.Input.Encodings, func(e program.Encoding) bool {
			return e.Form == program.Scaled && far[e.Column] != program.MissingInteger &&
				math.Abs((float64(far[e.Column])/math.Pow10(p.Input.Decimals[e.Column])-float64(e.Mean))*float64(e.Scale)) > 1000
		}))
	}
	for what, found := range seen {
		if !found {
			t.Errorf("no sample has %s", what)
		}
	}
}

func TestTheFloatCOfAQuantisedNetworkIsExact(t *testing.T) {
	need(t, "gcc", "--version")
	var p cProgram
	all := quantisedSamples(0, 24)
	for _, s := range all {
		var rows []any
		for _, row := range s.rows {
			rows = append(rows, row)
		}
		p.add(t, func(w io.Writer, name string) error { return C(w, s.Model, name) }, "float", "float", rows)
	}
	for i, got := range p.run(t, builds[0].flags...) {
		n := must(NewInteger(all[i].Model))
		var want []float64
		for _, row := range all[i].rows {
			want = append(want, n.Scores(row)...)
		}
		if !slices.EqualFunc(got, want, func(a, b float64) bool { return float32(a) == float32(b) }) {
			t.Errorf("sample %d: got %v, want %v", i, got, want)
		}
	}
}

func TestTheSelfTestFindsWrongArithmetic(t *testing.T) {
	host.need(t)
	header := rendered(t, func(w io.Writer) error {
		return must(NewInteger(quantisedSamples(7, 1)[0].Model)).WriteC(w, DefaultName)
	})
	spoilt := strings.Replace(header, ") * 128;", ") * 64;", 1)
	for source, want := range map[string]float64{header: 1, spoilt: 0} {
		dir := host.build(t, "#define COPPICE_SELF_TEST\n"+source, "print(coppice_self_test()), put(';');")
		if got := host.numbers(t, dir)[0][0]; got != want {
			t.Errorf("got %v, want %v", got, want)
		}
	}
}

func TestIntegerCHasNoFloatingPointEvenInAMacro(t *testing.T) {
	comments, floats := regexp.MustCompile(`(?s)/\*.*?\*/|"[^"]*"`), regexp.MustCompile(`\b(float|double|\d+\.\d*|\d+e[-+]?\d+)\b`)
	model := must(network.LoadModel("../testdata/fruit.json"))
	grams := &model.Schema.Columns[0]
	grams.Offset = 47.25
	for scale, want := range map[float32]string{
		1e-9:  "#define COPPICE_INPUT_DIVISOR_0 1000\n",
		1:     "#define COPPICE_INPUT_OFFSET_0 (472500)\n",
		1e+20: "times 10 to the power 24",
	} {
		grams.Mean, grams.Scale = 0, scale
		header := rendered(t, func(w io.Writer) error { return must(NewInteger(model)).WriteC(w, DefaultName) })
		if found := floats.FindString(comments.ReplaceAllString(header, "")); found != "" || !strings.Contains(header, want) {
			t.Errorf("found %q, or no %q, in %.1500s", found, want, header)
		}
	}
}
