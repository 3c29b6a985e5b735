package networktest

import (
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/floats"
)

func TestOracleGradientsMatchFiniteDifferences(t *testing.T) {
	const step = 1e-6
	checked := 0
	for seed := range uint64(60) {
		rng := rand.New(rand.NewPCG(seed, 0))
		n := Random(rng, Options{})
		oracle := NewOracle(n)
		inputs, deltas := make([]float64, n.Inputs), make([]float64, len(n.Outputs))
		for _, numbers := range [][]float64{inputs, deltas} {
			for i := range numbers {
				numbers[i] = rng.NormFloat64()
			}
		}
		pass := oracle.Forward(inputs)
		if pass.Margin < 100*step {
			continue
		}
		gradients := pass.Gradients(deltas)
		for range 20 {
			i := rng.IntN(len(gradients))
			loss := func(change float64) float64 {
				oracle.Parameters[i] += change
				defer func() { oracle.Parameters[i] -= change }()
				return floats.Dot(deltas, oracle.Forward(inputs).Outputs)
			}
			if want := (loss(step) - loss(-step)) / (2 * step); math.Abs(gradients[i]-want) > 1e-6 {
				t.Fatalf("seed %d: gradient %d is %g, but the difference is %g", seed, i, gradients[i], want)
			}
			checked++
		}
	}
	if checked < 1000 {
		t.Fatalf("only %d gradients were checked", checked)
	}
}
