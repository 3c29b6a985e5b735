package networktest

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/coppice/coppice/network"
)

// RandomFrontEnd draws any kind of front end, over a signal of a few frames.
func RandomFrontEnd(rng *rand.Rand) *network.FrontEnd {
	f := &network.FrontEnd{Channels: 1 + rng.IntN(2)*rng.IntN(4), Frame: 1 + rng.IntN(1<<rng.IntN(6)), Scaled: rng.IntN(2) == 0}
	if rng.IntN(2) == 0 {
		f.Frame, f.Spectrum = network.LeastTransform<<rng.IntN(4), []network.Spectrum{network.Fourier, network.Hadamard}[rng.IntN(2)]
		for left := f.Frame/2 - 1; left > 0 && len(f.Bands) < 5; left -= f.Bands[len(f.Bands)-1] {
			f.Bands = append(f.Bands, 1+rng.IntN(left))
		}
	}
	all := []network.Statistic{network.Mean, network.Difference, network.Least, network.Greatest, network.Spread}
	for (f.Statistics == nil && f.Spectrum == "") || rng.IntN(3) == 0 {
		f.Statistics = slices.Clip(slices.DeleteFunc(slices.Clone(all), func(network.Statistic) bool { return rng.IntN(3) > 0 }))
		if len(f.Statistics) == 0 {
			f.Statistics = nil
		}
	}
	if f.Frame == 1 {
		f.Statistics = all[:1]
	}
	f.Stride = min(1+rng.IntN(2*f.Frame), f.Frame)
	f.Steps = f.Frame + rng.IntN(max(60/f.Out().Channels, 3)*f.Stride)
	return f
}

// RandomSignalModel is RandomModel for a signal, which is a sound at times.
func RandomSignalModel(rng *rand.Rand, options Options) *network.Model {
	f := RandomFrontEnd(rng)
	options.Shape = f.Out()
	net := Random(rng, options)
	net.FrontEnd, net.Shape = f, f.Out()
	schema := answering(rng, net)
	schema.Shape, schema.PixelScale = network.Shape{Height: 1, Width: f.Steps, Channels: f.Channels}, 1
	schema.Hop = rng.IntN(f.Steps/f.Stride+1) * f.Stride
	if f.Channels == 1 && rng.IntN(2) == 0 {
		schema.Rate, schema.Channels = 8000, []network.SignalChannel{{Name: "sound", Factor: 2 + 100*rng.Float32()}}
	}
	for len(schema.Channels) < f.Channels {
		decimals := rng.IntN(7) - 2
		spread := math.Pow(10, 1+4*rng.Float64()-float64(decimals))
		schema.Channels = append(schema.Channels, network.SignalChannel{
			Name: fmt.Sprint("axis ", len(schema.Channels)), Offset: float32(5 * spread * rng.NormFloat64()), Factor: float32(1 / spread), Decimals: decimals,
		})
	}
	return &network.Model{Schema: schema, Network: net}
}

// randomSignal draws tones in noise at any loudness, with some samples missing and some far out.
func randomSignal(rng *rand.Rand, schema *network.Schema) []float32 {
	row := make([]float32, schema.RawWidth())
	loudness, pitch, noise := math.Exp(4*rng.Float64()-3), 3*rng.Float64(), rng.Float64()
	for i := range row {
		channel := schema.Channels[i%len(schema.Channels)]
		x := loudness * (math.Sin(pitch*float64(i/len(schema.Channels))) + noise*rng.NormFloat64())
		switch rng.IntN(200) {
		case 0:
			x = math.NaN()
		case 1:
			x *= 1000
		}
		row[i] = channel.Offset + float32(x)/channel.Factor
	}
	return row
}
