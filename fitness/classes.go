package fitness

import (
	"github.com/coppice/coppice/fitness/dataset"
	"github.com/coppice/coppice/network"
)

// ClassCounts returns how many of a part's rows are of each class.
func ClassCounts(schema *network.Schema, part dataset.Part) []int {
	counts := make([]int, len(schema.Classes))
	for i := range part.Tiles {
		for _, class := range part.Tiles[i].Targets[:part.Tiles[i].Rows] {
			counts[int(class)]++
		}
	}
	return counts
}

// ClassScore is how a classifier did on one class. A share of no rows is 0.
type ClassScore struct {
	// Rows are of the class, Answered rows were said to be, and Right rows are both.
	Rows, Answered, Right int
}

// Precision is the share of the answers of this class that were right.
func (c ClassScore) Precision() float64 { return float64(c.Right) / float64(max(c.Answered, 1)) }

// Recall is the share of the class's rows that were found.
func (c ClassScore) Recall() float64 { return float64(c.Right) / float64(max(c.Rows, 1)) }

// F1 is the harmonic mean of Precision and Recall.
func (c ClassScore) F1() float64 { return 2 * float64(c.Right) / float64(max(c.Rows+c.Answered, 1)) }

// Classes returns a classifier's score on each class.
func (a Assessment) Classes() []ClassScore {
	classes := make(classScores, len(a.Confusion))
	for class, answers := range a.Confusion {
		for answer, rows := range answers {
			classes.add(class, answer, rows)
		}
	}
	return classes
}

type classScores []ClassScore

func (c classScores) add(class, answer, rows int) {
	c[class].Rows += rows
	c[answer].Answered += rows
	if answer == class {
		c[class].Right += rows
	}
}

// counts returns how many classes have rows, and how many have rows or answers.
// Those are what balanced accuracy and F1 average over, as in scikit-learn.
func (c classScores) counts() (present, involved float64) {
	for _, class := range c {
		present += float64(min(class.Rows, 1))
		involved += float64(min(class.Rows+class.Answered, 1))
	}
	return present, involved
}

// fill sets the figures of a score that depend on the answers alone.
func (c classScores) fill(score *Score) {
	var rows, right int
	var recalls, f1s float64
	for _, class := range c {
		rows, right = rows+class.Rows, right+class.Right
		recalls, f1s = recalls+class.Recall(), f1s+class.F1()
	}
	present, involved := c.counts()
	score.Accuracy, score.BalancedAccuracy, score.F1 = float64(right)/float64(rows), recalls/present, f1s/involved
}

// answers yields the true and the predicted class of each row.
func (p predictions) answers(yield func(class, answer int) bool) {
	for i, outputs := range p.outputs {
		tile := &p.part.Tiles[i]
		for row, class := range tile.Targets[:tile.Rows] {
			answer := 0
			for other := range outputs {
				if outputs[other][row] > outputs[answer][row] {
					answer = other
				}
			}
			if !yield(int(class), answer) {
				return
			}
		}
	}
}

func (p predictions) classes() classScores {
	classes := make(classScores, len(p.loss.schema.Classes))
	for class, answer := range p.answers {
		classes.add(class, answer, 1)
	}
	return classes
}

func (p predictions) confusion() [][]int {
	confusion := make([][]int, len(p.loss.schema.Classes))
	for class := range confusion {
		confusion[class] = make([]int, len(confusion))
	}
	for class, answer := range p.answers {
		confusion[class][answer]++
	}
	return confusion
}
