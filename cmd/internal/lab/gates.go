package lab

import (
	"context"
	"fmt"
	"slices"
	"strings"
)

// truthTables gives each gate's answers to 00, 01, 10 and 11.
var truthTables = map[string]string{"AND": "0001", "NAND": "1110", "OR": "0111", "XOR": "0110"}

// handSet are the textbook gates. The second AND and the second OR each have a
// row whose sum equals the threshold, which only a strict step gets right.
var handSet = []struct {
	gate              string
	w1, w2, threshold float32
}{
	{"AND", 0.5, 0.5, 0.7},
	{"AND", 0.7, 0.3, 0.7},
	{"NAND", -0.5, -0.5, -0.7},
	{"OR", 0.5, 0.5, 0.2},
	{"OR", 1, 1, 0},
}

const gateRate = 0.25

func gateExamples(gate string) []example {
	var examples []example
	for row, answer := range bitsOf(truthTables[gate]) {
		examples = append(examples, example{bitsOf(fmt.Sprintf("%02b", row)), []float32{answer}})
	}
	return examples
}

// answers writes a function's truth table.
func answers(fire func([]float32) []float32) string {
	var table strings.Builder
	for _, e := range gateExamples("XOR") {
		table.WriteString(digitsOf(fire(e.input)))
	}
	return table.String()
}

func gates(context.Context, Options) (*Result, error) {
	r := &Result{}
	r.row("gate", "weights from", "w1", "w2", "threshold", "answers to 00 01 10 11")
	show := func(gate, origin string, p *perceptrons) {
		w := p.weights()
		r.row(gate, origin, fmt.Sprint(w[0]), fmt.Sprint(w[1]), fmt.Sprint(0-p.Parameters[p.BiasSlots[0]]),
			strings.Join(strings.Split(answers(p.fire), ""), " "))
	}

	built, right := map[string]*perceptrons{}, 0
	for _, g := range handSet {
		built[g.gate] = newPerceptrons(g.threshold, []float32{g.w1, g.w2})
		right += built[g.gate].right(gateExamples(g.gate))
		show(g.gate, "the textbook", built[g.gate])
	}
	r.claim("Perceptrons set by hand compute AND, NAND and OR.", right == 4*len(handSet),
		"%d of %d answers right, over %d settings", right, 4*len(handSet), len(handSet))

	learnedGates := map[string]*perceptrons{}
	for _, gate := range []string{"AND", "NAND", "OR"} {
		p, presentations, learned := learnGate(gate)
		learnedGates[gate] = p
		r.claim("A perceptron learns "+gate+" from zero weights.", learned, "%s", learning(presentations, learned))
		show(gate, "learning", p)
	}

	byHand, byLearning := answers(xorOf(built)), answers(xorOf(learnedGates))
	r.claim("XOR is AND(NAND, OR).", byHand == truthTables["XOR"] && byLearning == byHand,
		"answers %s from the gates set by hand and %s from the learned ones", byHand, byLearning)

	_, presentations, learned := learnGate("XOR")
	settings, best := bestSingleXOR()
	r.claim("No single perceptron computes XOR.", !learned && best < 4,
		"%s; the best of %d settings on a grid gets %d of 4", learning(presentations, learned), settings, best)
	return r, nil
}

func learnGate(gate string) (p *perceptrons, presentations int, learned bool) {
	p = newPerceptrons(0, []float32{0, 0})
	p.learnsThreshold = true
	presentations, learned = p.learn(gateExamples(gate), gateRate)
	return p, presentations, learned
}

func learning(presentations int, learned bool) string {
	if learned {
		return fmt.Sprintf("all right after %d presentations", presentations)
	}
	return fmt.Sprintf("still wrong after %d presentations", presentations)
}

func xorOf(gates map[string]*perceptrons) func([]float32) []float32 {
	return func(input []float32) []float32 {
		return gates["AND"].fire(slices.Concat(gates["NAND"].fire(input), gates["OR"].fire(input)))
	}
}

// bestSingleXOR tries every whole weight and threshold from -4 to 4.
func bestSingleXOR() (settings, best int) {
	const reach, side = 4, 9
	examples := gateExamples("XOR")
	for ; settings < side*side*side; settings++ {
		digit := func(place int) float32 { return float32(settings/place%side - reach) }
		best = max(best, newPerceptrons(digit(1), []float32{digit(side), digit(side * side)}).right(examples))
	}
	return settings, best
}
