package pack

import (
	"math/bits"
	"slices"

	"github.com/coppice/coppice/network/internal/program"
	"github.com/coppice/coppice/network/switchnet"
)

// Part is something that the integer C has Count of, with the Bytes that each
// takes on a Cortex-M0 at -Os. Those are fitted, as docs/code.md describes.
type Part struct {
	Name         string
	Count, Bytes int
}

// Need is some flash or RAM: what is known Exactly, and the Parts that a compiler decides.
type Need struct {
	Exactly int
	Parts   []Part
}

// Bytes is the whole need.
func (n Need) Bytes() int {
	for _, part := range n.Parts {
		n.Exactly += part.Count * part.Bytes
	}
	return n.Exactly
}

// count is how many conditions hold.
func count(conditions ...bool) (n int) {
	for _, holds := range conditions {
		n += oneIf(holds)
	}
	return n
}

func countOf[T any](all []T, holds func(T) bool) (n int) {
	for _, one := range all {
		n += oneIf(holds(one))
	}
	return n
}

// Flash is the table and the code that reads it.
func (q *Quantised) Flash() Need {
	return Need{q.Bytes, slices.Concat(q.unitCode(), q.inputCode(), mixerCode(q.Program.Mixer), q.bankCode())}
}

// RAM is the deepest stack. The banks and the graph take turns, and share only the cells.
func (q *Quantised) RAM() Need {
	p, st := q.Program, &q.Stack
	values := 2 * (q.Graph.Features + p.Graph.Hidden())
	if p.Mixer != nil {
		values = 2*values + 4*p.Mixer.Block*min(p.Mixer.Layers, 1)
	}
	graph := Need{st.Cells + values, []Part{
		{"graph's frames", 1, 104},
		{"frames of runs", min(len(q.Graph.Regions()), 1), 16},
		{"frames of several units", count(len(p.Graph.Units) > 1), 22},
		{"frames of a table", count(q.Inputs.Count > 0), 30},
		{"scaling's frames", count(q.Inputs.Origin.Used), 8},
		{"mixer's frames", count(p.Mixer != nil), 24},
	}}
	banks := Need{st.Cells + 4*(st.Sums+st.Gathered+st.Spare) + 3*st.PlaceBytes()*len(p.Banks), []Part{
		{"bank's frames", 1, 179},
		{"stack's frames", count(len(p.Banks) > 1), 30},
		{"frames for varying fields", countOf(st.Fields, func(f BankField) bool { return f.Bits() > 0 }), 3},
	}}
	if len(p.Banks) > 0 && banks.Bytes() > graph.Bytes() {
		return banks
	}
	return graph
}

func loops(r *Region) bool { return r.Count.Most > 1 }

func varies(f Field) bool { return f.Bits() > 0 }

// readsFields reports whether anything but the units has fields.
func (q *Quantised) readsFields() bool {
	return slices.ContainsFunc(q.Inputs.fields(), varies) || q.Inputs.Codes.Used || q.Program.Mixer != nil && q.Program.Mixer.Layers > 0
}

func (q *Quantised) unitCode() []Part {
	p, regions := q.Program, q.Graph.Regions()
	return []Part{
		{"graph", 1, 74},
		{"hidden units", count(p.Graph.Hidden() > 0), 43},
		{"several units", count(len(p.Graph.Units) > 1), 86},
		{"one unit that needs a cursor", count(len(p.Graph.Units) == 1 && (q.readsFields() || slices.ContainsFunc(regions, loops))), 72},
		{"reader of fields", count(q.readsFields()), 69},
		{"runs after a reader", len(regions) * count(q.readsFields() || len(p.Graph.Units) > 1), 46},
		{"copied features", count(q.Inputs.Count > 0 || p.Mixer != nil), 15},
		{"many values", count(q.Graph.Features+len(p.Graph.Units) > 100, q.Graph.Features+len(p.Graph.Units) > 250), 7},
		{"output's offset", count(p.Output.Regression), 0},
		{"runs", len(regions), 16},
		{"runs that loop", countOf(regions, loops), 19},
		{"runs of varying count", countOf(regions, func(r *Region) bool { return r.Count.Bits() > 0 }), 14},
		{"runs that may be empty", countOf(regions, func(r *Region) bool { return r.Count.Least == 0 }), 0},
		{"runs with gaps", countOf(regions, func(r *Region) bool { return r.GapBits > 0 }), 12},
		{"runs with starts", countOf(regions, func(r *Region) bool { return r.Start().Bits() > 0 }), 20},
		{"runs of scaled pixels", count(q.Graph.Pixels.Used && q.Inputs.Origin.Used), 27},
	}
}

