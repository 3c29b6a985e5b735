package fitness

import "github.com/coppice/coppice/fitness/internal/radix"

// tier holds the rows of a two-class problem that have one lead, which is the
// second class's output less the first's.
type tier struct {
	lead float32
	rows [2]int
}

// leads yields the class and the lead of each row.
func (p predictions) leads(yield func(class int, lead float32) bool) {
	for i, outputs := range p.outputs {
		tile := &p.part.Tiles[i]
		for row, class := range tile.Targets[:tile.Rows] {
			if !yield(int(class), outputs[1][row]-outputs[0][row]) {
				return
			}
		}
	}
}

// tiers returns the rows in order of their leads, and how many each class has.
func (p predictions) tiers() (tiers []tier, totals [2]int) {
	leads, classes := make([]float64, 0, p.part.Rows), make([]uint8, 0, p.part.Rows)
	for class, lead := range p.leads {
		leads, classes = append(leads, float64(lead)), append(classes, uint8(class))
		totals[class]++
	}
	tiers = make([]tier, 0, len(leads))
	for _, row := range radix.Order(leads) {
		if lead := float32(leads[row]); len(tiers) == 0 || tiers[len(tiers)-1].lead != lead {
			tiers = append(tiers, tier{lead: lead})
		}
		tiers[len(tiers)-1].rows[classes[row]]++
	}
	return tiers, totals
}

// placements returns, for a row of either class in each tier, the share of the
// other class's rows that it is rightly ordered against. A tie counts half.
func placements(tiers []tier, totals [2]int) [][2]float64 {
	shares := make([][2]float64, len(tiers))
	var below [2]int
	for i, t := range tiers {
		beaten := func(class int) float64 {
			return (float64(below[class]) + float64(t.rows[class])/2) / float64(totals[class])
		}
		shares[i] = [2]float64{1 - beaten(1), beaten(0)}
		below[0], below[1] = below[0]+t.rows[0], below[1]+t.rows[1]
	}
	return shares
}

// fillAUC sets the area under the ROC curve, where there are two classes and both have rows.
func (p predictions) fillAUC(score *Score) {
	if len(p.loss.schema.Classes) != 2 {
		return
	}
	tiers, totals := p.tiers()
	if totals[0] == 0 || totals[1] == 0 {
		return
	}
	sum := 0.0
	for i, shares := range placements(tiers, totals) {
		sum += shares[1] * float64(tiers[i].rows[1])
	}
	score.AUC, score.HasAUC = sum/float64(totals[1]), true
}
