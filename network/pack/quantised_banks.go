package pack

import (
	"cmp"
	"math"
	"slices"
	"strings"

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
		b := stacked{Bank: bank, gathers: worthGathering(bank)}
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

func worthGathering(b *program.Bank) bool {
	covers := func(s program.Slide, side int) bool { return s.Window == side && s.Span() == side && s.Padding == 0 }
	return b.Below != nil && !b.Below.Kept && covers(b.Rows, b.In.Height) && covers(b.Columns, b.In.Width) &&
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

func (st *Stack) planDescriptors() {
	st.Fields = []BankField{
		{Name: "SHIFT", Field: Field{0, program.MostBankShift, true}}, {Name: "OFFSET_SHIFT", Field: Field{0, program.MostOffsetShift, true}},
	}
	data := 0
	for _, b := range st.banks {
		rows, columns := b.Rows, b.Columns
		if b.gathers {
			rows = program.Slide{Window: 1, Stride: 1, Dilation: 1}
			columns = rows
		}
		st.describe("SHIFT", b.Shift)
		st.describe("OFFSET_SHIFT", b.OffsetShift)
		st.describe("KIND", slices.Index(st.Kinds, b.Kind))
		// A pool has no bits, and borrows some that widen nothing.
		st.describe("BITS", cmp.Or(b.Bits, st.banks[0].Bits))
		st.describe("GATHERS", oneIf(b.gathers))
		st.describeAxes("WINDOW", rows.Window, columns.Window)
		st.describeAxes("STRIDE", rows.Stride, columns.Stride)
		st.describeAxes("DILATION", rows.Dilation, columns.Dilation)
		st.describeAxes("PADDING", rows.Padding, columns.Padding)
		st.describeAxes("PLACES", b.Out.Height, b.Out.Width)
		st.describe("CHANNELS", b.Out.Channels)
		st.describe("RING", b.ring)
		st.describe("CELLS", b.cells)
		st.describe("DATA", data)
		data += b.dataBytes()
		st.longest = max(st.longest, b.Out.Height, b.Out.Width, b.ring)
	}
	at := 0
	for i := range st.Fields {
		f := &st.Fields[i]
		if strings.HasSuffix(f.Name, "_ACROSS") && slices.Equal(f.values, st.Fields[i-1].values) {
			f.Twin, f.Field = st.Fields[i-1].Name, Field{}
		}
		f.At = at
		at += f.Bits()
	}
	st.DescriptorBytes = (at + 7) / 8
}

func (st *Stack) describe(name string, value int) {
	i := slices.IndexFunc(st.Fields, func(f BankField) bool { return f.Name == name })
	if i < 0 {
		i, st.Fields = len(st.Fields), append(st.Fields, BankField{Name: name})
	}
	st.Fields[i].include(int64(value))
	st.Fields[i].values = append(st.Fields[i].values, value)
}

func (st *Stack) describeAxes(name string, down, across int) {
	st.describe(name+"_DOWN", down)
	st.describe(name+"_ACROSS", across)
}

// Bytes is what a bank takes of the table, with its descriptor.
func (st *Stack) Bytes(bank int) int { return st.DescriptorBytes + st.banks[bank].dataBytes() }

func (b stacked) dataBytes() int { return max(2*len(b.Norms), 1) + b.Taps()*b.Depth()*b.rowBytes() }

func (b stacked) rowBytes() int { return (b.Out.Channels*b.Bits + 7) / 8 }

func (st *Stack) encode(s *stream) {
	for i := range st.banks {
		for _, f := range st.Fields {
			put(s, &f.Field, f.values[i])
		}
		s.align()
	}
	for _, b := range st.banks {
		if b.Kind.Pools() {
			s.raw(uint64(b.Multipliers[0]), 8)
			continue
		}
		for c := range b.Norms {
			s.raw(uint64(b.Multipliers[c]), 8)
			s.level(b.Offsets[c], 8)
		}
		for row := range b.Taps() * b.Depth() {
			for c := range b.Norms {
				s.level(b.Kernel(c)[row].Level, b.Bits)
			}
			s.align()
		}
	}
}
