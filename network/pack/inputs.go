package pack

import (
	"math"
	"math/bits"

	"github.com/coppice/coppice/network"
)

// The values of an input's form field. A category adds its index to FormEquals.
const (
	FormScaled = iota
	FormMissing
	FormEquals
)

// The values of a derived input's kind field.
const (
	kindRamp = iota
	kindProduct
	kindEquals
	kindCode
)

var derivedKinds = map[network.Form]int{network.Ramp: kindRamp, network.Product: kindProduct, network.Equals: kindEquals, network.Code: kindCode}

// The widths of the fields that hold an encoding's numbers. A number that may be
// negative has half its field's range added.
const centreBits, slopeBits, knotBits, steepnessBits, codeBits = 13, 11, 11, 4, 6

// planColumns gives an address to each input that is read, or that one which is read is computed from.
func (p *plan) planColumns() {
	read := make([]bool, max(p.net.FeatureCount(), p.net.Inputs))
	for unit := range p.net.Units() {
		for i := range unit.Connections {
			if c := &unit.Connections[i]; c.Owner == network.Features {
				read[c.Index] = true
			}
		}
	}
	encodings := p.schema.Encodings()
	encodings.MarkSources(read)
	p.inputAddresses = make([]int32, p.net.Inputs)
	for input, encoding := range encodings {
		if !read[input] && p.net.Mixer == nil {
			continue
		}
		p.inputAddresses[input] = int32(p.Features)
		p.Features++
		if input < len(encodings)-len(p.schema.Derived) {
			p.planPlain(encoding)
		} else {
			p.planDerived(encoding)
		}
	}
	p.featureAddresses = p.inputAddresses
}

func (p *plan) planPlain(e network.Encoding) {
	p.Encodings = append(p.Encodings, e)
	widen(&p.Bits.Column, e.Column)
	widen(&p.Bits.Form, formField(e))
	if e.Fence != (network.Range{}) {
		p.Bits.Fenced = 1
	}
	if e.Log != (network.Log{}) {
		p.Bits.Logged = 1
	}
}

func (p *plan) planDerived(e network.Encoding) {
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

func formField(e network.Encoding) int {
	switch e.Form {
	case network.Missing:
		return FormMissing
	case network.Equals:
		return FormEquals + int(e.Mean)
	default:
		return FormScaled
	}
}

// zigzag numbers 0, -1, 1, -2 and so on from 0.
func zigzag(whole float32) int { return int(whole)<<1 ^ int(whole)>>(bits.UintSize-1) }

func (e *encoder) inputs() {
	if e.schema.IsImage() {
		e.scaling(e.schema.PixelScale)
	}
	for i := range e.Encodings {
		e.plain(&e.Encodings[i])
	}
	for i := range e.Derived {
		e.derived(&e.Derived[i])
	}
}

func (e *encoder) plain(input *network.Encoding) {
	e.field(input.Column, e.Bits.Column)
	e.field(formField(*input), e.Bits.Form)
	if e.option(input.Fence != network.Range{}, e.Bits.Fenced) {
		e.scaling(input.Fence.Low, input.Fence.High)
	}
	if input.Form != network.Scaled {
		return
	}
	e.scaling(input.Mean, input.Scale)
	if e.option(input.Log != network.Log{}, e.Bits.Logged) {
		e.signed(int(input.Log.Centre*network.KnotSteps), centreBits)
		e.field(int(input.Log.Slope*network.KnotSteps), slopeBits)
	}
}

func (e *encoder) derived(input *network.Encoding) {
	e.field(derivedKinds[input.Form], e.Bits.Kind)
	for _, source := range input.Sources {
		e.field(int(e.inputAddresses[source]), e.Bits.Source)
	}
	if input.Sources == nil {
		e.field(input.Column, e.Bits.Column)
		e.field(zigzag(input.Mean), e.Bits.Value)
	}
	switch input.Form {
	case network.Ramp:
		e.signed(int(input.Mean*network.KnotSteps), knotBits)
		e.field(math.Ilogb(float64(input.Scale))-network.LeastSteepness, steepnessBits)
	case network.Code:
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
