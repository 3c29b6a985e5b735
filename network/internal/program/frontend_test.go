package program

import (
	"math"
	"math/cmplx"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/dsp/fourier"
	"gonum.org/v1/gonum/stat"
)

func featuresOf(t *testing.T, f FrontEnd, sample func(i int) float64) []int8 {
	t.Helper()
	if err := f.Validate(); err != nil {
		t.Fatal(err)
	}
	samples, features := make([]int16, f.Steps*f.Channels), make([]int8, f.Out().Len())
	for i := range samples {
		samples[i] = int16(math.Round(sample(i)))
	}
	f.Features(features, samples)
	return features
}

// exactLevel is levelOf without its rounding down, which loses up to 1.4.
func exactLevel(energy float64) float64 { return 4*math.Log2(energy) - 4 }

func TestBandsAreThoseOfAFloatFFT(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for _, frame := range []int{16, 64, 256, 1024} {
		for _, loudness := range []float64{30, 1000, 10_000} {
			f := FrontEnd{Steps: frame, Channels: 1, Frame: frame, Stride: frame, Spectrum: Fourier, Bands: []int{frame / 16, frame / 8, frame/4 - 1}}
			wave, tapered := make([]float64, frame), make([]float64, frame)
			for i := range wave {
				wave[i] = math.Round(loudness * (math.Sin(0.3*float64(i)) + random.Float64()))
				parabola := 128 * (1 - math.Pow((2*float64(i)+1)/float64(frame)-1, 2))
				tapered[i] = (wave[i] - wave[max(i-1, 0)]) * parabola
			}
			bins := fourier.NewFFT(frame).Coefficients(nil, tapered)[1:]
			for band, got := range featuresOf(t, f, func(i int) float64 { return wave[i] }) {
				energy := 0.0
				for _, bin := range bins[:f.Bands[band]] {
					energy += 2 * math.Pow(cmplx.Abs(bin)/float64(frame), 2)
				}
				bins = bins[f.Bands[band]:]
				if miss := float64(got) - (exactLevel(energy) - Silence); miss < -2 || miss > 0.7 {
					t.Errorf("band %d of %d steps at %v has the level %d, which is %.1f out", band, frame, loudness, got, miss)
				}
			}
		}
	}
}

func TestATonePeaksInItsOwnBand(t *testing.T) {
	for _, spectrum := range []Spectrum{Fourier, Hadamard} {
		f := FrontEnd{Steps: 128, Channels: 1, Frame: 128, Stride: 128, Spectrum: spectrum, Bands: slices.Repeat([]int{7}, 9)}
		for band := range f.Bands {
			features := featuresOf(t, f, func(i int) float64 { return 2000 * math.Sin(2*math.Pi*float64((7*band+4)*i)/128) })
			if loudest := slices.Index(features, slices.Max(features)); loudest != band {
				t.Errorf("%s puts a tone of band %d in band %d: %v", spectrum, band, loudest, features)
			}
		}
	}
}

func TestStatisticsAreNearTheirDefinitions(t *testing.T) {
	f := FrontEnd{Steps: 17, Channels: 2, Frame: 7, Stride: 5, Statistics: Statistics}
	wave := func(i int) float64 { return 500*math.Sin(float64(i*i)) + 900*float64(i%2) }
	features := featuresOf(t, f, wave)
	for i := range f.Frames() * f.Channels {
		frame, channel := i/2, i%2
		var x, distances []float64
		for step := range f.Frame {
			x = append(x, wave((frame*f.Stride+step)*2+channel))
		}
		mean := stat.Mean(x, nil)
		for _, sample := range x {
			distances = append(distances, math.Abs(sample-mean))
		}
		halves := (stat.Mean(x[4:], nil) - stat.Mean(x[:3], nil)) * 6 / 7
		for k, want := range []float64{mean / 64, 4 * halves / 64, slices.Min(x) / 64, slices.Max(x) / 64, exactLevel(math.Pow(stat.Mean(distances, nil), 2)) - 0.7} {
			if got := features[frame*10+2*k+channel]; math.Abs(float64(got)-want) > 0.8 {
				t.Errorf("the %s of frame %d, channel %d is %d, want %.1f", Statistics[k], frame, channel, got, want)
			}
		}
	}
}

func TestScalingTakesOutLevelAndSize(t *testing.T) {
	f := FrontEnd{Steps: 256, Channels: 1, Frame: 32, Stride: 16, Statistics: []Statistic{Mean}, Spectrum: Fourier, Bands: []int{3, 4, 8}, Scaled: true}
	wave := func(i int) float64 { return math.Sin(float64(i)/20) + 0.3*math.Sin(float64(i*i)) }
	quiet := featuresOf(t, f, func(i int) float64 { return 2000 * wave(i) })
	loud := featuresOf(t, f, func(i int) float64 { return 8000*wave(i) - 9000 })
	if !slices.EqualFunc(quiet, loud, func(a, b int8) bool { return max(a-b, b-a) <= 2 }) || slices.Max(quiet) != LevelRange || slices.Min(quiet) > -30 {
		t.Errorf("got %v and %v", quiet, loud)
	}
}

func TestAShortSignalReadsAsIfPaddedWithZeros(t *testing.T) {
	f := FrontEnd{Steps: 100, Channels: 1, Frame: 16, Stride: 8, Statistics: Statistics, Spectrum: Hadamard, Bands: []int{3, 4}, Scaled: true}
	samples, short := []int16{500, -900, 70, 3000, 12, 800, -4000, 5, 60, 700}, make([]int8, f.Out().Len())
	f.Features(short, samples)
	if padded := featuresOf(t, f, func(i int) float64 { return float64(append(samples, 0)[min(i, len(samples))]) }); !slices.Equal(short, padded) {
		t.Errorf("got %v, want %v", short, padded)
	}
}
