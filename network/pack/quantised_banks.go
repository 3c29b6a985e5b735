package pack

import (
	"math"
	"slices"

	"github.com/coppice/coppice/network/internal/program"
)

// Stack describes the banks, and the memory in which a reader computes them one
// position at a time.
type Stack struct {
	// Fields make up each bank's descriptor of DescriptorBytes.
	Fields          []BankField
	DescriptorBytes int
	// Kinds lists those in use, and the field KIND is a place in it.
	Kinds []program.BankKind
	// Rows lists each kind with each of its widths, since a reader has a loop for each.
	Rows []Row
	// Cells is the bytes of all rings. Sums are shared, and Gathered are those of
	// a bank that gathers.
	Cells, Sums, Gathered int
	// Spare is how many sums and cells a reader touches beyond those, since it
	// takes the zeros that pad a row of weights for weights.
	Spare int

	// longest is the greatest side or ring, in positions.
	longest int
	banks   []stacked
}

// Row is a kind of bank with the width of its weights, which is zero for a pool.
type Row struct {
	Kind program.BankKind
	Bits int
}

// BankField is a number in a bank's descriptor, At so many bits from its start.
type BankField struct {
	Name string
	Field
	At int
	// Twin, unless empty, names the field that always equals this one and so stands for it.
	Twin string

	values []int
}

type stacked struct {
	*program.Bank
	// Out has the two rows of a MeanMax side by side, since a reader makes them at once.
	Out program.Shape
	// gathers marks a bank whose one window covers all that it reads. It adds
	// each position to its sums as that arrives, so nothing has to be remembered.
	gathers bool
	// ring is how many of its latest positions are remembered, from the byte cells on.
	ring, cells int
}

// PlaceBytes is the width of an integer that holds a row, a column or a slot of any bank.
func (st *Stack) PlaceBytes() int {
	return 1 << (oneIf(st.longest > math.MaxUint8) + oneIf(st.longest > math.MaxInt16))
}

// address is where a cell of a kept bank lies.
func (st *Stack) address(value int32) int {
	i := len(st.banks) - 1
	for st.banks[i].First > value {
		i--
	}
	return st.banks[i].cells + int(value-st.banks[i].First)
}

func (st *Stack) plan(banks []*program.Bank) {
	for _, bank := range banks {
		b := stacked{Bank: bank, Out: bank.Out}
		b.Out.Height, b.Out.Channels = b.Out.Height/b.Kind.Rows(), b.Out.Channels*b.Kind.Rows()
		b.gathers = b.worthGathering()
		if b.gathers {
			st.Gathered = max(st.Gathered, b.Out.Channels)
		} else {
			st.Sums = max(st.Sums, b.Out.Channels)
		}
		if b.Bits > 0 {
			st.Spare = max(st.Spare, 8*b.rowBytes()/b.Bits-b.Out.Channels)
		}
		if !slices.Contains(st.Kinds, b.Kind) {
			st.Kinds = append(st.Kinds, b.Kind)
		}
		if row := (Row{b.Kind, b.Bits}); !slices.Contains(st.Rows, row) {
			st.Rows = append(st.Rows, row)
		}
		st.banks = append(st.banks, b)
	}
	if len(banks) > 0 {
		st.planRings()
		st.planDescriptors()
	}
}

func (b stacked) worthGathering() bool {
	return b.Below != nil && !b.Below.Kept && b.Rows.Covers(b.In.Height) && b.Columns.Covers(b.In.Width) &&
		b.In.Len() > b.In.Channels+4*b.Out.Channels
}

// planRings puts the kept banks first, so that the graph's addresses are short. Banks
// whose every position is used up at once share the room for one.
func (st *Stack) planRings() {
	for i := range st.banks {
		if b := &st.banks[i]; b.Kept {
			b.ring, b.cells = b.Out.Height*b.Out.Width, st.Cells
			st.Cells += b.Out.Len()
		}
	}
	var passing []*stacked
	for i := range st.banks {
		switch b := &st.banks[i]; {
		case b.Kept:
		case i == len(st.banks)-1 || st.banks[i+1].gathers || st.banks[i+1].Taps() == 1:
			passing = append(passing, b)
		default:
			above := st.banks[i+1]
			b.ring, b.cells = min((above.Rows.Span()-1)*b.Out.Width+above.Columns.Span(), b.Out.Height*b.Out.Width), st.Cells
			st.Cells += b.ring * b.Out.Channels
		}
	}
	shared := st.Cells
	for _, b := range passing {
		b.ring, b.cells = 1, shared
		st.Cells = max(st.Cells, shared+b.Out.Channels)
	}
}
