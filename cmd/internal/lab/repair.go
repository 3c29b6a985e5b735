package lab

import (
	"context"
	"fmt"
	"slices"
)

var memories = [][2]string{{"000101", "10001"}, {"001001", "10010"}, {"001110", "01000"}, {"010001", "00100"}}

// The damage replaces the last weights of one output.
const damagedOutput = 2

var damage = []float32{0, 1, 2}

// repair tests the self-correcting memory that is attributed to Kanecki (1988).
func repair(context.Context, Options) (*Result, error) {
	var forward, backward []example
	for _, memory := range memories {
		cue, answer := bitsOf(memory[0]), bitsOf(memory[1])
		// Recall backward needs the inputs that are off to count against, as in the outer products.
		forward, backward = append(forward, example{cue, answer}), append(backward, example{signed(answer), cue})
	}
	all, sound := len(memories), outerProducts(forward)
	r := &Result{}
	right := newPerceptrons(deltaThreshold, sound...).right(forward)
	r.claim("The sum of the pairs' outer products recalls each answer from its cue.", right == all, "%d of %d recalled", right, all)
	right = newPerceptrons(deltaThreshold, transposed(sound)...).right(backward)
	r.claim("The same matrix recalls each cue from its answer, given as ±1.", right == all, "%d of %d recalled", right, all)

	damaged := outerProducts(forward)
	inputs := len(damaged[0])
	copy(damaged[damagedOutput][inputs-len(damage):], damage)
	memory := newPerceptrons(deltaThreshold, damaged...)
	right = memory.right(forward)
	r.claim("Damage to three weights spoils recall.", right < all, "%d of %d recalled", right, all)
	presentations, learned := memory.learn(forward, deltaRate)
	r.claim("The delta rule repairs the damaged matrix.", learned, "%s", learning(presentations, learned))

	repaired := slices.Collect(slices.Chunk(memory.weights(), inputs))
	differing := 0
	for i, weight := range slices.Concat(sound...) {
		if weight != repaired[i/inputs][i%inputs] {
			differing++
		}
	}
	r.claim("The repaired matrix has different weights from the sound one.", learned && differing > 0,
		"%d of %d weights differ", differing, inputs*len(sound))
	right = newPerceptrons(deltaThreshold, transposed(repaired)...).right(backward)
	r.claim("The repaired matrix still recalls in both directions.", learned && right == all,
		"%d of %d cues recalled from their answers", right, all)

	r.row("matrix", fmt.Sprint("weights of output ", damagedOutput))
	r.row("sound", fmt.Sprintf("%2v", sound[damagedOutput]))
	r.row("damaged", fmt.Sprintf("%2v", damaged[damagedOutput]))
	r.row("repaired", fmt.Sprintf("%2v", repaired[damagedOutput]))
	return r, nil
}

// outerProducts sums target·inputᵀ over the examples, in ±1 coding.
func outerProducts(examples []example) [][]float32 {
	rows := make([][]float32, len(examples[0].target))
	for output := range rows {
		rows[output] = make([]float32, len(examples[0].input))
		for _, e := range examples {
			for input, sign := range signed(e.input) {
				rows[output][input] += sign * signed(e.target)[output]
			}
		}
	}
	return rows
}

func signed(bits []float32) []float32 {
	signs := make([]float32, len(bits))
	for i, bit := range bits {
		signs[i] = 2*bit - 1
	}
	return signs
}

func transposed(rows [][]float32) [][]float32 {
	columns := make([][]float32, len(rows[0]))
	for _, row := range rows {
		for i, weight := range row {
			columns[i] = append(columns[i], weight)
		}
	}
	return columns
}
