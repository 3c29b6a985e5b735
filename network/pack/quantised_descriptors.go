package pack

import (
	"cmp"
	"slices"
	"strings"

	"github.com/coppice/coppice/network/internal/program"
)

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
