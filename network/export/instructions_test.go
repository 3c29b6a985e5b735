package export

import (
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"os"
	"testing"

	"github.com/coppice/coppice/network"
	"github.com/coppice/coppice/network/networktest"
)

// separable is a stack of 4-bit weights in about 2,000 bytes, over 28×28 pixels. If varied, its
// widths and bits are drawn.
func separable(rng *rand.Rand, varied bool) *network.Model {
	vary := func(usual, least, most int) int {
		if varied && rng.IntN(3) == 0 {
			return least + rng.IntN(most-least+1)
		}
		return usual
	}
	model := layered(rng, 0, 10)
	net := model.Network
	net.Shape, net.Bits = model.Schema.Shape, 4
	add := func(kind network.BankKind, channels, window, stride, padding int) {
		slide := network.Slide{Window: window, Stride: stride, Dilation: 1, Padding: padding}
		bank := network.Bank{ID: network.ID(len(net.Banks) + 1), Kind: kind, Rows: slide, Columns: slide, Bits: vary(4, 2, 8)}
		fanIn := bank.Taps()
		if kind == network.Full {
			fanIn *= net.Grids()[len(net.Banks)].Channels
		}
		for range channels {
			channel := network.Channel{Scale: network.Weight{Value: 1}, Spread: float32(math.Sqrt(float64(fanIn) / 2)), Step: 0.3}
			for range fanIn {
				channel.Weights = append(channel.Weights, network.Weight{Value: float32(rng.NormFloat64())})
			}
			bank.Channels = append(bank.Channels, channel)
		}
		net.Banks = append(net.Banks, bank)
	}
	add(network.Full, vary(10, 2, 16), 5, 2, vary(2, 1, 2))
	for i, channels := range []int{vary(22, 2, 30), vary(26, 2, 60), 28} {
		add(network.Depthwise, len(net.Banks[2*i].Channels), 3, 2-i%2, 1)
		add(network.Full, channels, 1, 1, 0)
	}
	add(network.Depthwise, 28, 4, 1, 0)
	for i := range net.Outputs {
		for cell := range int32(28) {
			weight := network.Weight{Value: float32(rng.NormFloat64())}
			net.Outputs[i].Connections = append(net.Outputs[i].Connections, network.Connection{Source: network.Source{Owner: 8, Index: cell}, Weight: weight})
		}
	}
	return model
}

// BenchmarkInstructions counts the Cortex-M0's instructions over one whole
// prediction, for each multiply-add. COPPICE_MODEL names a JSON model; without it, a
// random stack and a random sparse graph stand in. COPPICE_ROW names a file with
// a raw row on one line; without it the row is noise, which has few zeros to skip.
func BenchmarkInstructions(b *testing.B) {
	microbit.need(b)
	rng := rand.New(rand.NewPCG(1, 1))
	models := map[string]*network.Model{"stack": separable(rng, false), "graph": layered(rng, 12, 60, 36, 10)}
	models["graph"].Network.Bits = 4
	if path := os.Getenv("COPPICE_MODEL"); path != "" {
		models = map[string]*network.Model{"model": must(network.LoadModel(path))}
	}
	for name, model := range models {
		b.Run(name, func(b *testing.B) {
			n, row := must(NewInteger(model)), networktest.RandomRows(rng, &model.Schema, 1)[0]
			if path := os.Getenv("COPPICE_ROW"); path != "" {
				for i, cell := range parseLines(b, string(must(os.ReadFile(path))), 1)[0] {
					row[i] = float32(cell)
				}
			}
			var m measured
			for b.Loop() {
				m = measure(b, n, row)
			}
			flash, ram := n.Memory()
			b.Logf("%d multiply-adds; %d bytes of flash and %d of RAM are reported", n.program.Connections(), flash, ram)
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(float64(m.instructions)/float64(n.program.Connections()), "instructions/multiply-add")
			b.ReportMetric(float64(m.flash), "flash")
			b.ReportMetric(float64(m.ram), "ram")
		})
	}
}

// streamMeter pushes a recording through a stream, round and round, and prints the
// timer's ticks between the end of the first window and some hops later.
const streamMeter = `
static const coppice_input recording[] = {%s};
static void measure(void) {
    volatile uint32_t *timer = (volatile uint32_t *)0x40008000;
    const coppice_input *next = recording;
    int32_t out[COPPICE_OUTPUTS];
    coppice_stream stream;
    coppice_start(&stream);
    timer[0x508 / 4] = 3, timer[0x510 / 4] = 0;
    for (int results = 0; results <= %d;) {
        if (!coppice_push(&stream, &next, recording + COPPICE_INPUTS, out)) next = recording;
        else if (results++ == 0) timer[0] = 1;
    }
    timer[0x40 / 4] = 1;
    print((int32_t)timer[0x540 / 4]), put(';');
}
`

// BenchmarkStream counts the Cortex-M0's instructions for each step of a stream, and for each second of a sound.
// COPPICE_MODEL names a JSON model of signals; without it, a random one stands in. It hears tones in noise.
func BenchmarkStream(b *testing.B) {
	const hops = 8
	microbit.need(b)
	model, rng := signalModel(0)
	if path := os.Getenv("COPPICE_MODEL"); path != "" {
		model = must(network.LoadModel(path))
	}
	n := must(NewInteger(model))
	source := rendered(b, func(w io.Writer) error { return n.WriteC(w, DefaultName) }) +
		fmt.Sprintf(streamMeter, joined(n.program.Integers(networktest.RandomRows(rng, &model.Schema, 1)[0])), hops)
	var perStep float64
	for b.Loop() {
		perStep = instructionsIn(counting().numbers(b, counting().build(b, source, "measure();"))[0][0]) / float64(hops*n.program.Signal.Hop)
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(perStep, "instructions/step")
	if model.Schema.Rate > 0 {
		b.ReportMetric(perStep*float64(model.Schema.Rate), "instructions/second")
	}
}