func (q *Quantised) inputCode() []Part {
	in, fields := &q.Inputs, q.Inputs.fields()
	has := func(form program.Form) int { return count(slices.Contains(in.Forms, form)) }
	wide := countOf(q.Fields(), func(f Field) bool { return f.Bits() > WidestTake })
	return []Part{
		{"table", count(in.Count > 0), 0},
		{"several inputs", count(in.Count > 1), 0},
		{"scaling", count(in.Origin.Used), 77},
		{"scaled inputs", has(program.Scaled), 0},
		{"marks of missing cells", has(program.Missing), 39},
		{"matches", has(program.Equals), 20},
		{"codes", has(program.Code), 73},
		{"ramps", has(program.Ramp), 62},
		{"products", has(program.Product), 57},
		{"raw values", count(in.Fenced.Used), 0},
		{"fences", count(in.Low.Used), 0},
		{"logs", count(in.Slope.Used), 59},
		{"varying fields", countOf(fields, varies), 9},
		{"varying shifts", count(varies(in.Shift)), 18},
		{"varying origins", count(varies(in.Origin) || in.Origin.Least != 0), 28},
		{"further readers of columns", count(varies(in.Column)) * (has(program.Equals) + has(program.Code) + count(in.Fenced.Used)), 7},
		{"large constants", countOf(fields, func(f Field) bool { return max(f.Least, -f.Least) > 255 }), 20},
		{"wide fields", wide, 0},
		{"reader of wide fields", min(wide, 1), 34},
	}
}

func mixerCode(m *program.Mixer) []Part {
	present := m != nil
	if !present {
		m = &program.Mixer{}
	}
	signs, _ := m.Signs.(switchnet.Signs)
	return []Part{
		{"mixer", count(present), 46},
		{"mixer's size", count(m.Width > 1, m.Width > 2), 61},
		{"mixer's padding", count(m.Inputs < m.Padded), 23},
		{"mixer's repeats", count(m.Padded < m.Width), 0},
		{"mixer's later layers", count(m.Layers > 1), 8},
		{"mixer's later blocks", count(m.Layers > 0 && m.Block < m.Width), 36},
		{"mixer's layers", count(m.Layers > 0), 64},
		{"mixer's blocks", count(m.Layers > 0 && m.Block > 1), 44},
		{"signs", count(present && signs.Rule != switchnet.None), 16},
		{"random signs", count(signs.Rule == switchnet.Random), 27},
	}
}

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
	any := func(holds func(*program.Bank) bool) int { return count(slices.ContainsFunc(banks, holds)) }
	// A row's loop is unrolled over the fewest levels that fill whole bytes.
	levels, rowBytes := map[program.BankKind]int{}, 0
	for _, row := range st.Rows {
		unrolled := 8 >> bits.TrailingZeros(uint(row.Bits))
		levels[row.Kind], rowBytes = levels[row.Kind]+unrolled, rowBytes+unrolled*row.Bits/8
	}
	pools := countOf(st.Kinds, program.BankKind.Pools)
	return []Part{
		{"banks", count(len(banks) > 0), 162},
		{"several banks", count(len(banks) > 1), 156},
		{"banks over scaled pixels", count(len(banks) > 0 && q.Inputs.Origin.Used), 59},
		{"gathering", count(st.Gathered > 0), 117},
		{"large frames", count(st.Cells > 500, st.Sums+st.Gathered > 90, st.PlaceBytes() > 1), 0},
		{"kinds", len(st.Kinds), 40},
		{"pools", pools, 0},
		{"narrowing of pools", min(pools, 1), 76},
		{"rows", len(st.Rows), 6},
		{"levels of full rows", levels[program.Full], 13},
		{"levels of depthwise rows", levels[program.Depthwise], 15},
		{"bytes of rows", rowBytes, 18},
		{"tall windows", any(func(b *program.Bank) bool { return b.Rows.Window > 1 }), 33},
		{"wide windows", any(func(b *program.Bank) bool { return b.Columns.Window > 1 }), 10},
		{"padding above", any(func(b *program.Bank) bool { return b.Rows.Padding > 0 }), 24},
		{"padding beside", any(func(b *program.Bank) bool { return b.Columns.Padding > 0 }), 22},
		{"dilation across", any(func(b *program.Bank) bool { return b.Columns.Dilation > 1 }), 0},
		{"channels read", any(func(b *program.Bank) bool { return b.In.Channels > 1 }), 40},
		{"channels made", any(func(b *program.Bank) bool { return b.Out.Channels > 1 }), 48},
		{"rows made", any(func(b *program.Bank) bool { return b.Out.Height > 1 }), 18},
		{"columns made", any(func(b *program.Bank) bool { return b.Out.Width > 1 }), 0},
		{"varying windows", varying("WINDOW_DOWN", "WINDOW_ACROSS"), 33},
		{"varying strides", varying("STRIDE_DOWN", "STRIDE_ACROSS"), 8},
		{"varying dilations", varying("DILATION_DOWN", "DILATION_ACROSS"), 40},
		{"varying paddings", varying("PADDING_DOWN", "PADDING_ACROSS"), 0},
		{"varying places", varying("PLACES_DOWN", "PLACES_ACROSS"), 9},
		{"varying channels", varying("CHANNELS"), 37},
		{"varying rings", varying("RING", "CELLS"), 38},
		{"varying bits", varying("BITS"), 18},
		{"fields over two bytes", countOf(st.Fields, func(f BankField) bool { return f.At%8+f.Bits() > 8 }), 23},
	}
}
