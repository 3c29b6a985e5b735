package pack

import (
	"github.com/coppice/coppice/network"
	"github.com/coppice/coppice/network/internal/program"
)

// Cost is about how many bytes one more of each part would add to a network. A
// quantised one has only Untied, Unit and Number, and its mixer's weights take the same room on or off.
type Cost struct {
	// Untied and Tied are connections of a unit.
	Untied, Tied float64
	// Unit and Group are without their connections or taps.
	Unit, Group float64
	// Tap is an untied tap of a group; a tied one saves a Number.
	Tap float64
	// Number is one trained number: a new tie, or an untied weight of a mixer.
	// A tied weight of a mixer takes the same room on or off.
	Number float64
}

// Costs estimates the marginal bytes of a trimmed network's parts.
func Costs(net *network.Network, schema *network.Schema) Cost {
	if net.Bits > 0 {
		return packQuantised(net.Lower(schema), false).costs()
	}
	// What a network does not have yet is priced at these usual widths.
	const usualCode, usualCount, usualSide, usualOffset, savedByGaps = 6, 6, 5, 7, 2
	p := newPlan(net.Lower(schema)).alignAddresses()
	b, number := p.Bits, float64(p.NumberBytes())
	if b.TiedCode == 0 {
		b.TiedCode = usualCode
	}
	if len(net.Groups) == 0 {
		b.Side, b.Taps, b.Offset = usualSide, usualCount, usualOffset
	}
	unit := b.Activation + b.Untied + b.Tied
	if b.Tied > 0 {
		unit += b.GapWidth + savedByGaps
	}
	return Cost{
		Untied: float64(max(b.Address, 8*p.AddressBytes))/8 + number,
		Tied:   float64(max(b.Address-savedByGaps, 0)+b.TiedCode) / 8,
		Unit:   float64(unit)/8 + number,
		Group:  float64(2*b.Side+b.Stride+2+b.Activation+b.Taps)/8 + number,
		Tap:    float64(b.Owner+b.Offset+b.Code)/8 + number,
		Number: number,
	}
}

// costs prices a connection at the mean of those that there are, gaps and fillers included.
func (q *Quantised) costs() Cost {
	graph := q.Program.Graph
	// One connection with a usual gap stands in where there are none.
	const usualGap = 3
	terms, termBits, unitBits := 1, graph.Bits+usualGap, shiftBits+graph.Bits+program.ExtraBiasBits
	for _, region := range q.Graph.Regions() {
		unitBits += region.Count.Bits() + region.Start().Bits()
		for _, run := range region.runs {
			terms += len(run)
			termBits += fieldsOf(run, region.GapBits) * (graph.Bits + region.GapBits)
		}
	}
	cost := Cost{Untied: float64(termBits) / float64(terms) / 8, Unit: float64(unitBits) / 8}
	if mixer := q.Program.Mixer; mixer != nil {
		cost.Number = float64(mixer.Bits) / 8
	}
	return cost
}
