package pack

import (
	"encoding/binary"
	"math"
	"slices"

	"github.com/coppice/coppice/network/internal/program"
	"github.com/coppice/coppice/network/switchnet"
)

// Fixed is the table of a float network in fixed point.
type Fixed struct {
	*Packed
	Program *program.Program
	Table   []byte
}

// PackFixed packs the fixed program of a trimmed float network.
func PackFixed(p *program.Program) *Fixed {
	f := &Fixed{Packed: Pack(p), Program: p}
	f.Table = slices.Clone(f.Fields)
	for _, number := range f.Numbers {
		f.Table = append(f.Table, binary.LittleEndian.AppendUint32(nil, uint32(p.Format.Level(number)))[:p.Format.WeightBits/8]...)
	}
	f.appendWords(p.Output.Rescaling)
	if p.Input.Image && !p.Input.BytePixels() {
		f.appendWords(p.Input.Rescalings[0])
	}
	for _, input := range f.Plain {
		e := &p.Input.Encodings[input]
		if e.Fence != (program.Range{}) {
			f.appendWords(p.Input.Fence(e))
		}
		if e.Form == program.Scaled {
			f.appendWords(p.Input.Rescalings[input])
		}
	}
	return f
}

func (f *Fixed) appendWords(words any) {
	f.Table, _ = binary.Append(f.Table, binary.LittleEndian, words) // fails only for types of no fixed size
}

// CountBits is the width of the integers that describe a group at run time.
func (p *Packed) CountBits(lowered *program.Program) int {
	largest := max(lowered.Inputs, p.KeptCells)
	for _, g := range lowered.Groups {
		largest = max(largest, len(g.Taps), g.Stride, g.Grid.Len())
	}
	if largest > math.MaxUint16 {
		return 32
	}
	return 16
}

// state is the bytes of the C's struct of that name, but for padding.
func (f *Fixed) state() int {
	p := f.Program
	values := f.KeptCells + p.Graph.Hidden()
	if !p.Input.Image || p.Mixer != nil {
		values += f.Features
	}
	group := (8 + (9*f.CountBits(p)+p.Format.WeightBits)/8 + 3) &^ 3
	return (values*p.Format.ValueBits+2*f.Magnitudes*p.Format.WeightBits+f.KeptCells)/8 + (len(p.Groups)+min(len(p.Groups), 1))*group
}

// RAM is the deepest stack. A cell is computed when it is read, so each group in a chain has a frame.
func (f *Fixed) RAM() Need {
	p := f.Program
	depths, block := make([]int, len(p.Groups)+1), 0
	for _, g := range p.Groups {
		for _, tap := range g.Taps {
			depths[g.Number] = max(depths[g.Number], depths[tap.Owner]+1)
		}
	}
	if p.Mixer != nil && p.Mixer.Layers > 0 {
		block = p.Mixer.Block
	}
	return Need{f.state() + 8*block, []Part{
		{"fixed frames", 1, 165},
		{"fixed frames of groups", slices.Max(depths), 78},
		{"fixed frames of connections", count(f.Bits.Untied+f.Bits.Tied > 0), 28},
		{"fixed frames under groups", count(len(p.Groups) > 0), 32},
		{"fixed frames of scaled pixels", count(p.Input.Image && !p.Input.BytePixels()), 23},
		{"fixed frames of a mixer", count(p.Mixer != nil), 21},
		{"fixed frames of a table", count(len(f.Plain) > 0), 19},
	}}.underStream(p)
}

// Flash is the table, the code that reads it and the compiler's helpers.
func (f *Fixed) Flash() Need {
	p, b := f.Program, f.Bits
	derives := func(forms ...program.Form) int {
		return count(slices.ContainsFunc(f.Derived, func(e program.Encoding) bool { return slices.Contains(forms, e.Form) }))
	}
	var mixer program.Mixer
	if p.Mixer != nil {
		mixer = *p.Mixer
	}
	signs, _ := mixer.Signs.(switchnet.Signs)
	grouped, layered := len(p.Groups) > 0, mixer.Layers > 0
	return Need{len(f.Table), []Part{
		{"fixed graph", 1, 619},
		{"fixed long table", count(len(f.Table) > 600), 40},
		{"fixed hidden units", count(p.Graph.Hidden() > 0), 32},
		{"fixed several outputs", count(p.Graph.Outputs > 1), 44},
		{"fixed large state", count(f.state() > 100, f.state() > 250, f.state() > 1000), 5},
		{"fixed activations", count(b.Activation > 0), 1},
		{"fixed relu", count(f.uses(program.ReLU)), 1},
		{"fixed leaky relu", count(f.uses(program.LeakyReLU)), 16},
		{"fixed tanh", count(f.uses(program.Tanh)), 33},
		{"fixed sigmoid", count(f.uses(program.Sigmoid)), 59},
		{"fixed table of tanh", count(f.uses(program.Tanh, program.Sigmoid)), 234},
		{"fixed tied connections", count(b.Tied > 0), 199},
		{"fixed ties", count(f.Magnitudes > 0), 27},
		{"fixed byte pixels", count(p.Input.BytePixels() && f.Features > 0), 76},
		{"fixed scaled pixels", count(p.Input.Image && !p.Input.BytePixels() && f.Features > 0), 77},
		{"fixed plain inputs", count(len(f.Plain) > 0), 139},
		{"fixed forms", count(b.Form > 0), 20},
		{"fixed fences", b.Fenced, 64},
		{"fixed logs", b.Logged, 227},
		{"fixed derived inputs", count(len(f.Derived) > 0), 52},
		{"fixed ramps", derives(program.Ramp), 115},
		{"fixed products", derives(program.Product), 63},
		{"fixed codes", derives(program.Code), 140},
		{"fixed mixer's size", count(mixer.Width > 1, mixer.Width > 2), 164},
		{"fixed odd stages", count(p.Mixer != nil && mixer.Stages()%2 == 1), 12},
		{"fixed signs", count(p.Mixer != nil && signs.Rule != switchnet.None), 15},
		{"fixed random signs", count(signs.Rule == switchnet.Random), 9},
		{"fixed layers", count(layered), 103},
		{"fixed blocks", count(layered && mixer.Block > 1), 95},
		{"fixed skipping", count(layered && f.UntiedCode >= 0 && b.Code > 0), 7},
		{"fixed untied weights", count((layered || grouped) && f.UntiedCode >= 0), 15},
		{"fixed coded weights", count((layered || grouped) && b.Code > 0), 29},
		{"fixed groups", count(grouped), 1508},
		{"fixed several groups", count(len(p.Groups) > 1), 32},
		{"fixed kept cells", count(f.KeptCells > 0), 147},
	}}.withSignal(p)
}

func (f *Fixed) uses(activations ...program.Activation) bool {
	return slices.ContainsFunc(f.Program.Groups, func(g *program.Group) bool { return slices.Contains(activations, g.Activation) }) ||
		slices.ContainsFunc(f.Program.Graph.Units, func(unit program.Sum) bool { return slices.Contains(activations, unit.Activation) })
}
