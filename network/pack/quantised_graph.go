package pack

import (
	"math"
	"math/bits"
	"slices"

	"github.com/coppice/coppice/network/internal/program"
)

// shiftBits holds any of program.Shifts.
const shiftBits = 3

// GraphFields describes the units. What they read lies in up to three regions of
// memory, and a unit has a run of connections for each region that is in use.
type GraphFields struct {
	// Pixels stay in the caller's image, and their addresses start at FirstPixel.
	// Cells are those of the kept banks. Values are the Features and then the hidden units.
	Pixels, Cells, Values Region
	FirstPixel, Features  int
}

// Region describes the runs of connections into one part of memory.
type Region struct {
	Used bool
	// Count is the fields of a run, and GapBits the width of the gap in each.
	Count, GapBits Field
	AddressBits    int

	// runs has one for each unit.
	runs []run
}

// run is a unit's connections into a region, in order of address.
type run struct {
	terms          []term
	gapBits, count int
}

// term is a connection. It has an address above a level, so that terms sort quickly.
type term uint64

func (l term) address() int { return int(l >> 32) }
func (l term) level() int32 { return int32(l) }

// Regions lists those in use, in the order of a unit's runs.
func (g *GraphFields) Regions() []*Region {
	return slices.DeleteFunc([]*Region{&g.Pixels, &g.Cells, &g.Values}, func(r *Region) bool { return !r.Used })
}

func (g *GraphFields) plan(q *Quantised) {
	p := q.Program
	g.Features, g.FirstPixel = q.Inputs.Count, p.Inputs
	if p.Mixer != nil {
		g.Features = p.Features
	}
	for _, unit := range p.Graph.Units {
		for _, value := range unit.Reads {
			g.FirstPixel = min(g.FirstPixel, int(value))
		}
	}
	for i, unit := range p.Graph.Units {
		for k, value := range unit.Reads {
			region, address := g.locate(q, value)
			if !region.Used {
				region.Used, region.runs = true, make([]run, len(p.Graph.Units))
			}
			widen(&region.AddressBits, address)
			region.runs[i].terms = append(region.runs[i].terms, term(address)<<32|term(uint32(unit.Weights.Run[k].Level)))
		}
	}
	for _, region := range g.Regions() {
		for i := range region.runs {
			region.runs[i].chooseGap(p.Graph.Bits, region.AddressBits)
		}
	}
}

func (g *GraphFields) locate(q *Quantised, value int32) (region *Region, address int) {
	switch p := q.Program; {
	case value >= p.Graph.Units[0].Value:
		return &g.Values, g.Features + int(value-p.Graph.Units[0].Value)
	case int(value) >= p.Features:
		return &g.Cells, q.Stack.address(value)
	case p.Mixer != nil:
		return &g.Values, int(value)
	case p.Input.Image:
		return &g.Pixels, int(value) - g.FirstPixel
	default:
		return &g.Values, int(q.Inputs.addresses[value])
	}
}

// chooseGap finds the width that makes the run shortest. A gap that is too long
// for it is bridged by fillers, whose level is zero.
func (r *run) chooseGap(levelBits, addressBits int) {
	slices.Sort(r.terms)
	var fillers [WidestTake]int
	for i := 1; i < len(r.terms); i++ {
		gap := r.terms[i].address() - r.terms[i-1].address() - 1
		for width := range min(bits.Len(uint(gap)), WidestTake) {
			fillers[width] += gap >> width
		}
	}
	shortest := math.MaxInt
	for width := range min(WidestTake-levelBits, addressBits) + 1 {
		count := len(r.terms) + fillers[width]
		if length := count*(levelBits+width) - min(count, 1)*width; length < shortest {
			shortest, r.gapBits, r.count = length, width, count
		}
	}
}

func (g *GraphFields) encode(s *stream, graph *program.Graph) {
	regions := g.Regions()
	for i, unit := range graph.Units {
		s.level(unit.Bias.Run[0].Level, graph.Bits+program.ExtraBiasBits)
		s.raw(uint64(unit.Shift-program.LeastShift(graph.Bits)), shiftBits)
		for _, region := range regions {
			region.encode(s, &region.runs[i], graph.Bits)
		}
	}
}

// encode leaves the low bits of the first address to the first gap.
func (r *Region) encode(s *stream, run *run, levelBits int) {
	put(s, &r.Count, run.count)
	if run.count == 0 {
		return
	}
	put(s, &r.GapBits, run.gapBits)
	start, longest := run.terms[0].address()>>run.gapBits, 1<<run.gapBits-1
	s.raw(uint64(start), r.AddressBits-run.gapBits)
	next := start << run.gapBits
	for _, term := range run.terms {
		for ; term.address()-next > longest; next += longest + 1 {
			s.raw(uint64(longest), run.gapBits)
			s.level(0, levelBits)
		}
		s.raw(uint64(term.address()-next), run.gapBits)
		s.level(term.level(), levelBits)
		next = term.address() + 1
	}
}
