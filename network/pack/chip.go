package pack

import (
	"slices"

	"github.com/coppice/coppice/network/internal/program"
	"github.com/coppice/coppice/network/switchnet"
)

// Part is something that the integer C has Count of, with the Bytes that each
// takes on a Cortex-M0 at -Os. Those are fitted, as the package's documentation describes.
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
	return Need{q.Bytes, slices.Concat(q.unitCode(), q.inputCode(), mixerCode(q.Program.Mixer), q.bankCode())}.withSignal(q.Program)
}

// RAM is the deepest stack. The banks and the graph take turns, and share only the cells.
func (q *Quantised) RAM() Need {
	p, st := q.Program, &q.Stack
	values := 2 * (q.Graph.Features + p.Graph.Hidden())
	if p.Mixer != nil {
		values = 2*values + 4*p.Mixer.Block*min(p.Mixer.Layers, 1)
	}
	graph := Need{st.Cells + values, []Part{
		{"graph's frames", 1, 68},
		{"frames of runs", min(len(q.Graph.Regions()), 1), 24},
		{"frames of several units", count(len(p.Graph.Units) > 1), 16},
		{"scaling's frames", count(q.Inputs.Origin.Used && p.Mixer == nil), 18},
		{"frames of a wide mixer", count(p.Mixer != nil && p.Mixer.Width > 2), 28},
		{"frames of a mixer's layers", count(p.Mixer != nil && p.Mixer.Layers > 0), 20},
		{"frames that read fields", count(q.readsFields() && p.Mixer == nil), 56},
		{"frames that read wide fields", count(slices.ContainsFunc(q.Fields(), Field.Wide)), 20},
		{"mixer's frames", count(p.Mixer != nil), 44},
	}}
	banks := Need{st.Cells + 4*(st.Sums+st.Gathered+st.Spare) + 3*st.PlaceBytes()*len(p.Banks), []Part{
		{"bank's frames", 1, 151},
		{"stack's frames", count(len(p.Banks) > 1), 65},
		{"frames for varying fields", countOf(st.Fields, func(f BankField) bool { return f.Bits() > 0 }), 3},
	}}
	if len(p.Banks) > 0 && banks.Bytes() > graph.Bytes() {
		return banks.underStream(p)
	}
	return graph.underStream(p)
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
		{"graph", 1, 102},
		{"hidden units", count(p.Graph.Hidden() > 0), 53},
		{"several units", count(len(p.Graph.Units) > 1), 71},
		{"one unit that needs a cursor", count(len(p.Graph.Units) == 1 && (q.readsFields() || slices.ContainsFunc(regions, loops))), 43},
		{"reader of fields", count(q.readsFields()), 53},
		{"runs after a reader", len(regions) * count(q.readsFields() || len(p.Graph.Units) > 1), 40},
		{"copied features", count(q.Inputs.Count > 0 || p.Mixer != nil), 14},
		{"many values", count(q.Graph.Features+len(p.Graph.Units) > 100, q.Graph.Features+len(p.Graph.Units) > 250), 34},
		{"runs", len(regions), 1},
		{"runs that loop", countOf(regions, loops), 29},
		{"runs of varying count", countOf(regions, func(r *Region) bool { return r.Count.Bits() > 0 }), 18},
		{"runs that may be empty", countOf(regions, func(r *Region) bool { return r.Count.Least == 0 }), 4},
		{"runs with gaps", countOf(regions, func(r *Region) bool { return r.GapBits > 0 }), 5},
		{"runs with starts", countOf(regions, func(r *Region) bool { return r.Start().Bits() > 0 }), 29},
		{"runs of scaled pixels", count(q.Graph.Pixels.Used && q.Inputs.Origin.Used), 43},
	}
}

func (q *Quantised) inputCode() []Part {
	in, fields := &q.Inputs, q.Inputs.fields()
	has := func(form program.Form) int { return count(slices.Contains(in.Forms, form)) }
	wide := countOf(q.Fields(), Field.Wide)
	return []Part{
		{"scaling", count(in.Origin.Used), 71},
		{"marks of missing cells", has(program.Missing), 27},
		{"matches", has(program.Equals), 8},
		{"codes", has(program.Code), 66},
		{"ramps", has(program.Ramp), 62},
		{"products", has(program.Product), 61},
		{"logs", count(in.Slope.Used), 70},
		{"varying fields", countOf(fields, varies), 15},
		{"varying shifts", count(varies(in.Shift)), 7},
		{"varying origins", count(varies(in.Origin) || in.Origin.Least != 0), 38},
		{"further readers of columns", count(varies(in.Column)) * (has(program.Equals) + has(program.Code) + count(in.Fenced.Used)), 10},
		{"large constants", countOf(fields, func(f Field) bool { return max(f.Least, -f.Least) > 255 }), 17},
		{"reader of wide fields", min(wide, 1), 32},
	}
}

func mixerCode(m *program.Mixer) []Part {
	present := m != nil
	if !present {
		m = &program.Mixer{}
	}
	signs, _ := m.Signs.(switchnet.Signs)
	return []Part{
		{"mixer", count(present), 41},
		{"mixer's size", count(m.Width > 1, m.Width > 2), 61},
		{"mixer's padding", count(m.Inputs < m.Padded), 20},
		{"mixer's later layers", count(m.Layers > 1), 23},
		{"mixer's later blocks", count(m.Layers > 0 && m.Block < m.Width), 35},
		{"mixer's layers", count(m.Layers > 0), 73},
		{"mixer's blocks", count(m.Layers > 0 && m.Block > 1), 52},
		{"signs", count(present && signs.Rule != switchnet.None), 21},
		{"random signs", count(signs.Rule == switchnet.Random), 26},
	}
}
