package program

import (
	"math"
	"math/bits"
)

// Spectrum names the transform that a front end's bands come from.
type Spectrum string

const (
	// Fourier is computed as the fast Hartley transform, which is the FFT of real samples done in place.
	Fourier Spectrum = "fourier"
	// Hadamard is the Walsh-Hadamard transform, which needs no table and no products.
	Hadamard Spectrum = "hadamard"
)

const (
	// A transform's frame is a power of two from LeastTransform.
	LeastTransform = 16
	// Sines, and the taper of a frame, are in steps of 2^-SinePoint.
	SinePoint = 7
	// A frame is halved until it is under 2^HeadBits, which leaves its transform room in 16.
	HeadBits = 14
	// Silence is the level of the faintest band that counts.
	Silence = 20
)

// Sines is a quarter of a wave, both ends included.
func (f *FrontEnd) Sines() (sines []uint8) {
	for i := 0; f.Spectrum == Fourier && i <= f.Frame/4; i++ {
		sines = append(sines, uint8(math.Round(math.Ldexp(math.Sin(2*math.Pi*float64(i)/float64(f.Frame)), SinePoint))))
	}
	return sines
}

// Stages is the logarithm of a transform's length.
func (f *FrontEnd) Stages() int { return bits.Len(uint(f.Frame)) - 1 }

// Taper is Welch's window, a parabola.
func (f *FrontEnd) Taper(step int) int32 {
	return int32((2*step + 1) * (2*(f.Frame-step) - 1) >> (2*f.Stages() - SinePoint))
}

// Reversed is where a step goes before the transform.
func (f *FrontEnd) Reversed(step int) int {
	return int(bits.Reverse32(uint32(step)) >> (32 - f.Stages()))
}

// Pair returns the two results of the transform that hold the energy of a bin.
func (f *FrontEnd) Pair(bin int) (first, second int) {
	if f.Spectrum == Fourier {
		return bin, f.Frame - bin
	}
	// The Gray code orders Walsh's waves by how often they change sign.
	return (2*bin - 1) ^ (bin - 1), 2*bin ^ bin
}

// transform holds what the frames of one signal share.
type transform struct {
	*FrontEnd
	sines          []uint8
	tapered, waves []int32
	bands          []int32
}

func (f *FrontEnd) newTransform() *transform {
	if f.Spectrum == "" {
		return nil
	}
	return &transform{f, f.Sines(), make([]int32, f.Frame), make([]int32, f.Frame), make([]int32, len(f.Bands))}
}

// levels returns the level of each band of a frame. It transforms the differences
// between samples, so that neither an offset nor a strong low tone drowns the rest.
func (t *transform) levels(frame []int32) []int32 {
	if t == nil {
		return nil
	}
	var peak int32
	for i := 1; i < len(frame); i++ {
		t.tapered[i] = (frame[i] - frame[i-1]) * t.Taper(i)
		peak |= max(t.tapered[i], -t.tapered[i])
	}
	shift := int32(max(bits.Len32(uint32(peak))-HeadBits, 0))
	for i, value := range t.tapered {
		t.waves[t.Reversed(i)] = value >> shift
	}
	for half := 1; half < len(frame); half *= 2 {
		t.stage(half)
	}
	bin := 1
	for band, width := range t.Bands {
		var energy int32
		for end := bin + width; bin < end; bin++ {
			first, second := t.Pair(bin)
			energy += t.waves[first]*t.waves[first] + t.waves[second]*t.waves[second]
		}
		t.bands[band] = min(max(levelOf(energy)+8*shift-Silence, 0), MostFeature)
	}
	return t.bands
}

// stage joins the transforms of some length in pairs, and halves the results.
func (t *transform) stage(half int) {
	const one = 1 << SinePoint
	quarter, step := t.Frame/4, t.Frame/2/half
	for start := 0; start < t.Frame; start += 2 * half {
		low, high := t.waves[start:][:half], t.waves[start+half:][:half]
		join := func(k int, turned int32) {
			x := low[k]*one + one
			low[k], high[k] = (x+turned)>>(SinePoint+1), (x-turned)>>(SinePoint+1)
		}
		for k := range half {
			switch mirror := half - k; {
			case t.sines == nil || k == 0 || k == mirror:
				join(k, high[k]*one)
			case k < mirror:
				a, b, sine, cosine := high[k], high[mirror], int32(t.sines[k*step]), int32(t.sines[quarter-k*step])
				join(k, a*cosine+b*sine)
				join(mirror, a*sine-b*cosine)
			}
		}
	}
}
