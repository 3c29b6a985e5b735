package pack

import "github.com/coppice/coppice/network/internal/program"

// encoder emits the fields and numbers of a program in the order of computing.
// Without a destination it only counts them.
type encoder struct {
	*plan
	into                    *Packed
	bits, numbers, scalings int
	// kept marks the groups whose cells a reader should remember.
	kept map[*program.Group]bool
	// links is room for sorting a unit's tied connections.
	links []uint64
}

func (e *encoder) encode() {
	e.scaling(e.program.Output.Factor)
	if e.program.Output.Regression {
		e.scaling(e.program.Output.Offset)
	}
	for _, magnitude := range e.magnitudes {
		e.number(magnitude)
	}
	for _, op := range e.program.Ops {
		switch op := op.(type) {
		case *program.Input:
			e.input(op)
		case *program.Mixer:
			e.weights(op.Weights.Run)
		case *program.Group:
			e.group(op)
		case *program.Graph:
			for i := range op.Units {
				e.unit(&op.Units[i])
			}
		}
	}
}

// weights emits weights of a mixer or of taps.
func (e *encoder) weights(weights []program.Weight) {
	for _, w := range weights {
		switch {
		case w.Value == 0:
			e.field(e.OffCode, e.Bits.Code)
		case isTied(w):
			e.field(e.tiedCode(w), e.Bits.Code)
		default:
			e.field(e.UntiedCode, e.Bits.Code)
			e.number(w.Value)
		}
	}
}

func (e *encoder) field(value, width int) {
	for bit := 0; e.into != nil && bit < width; bit++ {
		at := e.bits + bit
		if at%8 == 0 {
			e.into.Fields = append(e.into.Fields, 0)
		}
		e.into.Fields[at/8] |= byte(value>>bit&1) << (at % 8)
	}
	e.bits += width
}

func (e *encoder) flag(set bool) {
	if set {
		e.field(1, 1)
	} else {
		e.field(0, 1)
	}
}

func (e *encoder) number(value float32) {
	e.numbers++
	if e.into != nil {
		e.into.Numbers = append(e.into.Numbers, value)
	}
}

func (e *encoder) scaling(values ...float32) {
	e.scalings += len(values)
	if e.into != nil {
		e.into.Scaling = append(e.into.Scaling, values...)
	}
}
