package pack

import (
	"math"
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
	// Count is the fields of a run. Each has a gap of GapBits, which is the same for
	// all runs so that a reader's shifts and masks are constants.
	Count                Field
	GapBits, AddressBits int

	// runs has, for each unit, its connections into the region in order of address.
	runs [][]term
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
				region.Used, region.runs = true, make([][]term, len(p.Graph.Units))
			}
			widen(&region.AddressBits, address)
			region.runs[i] = append(region.runs[i], term(address)<<32|term(uint32(unit.Weights.Run[k].Level)))
		}
	}
	for _, region := range g.Regions() {
		region.chooseGap(p.Graph.Bits)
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

// chooseGap finds the width that makes the runs shortest.
func (r *Region) chooseGap(levelBits int) {
	for _, run := range r.runs {
		slices.Sort(run)
	}
	shortest := math.MaxInt
	for width := range min(WidestTake-levelBits, r.AddressBits) + 1 {
		length := 0
		for _, run := range r.runs {
			length += fieldsOf(run, width)*(levelBits+width) - min(len(run), 1)*width
		}
		if length <= shortest {
			shortest, r.GapBits = length, width
		}
	}
}

// longestGap is how far one field can move the address. Without bits, each moves it by one.
func longestGap(bits int) int { return max(1<<bits-1, 1) }

// fieldsOf counts a run's connections, and the fillers of level zero that bridge gaps too long for a width.
func fieldsOf(run []term, gapBits int) int {
	count, longest := len(run), longestGap(gapBits)
	for i := 1; i < len(run); i++ {
		if gap := run[i].address() - run[i-1].address(); gap > longest {
			count += (gap - 1) / longest
		}
	}
	return count
}

func (g *GraphFields) encode(s *stream, graph *program.Graph) {
	regions := g.Regions()
	for i, unit := range graph.Units {
		s.level(unit.Bias.Run[0].Level, graph.Bits+program.ExtraBiasBits)
		s.raw(uint64(unit.Shift-program.LeastShift(graph.Bits)), shiftBits)
		for _, region := range regions {
			region.encode(s, region.runs[i], graph.Bits)
		}
	}
}

// encode leaves the low bits of the first address to the first gap.
func (r *Region) encode(s *stream, run []term, levelBits int) {
	put(s, &r.Count, fieldsOf(run, r.GapBits))
	if len(run) == 0 {
		return
	}
	start, longest := run[0].address()>>r.GapBits, longestGap(r.GapBits)
	s.raw(uint64(start), r.AddressBits-r.GapBits)
	last := start << r.GapBits
	for _, term := range run {
		for ; term.address()-last > longest; last += longest {
			s.raw(uint64(longest), r.GapBits)
			s.level(0, levelBits)
		}
		s.raw(uint64(term.address()-last), r.GapBits)
		s.level(term.level(), levelBits)
		last = term.address()
	}
}

// Start is the field that holds the high bits of a run's first address.
func (r *Region) Start() Field { return Field{Most: 1<<(r.AddressBits-r.GapBits) - 1} }
