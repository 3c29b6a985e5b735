package inspect

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

const (
	// A field of fewer pixels fits anything. One of more is judged by its
	// strongest, since the cost grows with the square.
	minFieldPixels, maxFieldPixels = 5, 49
	// goodFit is the share of a field's energy that a filter must explain.
	goodFit = 0.8
	// weightShuffles sets the chance levels, and makes 0.01 the least P.
	weightShuffles = 99
)

// Kind names the filter that a field resembles.
type Kind string

// The kinds.
const (
	Shapeless      Kind = ""
	CentreSurround Kind = "centre-surround"
	Edge           Kind = "edge"
)

// Shapes counts the fields that resemble each classic filter.
type Shapes struct {
	// Fields counts the distinct fields of five or more pixels, without pools.
	Fields         int        `json:"fields"`
	CentreSurround ShapeCount `json:"centre_surround"`
	Edge           ShapeCount `json:"edge"`
}

// ShapeCount sets the fields against the same fields with their weights shuffled.
type ShapeCount struct {
	// Count is how many fields this filter fits better than the other, and
	// explains at least 80% of. Chance is the mean count over the shuffles.
	Count  int     `json:"count"`
	Chance float64 `json:"chance"`
	// P is the probability of at least that count by chance.
	P float64 `json:"p"`
	// Fit is the mean over all fields of the share that the filter explains.
	Fit       float64 `json:"fit"`
	FitChance float64 `json:"fit_chance"`
}

// fit holds the best squared cosine between a field and a filter of each kind.
type fit struct{ centreSurround, edge float64 }

func kindOf(f fit) Kind {
	switch {
	case max(f.centreSurround, f.edge) < goodFit:
		return Shapeless
	case f.centreSurround > f.edge:
		return CentreSurround
	default:
		return Edge
	}
}

func shapesOf(fields []Field) Shapes {
	random := rand.New(rand.NewPCG(2, 2))
	var all [][]fit
	for _, field := range fields {
		if fits := field.fits(random); fits != nil {
			all = append(all, fits)
		}
	}
	return Shapes{
		Fields:         len(all),
		CentreSurround: tally(all, CentreSurround, func(f fit) float64 { return f.centreSurround }),
		Edge:           tally(all, Edge, func(f fit) float64 { return f.edge }),
	}
}

func tally(fields [][]fit, kind Kind, fitOf func(fit) float64) ShapeCount {
	var counts, meanFits [1 + weightShuffles]float64
	for _, fits := range fields {
		for trial, f := range fits {
			meanFits[trial] += fitOf(f) / float64(len(fields))
			if kindOf(f) == kind {
				counts[trial]++
			}
		}
	}
	return ShapeCount{
		Count:     int(counts[0]),
		Chance:    floats.Sum(counts[1:]) / weightShuffles,
		P:         share(floats.Count(func(count float64) bool { return count >= counts[0] }, counts[:]), len(counts)),
		Fit:       meanFits[0],
		FitChance: floats.Sum(meanFits[1:]) / weightShuffles,
	}
}

// fits returns the field's fit and then that of each shuffle of its weights,
// or nil for a field that cannot be judged.
func (f Field) fits(random *rand.Rand) []fit {
	pixels := f.judgedPixels()
	if f.Pool || len(pixels) < minFieldPixels {
		return nil
	}
	weights := make([]float64, len(pixels))
	for i, pixel := range pixels {
		weights[i] = float64(pixel.Weight)
	}
	floats.Scale(1/floats.Norm(weights, 2), weights)
	trials := mat.NewDense(1+weightShuffles, len(pixels), nil)
	trials.SetRow(0, weights)
	for trial := range weightShuffles {
		random.Shuffle(len(weights), func(i, j int) { weights[i], weights[j] = weights[j], weights[i] })
		trials.SetRow(1+trial, weights)
	}
	centreSurrounds, edges := filtersOver(pixels)
	fits := make([]fit, 1+weightShuffles)
	byEdge := bestFits(trials, edges)
	for trial, best := range bestFits(trials, centreSurrounds) {
		fits[trial] = fit{best, byEdge[trial]}
	}
	return fits
}

// judgedPixels returns the strongest pixels of the field's strongest channel.
func (f Field) judgedPixels() []Pixel {
	energies, strongest := map[int]float64{}, 0
	for _, pixel := range f.Pixels {
		energies[pixel.Channel] += float64(pixel.Weight) * float64(pixel.Weight)
		if energies[pixel.Channel] > energies[strongest] {
			strongest = pixel.Channel
		}
	}
	pixels := slices.DeleteFunc(slices.Clone(f.Pixels), func(p Pixel) bool { return p.Channel != strongest })
	slices.SortStableFunc(pixels, func(a, b Pixel) int {
		return cmp.Compare(math.Abs(float64(b.Weight)), math.Abs(float64(a.Weight)))
	})
	return pixels[:min(len(pixels), maxFieldPixels)]
}

// bestFits takes rows and filters of unit length.
func bestFits(trials *mat.Dense, filters []float64) []float64 {
	rows, pixels := trials.Dims()
	best := make([]float64, rows)
	if len(filters) == 0 {
		return best
	}
	var cosines mat.Dense
	cosines.Mul(trials, mat.NewDense(len(filters)/pixels, pixels, filters).T())
	for row := range best {
		cosine := floats.Norm(cosines.RawRowView(row), math.Inf(1))
		best[row] = cosine * cosine
	}
	return best
}
