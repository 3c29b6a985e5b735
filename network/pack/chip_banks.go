package pack

import (
	"math/bits"
	"slices"

	"github.com/coppice/coppice/network/internal/program"
)

func (q *Quantised) bankCode() []Part {
	st, banks := &q.Stack, q.Program.Banks
	field := func(name string) BankField {
		for _, f := range st.Fields {
			if f.Name == name {
				return f
			}
		}
		return BankField{}
	}
	varying := func(names ...string) int {
		return countOf(names, func(name string) bool { return field(name).Bits() > 0 })
	}
	some := func(holds func(*program.Bank) bool) int { return count(slices.ContainsFunc(banks, holds)) }
	// A row's loop is unrolled over the fewest levels that fill whole bytes.
	levels, rowBytes := map[program.BankKind]int{}, 0
	for _, row := range st.Rows {
		unrolled := 8 >> bits.TrailingZeros(uint(row.Bits))
		levels[row.Kind], rowBytes = levels[row.Kind]+unrolled, rowBytes+unrolled*row.Bits/8
	}
	pools := countOf(st.Kinds, program.BankKind.Pools)
	return []Part{
		{"banks", count(len(banks) > 0), 139},
		{"several banks", count(len(banks) > 1), 187},
		{"banks over scaled pixels", count(len(banks) > 0 && q.Inputs.Origin.Used), 55},
		{"gathering", count(st.Gathered > 0), 84},
		{"large frames", count(st.Cells > 500, st.Sums+st.Gathered > 90, st.PlaceBytes() > 1), 61},
		{"kinds", len(st.Kinds), 31},
		{"narrowing of pools", min(pools, 1), 92},
		{"means with maxima", count(slices.Contains(st.Kinds, program.MeanMax)), 20},
		{"rows", len(st.Rows), 14},
		{"levels of full rows", levels[program.Full], 16},
		{"levels of depthwise rows", levels[program.Depthwise], 17},
		{"bytes of rows", rowBytes, 17},
		{"padding above", some(func(b *program.Bank) bool { return b.Rows.Padding > 0 }), 5},
		{"padding beside", some(func(b *program.Bank) bool { return b.Columns.Padding > 0 }), 24},
		{"channels read", some(func(b *program.Bank) bool { return b.In.Channels > 1 }), 23},
		{"channels made", some(func(b *program.Bank) bool { return b.Out.Channels > 1 }), 57},
		{"rows made", some(func(b *program.Bank) bool { return b.Out.Height > 1 }), 38},
		{"stack over scaled pixels", count(len(banks) > 1 && q.Inputs.Origin.Used), 34},
		{"stack's padding", count(len(banks) > 1) * some(func(b *program.Bank) bool { return b.Rows.Padding+b.Columns.Padding > 0 }), 4},
		{"stack's windows", count(len(banks) > 1) * some(func(b *program.Bank) bool { return b.Taps() > 1 }), 45},
		{"windows of several rows that are read", some(func(b *program.Bank) bool { return b.Rows.Window > 1 && b.In.Height > 1 }), 28},
		{"varying windows", varying("WINDOW_DOWN", "WINDOW_ACROSS"), 9},
		{"varying dilations", varying("DILATION_DOWN", "DILATION_ACROSS"), 58},
		{"varying paddings", varying("PADDING_DOWN", "PADDING_ACROSS"), 18},
		{"varying places", varying("PLACES_DOWN", "PLACES_ACROSS"), 7},
		{"varying lengths of rows", min(varying("CHANNELS", "BITS"), 1), 61},
		{"varying channels", varying("CHANNELS"), 16},
		{"varying rings", varying("RING", "CELLS"), 23},
		{"fields over two bytes", countOf(st.Fields, func(f BankField) bool { return f.At%8+f.Bits() > 8 }), 26},
	}
}
