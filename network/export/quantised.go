package export

import (
	"encoding/binary"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"

	"github.com/coppice/coppice/network/internal/program"
	"github.com/coppice/coppice/network/pack"
)

// quantisedHeader is what the templates see of a quantised network.
type quantisedHeader struct {
	opening
	Table *pack.Quantised
	// Banks and Fields are the two parts of the table.
	Banks  []byte
	Fields []uint16
}

func writeQuantised(w io.Writer, name string, o opening, table *pack.Quantised) error {
	o.Bytes = table.Bytes
	h := quantisedHeader{opening: o, Table: table, Banks: table.Table[:table.FieldsAt]}
	for pair := range slices.Chunk(table.Table[table.FieldsAt:], 2) {
		h.Fields = append(h.Fields, binary.BigEndian.Uint16(pair))
	}
	return writeC(w, name, "quantised/header", h)
}

func (h quantisedHeader) BiasBits() int   { return h.Program.Graph.Bits + program.ExtraBiasBits }
func (h quantisedHeader) LeastShift() int { return program.LeastShift(h.Program.Graph.Bits) }

// IndexType is int if 16 bits are enough for every count and place.
func (h quantisedHeader) IndexType() string {
	most := max(8*h.Bytes, h.Table.Stack.Cells, h.Table.Graph.Features+len(h.Program.Graph.Units), h.Program.Inputs)
	for _, b := range h.Program.Banks {
		most = max(most, (b.In.Height+2*b.Rows.Span()+b.Rows.Dilation+b.Rows.Stride)*(b.In.Width+2*b.Columns.Span()+b.Columns.Dilation)*b.In.Channels, b.Taps()*b.Out.Channels)
	}
	if 2*most > math.MaxInt16 {
		return "int32_t"
	}
	return "int"
}

func (h quantisedHeader) LastBank() *program.Bank { return h.Program.Banks[len(h.Program.Banks)-1] }

// PlaceType holds a row, a column or a slot of any bank.
func (h quantisedHeader) PlaceType() string {
	return map[int]string{1: "uint8_t", 2: "int16_t", 4: "int32_t"}[h.Table.Stack.PlaceBytes()]
}

var formNames = map[program.Form]string{
	program.Scaled: "scaled", program.Equals: "equals", program.Missing: "missing", program.Code: "code", program.Ramp: "ramp", program.Product: "product",
}

// Forms names those of a table's inputs, in the order of their numbers.
func (h quantisedHeader) Forms() (names []string) {
	for _, form := range h.Table.Inputs.Forms {
		names = append(names, formNames[form])
	}
	return names
}

func (h quantisedHeader) Has(form string) bool { return slices.Contains(h.Forms(), form) }

func (h quantisedHeader) HasWideFields() bool {
	return slices.ContainsFunc(h.Table.Fields(), pack.Field.Wide)
}

// cRun is a region that units read.
type cRun struct {
	*pack.Region
	Name string
}

func (h quantisedHeader) Runs() []cRun {
	g := &h.Table.Graph
	return slices.DeleteFunc([]cRun{{&g.Pixels, "pixels"}, {&g.Cells, "cells"}, {&g.Values, "values"}}, func(r cRun) bool { return !r.Used })
}

// cRow is a loop over a row of weights, with the C that chooses it among those of its kind.
type cRow struct {
	pack.Row
	Test string
}

func (h quantisedHeader) RowsOf(kind program.BankKind) (rows []cRow) {
	for _, row := range h.Table.Stack.Rows {
		if row.Kind == kind {
			rows = append(rows, cRow{row, fmt.Sprintf("else if (bits == %d) ", row.Bits)})
		}
	}
	rows[len(rows)-1].Test = "else "
	rows[0].Test = strings.TrimPrefix(rows[0].Test, "else ")
	return rows
}

// Pools lists the numbers of the kinds that pool.
func (h quantisedHeader) Pools() (numbers []int) {
	for number, kind := range h.Table.Stack.Kinds {
		if kind.Pools() {
			numbers = append(numbers, number)
		}
	}
	return numbers
}
