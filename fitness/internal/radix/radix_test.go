package radix

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestTheOrderIsThatOfAStableSort(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	ends := []float64{0, math.Copysign(0, -1), math.Inf(1), math.Inf(-1), math.SmallestNonzeroFloat64, -math.MaxFloat64}
	for name, draw := range map[string]func() float64{
		"any":      func() float64 { return random.NormFloat64() * math.Exp(30*random.NormFloat64()) },
		"float32":  func() float64 { return float64(float32(random.NormFloat64())) },
		"whole":    func() float64 { return float64(random.IntN(20) - 5) },
		"extreme":  func() float64 { return ends[random.IntN(len(ends))] },
		"constant": func() float64 { return 7 },
	} {
		for _, length := range []int{0, 3, 2000} {
			values, want := make([]float64, length), make([]int32, length)
			for i := range values {
				values[i], want[i] = draw(), int32(i)
			}
			slices.SortStableFunc(want, func(a, b int32) int { return cmp.Compare(values[a], values[b]) })
			order, sorted := Order(values), slices.Sorted(slices.Values(values))
			if Sort(values); !slices.Equal(order, want) || !slices.Equal(values, sorted) {
				t.Errorf("%d %s values are out of order", length, name)
			}
		}
	}
}
