package builtin

import (
	"math"
	"math/bits"
	"math/rand/v2"
	"strconv"

	"github.com/coppice/coppice/fitness/dataset/internal/arrays"
)

// parity is the truth table of whether an odd number of the inputs is set.
func parity(name string, inputs int) *arrays.Source {
	var rows [][]float32
	var names, labels []string
	for bit := range inputs {
		names = append(names, string('a'+rune(bit)))
	}
	for pattern := range uint(1) << inputs {
		row := make([]float32, inputs)
		for bit := range row {
			row[bit] = float32(pattern >> bit & 1)
		}
		rows = append(rows, row)
		labels = append(labels, strconv.Itoa(bits.OnesCount(pattern)%2))
	}
	set := arrays.InMemory(name, rows, labels)
	set.Names = names
	return set
}

// spirals is two noisy arms that wind twice around each other.
func spirals() *arrays.Source {
	const points, turns, noise = 2000, 2, 0.02
	random := rand.New(rand.NewPCG(1, 1))
	// Rounding hides the last bits of the sine, which differ between processors.
	place := func(exact float64) float32 {
		return float32(math.Round((exact+noise*random.NormFloat64())*1e4) / 1e4)
	}
	var rows [][]float32
	var labels []string
	for point := range points {
		arm := point % 2
		// The root spaces the points evenly along an arm.
		radius := math.Sqrt(0.01 + 0.99*random.Float64())
		sin, cos := math.Sincos(math.Pi * (2*turns*radius + float64(arm)))
		rows = append(rows, []float32{place(radius * cos), place(radius * sin)})
		labels = append(labels, strconv.Itoa(arm))
	}
	set := arrays.InMemory("spirals", rows, labels)
	set.Names = []string{"x1", "x2"}
	return set
}
