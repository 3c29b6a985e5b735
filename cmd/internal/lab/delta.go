package lab

import (
	"context"
	"slices"

	"gonum.org/v1/gonum/stat/combin"
)

// The settings of the delta rule, here and in the repair experiment.
const (
	deltaThreshold = 0.4
	deltaRate      = 0.5
)

// delta tests claims about the delta rule that are attributed to Kanecki (1988).
func delta(context.Context, Options) (*Result, error) {
	plain := gateExamples("XOR")
	var helped, extra []example
	for _, e := range plain {
		helper := []float32{e.input[0] * e.input[1]}
		input := slices.Concat(e.input, helper)
		helped = append(helped, example{input, e.target})
		extra = append(extra, example{input, slices.Concat(e.target, helper)})
	}

	r := &Result{}
	presentations, learned := learnFromZero(plain)
	r.claim("The delta rule cannot learn XOR from x1 and x2 alone.", !learned, "%s", learning(presentations, learned))
	without, learned := learnFromZero(helped)
	r.claim("A helper input H = x1 AND x2 makes XOR learnable.", learned, "%s", learning(without, learned))
	with, _ := learnFromZero(extra)
	r.claim("Also asking for H as an output slows learning, from 8 presentations to 12.", with > without,
		"%d presentations without the extra output and %d with it", without, with)

	orders, faster, slower := combin.Permutations(len(plain), len(plain)), 0, 0
	for _, order := range orders {
		without, _ := learnFromZero(inOrder(helped, order))
		if with, _ := learnFromZero(inOrder(extra, order)); with < without {
			faster++
		} else if with > without {
			slower++
		}
	}
	r.claim("Outputs learn independently, so an extra one never speeds learning up.", faster == 0,
		"of the %d orders of the rows, %d are faster with it and %d slower", len(orders), faster, slower)
	return r, nil
}

func learnFromZero(examples []example) (presentations int, learned bool) {
	zeros := slices.Repeat([][]float32{make([]float32, len(examples[0].input))}, len(examples[0].target))
	return newPerceptrons(deltaThreshold, zeros...).learn(examples, deltaRate)
}

func inOrder(examples []example, order []int) []example {
	ordered := make([]example, len(order))
	for i, place := range order {
		ordered[i] = examples[place]
	}
	return ordered
}
