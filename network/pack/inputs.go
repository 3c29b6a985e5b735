package pack

import (
	"math"
	"math/bits"
	"slices"

	"github.com/coppice/coppice/network/internal/program"
)

// The values of an input's form field. A category adds its index to formEquals.
const (
	formScaled = iota
	formMissing
	formEquals
)

// The values of a derived input's kind field.
const (
	kindRamp = iota
	kindProduct
	kindEquals
	kindCode
)

var derivedKinds = map[program.Form]int{program.Ramp: kindRamp, program.Product: kindProduct, program.Equals: kindEquals, program.Code: kindCode}

// The widths of the fields that hold an encoding's numbers. A number that may be
// negative has half its field's range added.
const centreBits, slopeBits, knotBits, steepnessBits, codeBits = 13, 11, 11, 4, 6

// planInputs gives the features their addresses. Of a table's inputs it leaves
// out all that are not used. Of an image's it leaves out those before the first
// and after the last, which takes no table and often saves a bit in every address.
func (p *plan) planInputs() {
	in := p.program.Input
	p.inputAddresses = make([]int32, len(in.Used))
	for input, used := range in.Used {
		if !used || in.Image {
			continue
		}
		p.inputAddresses[input] = int32(p.Features)
		p.Features++
		if input < len(in.Used)-in.Derived {
			p.Plain = append(p.Plain, input)
			p.planPlain(in.Encodings[input])
		} else {
			p.planDerived(in.Encodings[input])
		}
	}
	switch {
	case p.program.Mixer != nil:
		p.Features = p.program.Features
	case in.Image:
		p.planPixels()
	default:
		copy(p.addresses, p.inputAddresses)
		return
	}
	for i := range p.Features {
		p.addresses[p.FirstPixel+i] = int32(i)
	}
}

// planPixels counts what any cell of a group could read, since a tap's place is that of the first.
func (p *plan) planPixels() {
	read := slices.Clone(p.program.Read[:p.program.Inputs])
	for _, group := range p.program.Groups {
		for _, tap := range group.Taps {
			if tap.Owner == 0 {
				read[tap.Value], read[group.Under(group.Grid.Len()-1, tap)] = true, true
			}
		}
	}
	if first := slices.Index(read, true); first >= 0 {
		slices.Reverse(read)
		p.FirstPixel, p.Features = first, len(read)-slices.Index(read, true)-first
	}
}

func (p *plan) planPlain(e program.Encoding) {
	widen(&p.Bits.Column, e.Column)
	widen(&p.Bits.Form, formField(e))
	if e.Fence != (program.Range{}) {
		p.Bits.Fenced = 1
	}
	if e.Log != (program.Log{}) {
		p.Bits.Logged = 1
	}
}

func (p *plan) planDerived(e program.Encoding) {
	p.Derived = append(p.Derived, e)
	widen(&p.Bits.Kind, derivedKinds[e.Form])
	for _, source := range e.Sources {
		widen(&p.Bits.Source, int(p.inputAddresses[source]))
	}
	if e.Sources == nil {
		widen(&p.Bits.Column, e.Column)
		widen(&p.Bits.Value, zigzag(e.Mean))
		widen(&p.Bits.Codes, len(e.Codes))
	}
}

func formField(e program.Encoding) int {
	switch e.Form {
	case program.Missing:
		return formMissing
	case program.Equals:
		return formEquals + int(e.Mean)
	default:
		return formScaled
	}
}

// zigzag numbers 0, -1, 1, -2 and so on from 0.
func zigzag(whole float32) int { return int(whole)<<1 ^ int(whole)>>(bits.UintSize-1) }

func (e *encoder) input(in *program.Input) {
	if in.Image {
		e.scaling(in.Encodings[0].Scale)
	}
	for _, input := range e.Plain {
		e.plain(&in.Encodings[input])
	}
	for i := range e.Derived {
		e.derived(&e.Derived[i])
	}
}

func (e *encoder) plain(input *program.Encoding) {
	e.field(input.Column, e.Bits.Column)
	e.field(formField(*input), e.Bits.Form)
	if e.option(input.Fence != program.Range{}, e.Bits.Fenced) {
		e.scaling(input.Fence.Low, input.Fence.High)
	}
	if input.Form != program.Scaled {
		return
	}
	e.scaling(input.Mean, input.Scale)
	if e.option(input.Log != program.Log{}, e.Bits.Logged) {
		e.signed(int(input.Log.Centre*program.KnotSteps), centreBits)
		e.field(int(input.Log.Slope*program.KnotSteps), slopeBits)
	}
}

func (e *encoder) derived(input *program.Encoding) {
	e.field(derivedKinds[input.Form], e.Bits.Kind)
	for _, source := range input.Sources {
		e.field(int(e.inputAddresses[source]), e.Bits.Source)
	}
	if input.Sources == nil {
		e.field(input.Column, e.Bits.Column)
		e.field(zigzag(input.Mean), e.Bits.Value)
	}
	switch input.Form {
	case program.Ramp:
		e.signed(int(input.Mean*program.KnotSteps), knotBits)
		e.field(math.Ilogb(float64(input.Scale))-program.LeastSteepness, steepnessBits)
	case program.Code:
		e.field(len(input.Codes), e.Bits.Codes)
		for _, code := range input.Codes {
			e.signed(int(code), codeBits)
		}
	}
}

// option emits a flag, unless no input of the network sets it, and returns it.
func (e *encoder) option(set bool, width int) bool {
	if width > 0 {
		e.flag(set)
	}
	return set
}

func (e *encoder) signed(value, width int) { e.field(value+1<<(width-1), width) }
