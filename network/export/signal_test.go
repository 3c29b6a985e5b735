package export

import (
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/coppice/coppice/network"
	"github.com/coppice/coppice/network/networktest"
)

// signalModel draws stacks most, and every fifth time a float network.
func signalModel(number int) (*network.Model, *rand.Rand) {
	rng := rand.New(rand.NewPCG(uint64(number), 17))
	kinds := []networktest.Kind{networktest.Stacked, networktest.Sparse, networktest.Stacked, networktest.Mixed, networktest.Sparse + networktest.Kind(number%2)*3}
	return networktest.RandomSignalModel(rng, networktest.Options{Kind: kinds[number%5], Quantised: number%5 < 4, Outputs: rng.IntN(4)}), rng
}

// signalSamples have, after their random rows, silence, square waves at full scale and the least sample throughout.
func signalSamples(count int) (all []sample) {
	for number := range count {
		model, rng := signalModel(number)
		s := sample{Model: model, rows: networktest.RandomRows(rng, &model.Schema, 3)}
		full := float32(math.MaxFloat32)
		if model.Schema.Rate > 0 {
			full = 1
		}
		for _, wave := range [][]float32{{0}, {full, -full}, {full, full, full, -full, -full, -full}, {-full}} {
			row := make([]float32, model.Schema.RawWidth())
			for i := range row {
				row[i] = wave[i/len(model.Schema.Channels)%len(wave)]
			}
			s.rows = append(s.rows, row)
		}
		s.want = must(must(network.NewPredictor(model)).PredictBatch(s.rows))
		all = append(all, s)
	}
	return all
}

const signalCount = 40

func TestTheSignalSamplesCoverEveryFrontEnd(t *testing.T) {
	seen := map[string]bool{}
	note := func(what string, holds bool) { seen[what] = seen[what] || holds }
	for _, s := range signalSamples(signalCount) {
		f, banks := s.Network.FrontEnd, s.Network.Banks
		for _, scaled := range []bool{false, true} {
			for _, statistic := range []network.Statistic{network.Mean, network.Difference, network.Least, network.Greatest, network.Spread} {
				note(fmt.Sprint(statistic, scaled), f.Has(statistic) && f.Scaled == scaled)
			}
			for _, spectrum := range []network.Spectrum{network.Fourier, network.Hadamard} {
				note(fmt.Sprint(spectrum, scaled), f.Spectrum == spectrum && f.Scaled == scaled)
			}
		}
		note("raw samples", f.Frame == 1)
		note("a sound's spectrum", s.Schema.Rate > 0 && f.Spectrum == network.Fourier)
		note("a hop past the last frame", s.Schema.Hop > f.Frames()*f.Stride)
		note("a mean and a maximum", len(banks) > 0 && banks[len(banks)-1].Kind == network.MeanMax)
	}
	for what, found := range seen {
		if !found {
			t.Errorf("no sample has %s", what)
		}
	}
}

func TestTheCOfASignalAgreesBitForBit(t *testing.T) {
	for name, target := range map[string]struct {
		chip
		each int
	}{"host": {host, signalCount}, "Cortex-M0": {microbit, 10}, "AVR": {avr, 2}} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			target.need(t)
			// An AVR's rows have to fit in the first 64 KB of its flash.
			all := slices.DeleteFunc(signalSamples(signalCount), func(s sample) bool { return name == "AVR" && s.Schema.RawWidth() > 800 })
			for first := 0; first < len(all); first += target.each {
				var f firmware
				for _, s := range all[first:min(first+target.each, len(all))] {
					n := must(NewInteger(s.Model))
					var rows [][]int32
					for _, row := range s.rows {
						rows = append(rows, n.program.Integers(row))
					}
					f.add(t, n, rows)
				}
				f.check(t, target.chip, first)
			}
		})
	}
}

// streamer pushes recordings of three lengths, in blocks of several sizes, and prints every result.
const streamer = `
static void NAME_run(void) {
    static const NAME_input recording[] = {%s};
    static const int blocks[] = {1, 7, NAME_INPUTS, 100000};
    int32_t out[NAME_OUTPUTS];
    for (int spare = 0; spare < 3; spare++)
        for (int b = 0; b < 4; b++) {
            const NAME_input *next = recording, *last = recording + sizeof recording / sizeof *next - spare * NAME_SIGNAL_CHANNELS;
            NAME_stream stream;
            NAME_start(&stream);
            while (next != last) {
                const NAME_input *end = last - next < blocks[b] ? last : next + blocks[b];
                while (NAME_push(&stream, &next, end, out))
                    for (int i = 0; i < NAME_OUTPUTS; i++) print(out[i]);
            }
        }
    put(';');
}
`

func TestAStreamGivesEachWindowsResultWhateverItsBlocks(t *testing.T) {
	host.need(t)
	t.Parallel()
	const hops = 3
	var source, calls strings.Builder
	var want [][]float64
	for i, s := range signalSamples(signalCount) {
		n, name := must(NewInteger(s.Model)), fmt.Sprint("M", i)
		signal := n.program.Signal
		// One step more than a whole number of hops, then just so many, and then one fewer.
		steps := signal.Steps + hops*signal.Hop + 1
		recording := n.program.Integers(slices.Repeat(slices.Concat(s.rows[:3]...), 2)[:steps*signal.Channels])
		var results []float64
		for spare := range 3 {
			var once []float64
			for start := 0; start+signal.Steps <= steps-spare; start += signal.Hop {
				for _, output := range n.program.Run(recording[start*signal.Channels:][:signal.Steps*signal.Channels]) {
					once = append(once, float64(output))
				}
			}
			results = append(results, slices.Repeat(once, 4)...)
		}
		want = append(want, results)
		source.WriteString(rendered(t, func(w io.Writer) error { return n.WriteC(w, name) }))
		source.WriteString(strings.ReplaceAll(fmt.Sprintf(streamer, joined(recording)), "NAME", name))
		fmt.Fprintf(&calls, "%s_run();\n", name)
	}
	got := host.numbers(t, host.build(t, source.String(), calls.String()))
	for i := range want {
		if !slices.Equal(got[i], want[i]) {
			t.Errorf("sample %d: got %v, want %v", i, got[i], want[i])
		}
	}
}

func TestTheFloatCOfASignalTakesRawSamples(t *testing.T) {
	need(t, "gcc", "--version")
	t.Parallel()
	var p cProgram
	all := signalSamples(20)
	for _, s := range all {
		var rows []any
		for _, row := range s.rows {
			rows = append(rows, row)
		}
		p.add(t, func(w io.Writer, name string) error { return C(w, s.Model, name) }, "float", "float", rows)
	}
	for i, scores := range p.run(t, "-O2") {
		all[i].check(t, i, scores, 1e-4)
	}
}

func TestTheONNXOfASignalTakesRawSamples(t *testing.T) {
	t.Parallel()
	all := signalSamples(signalCount)
	lines, _ := runONNX(t, all)
	for i, scores := range lines {
		all[i].check(t, i, scores, 1e-4)
	}
}
