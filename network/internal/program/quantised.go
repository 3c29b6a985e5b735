package program

import "math"

// A quantised program has weights of 2 to 8 bits, and one arithmetic: that of
// its integer C. No sum in it passes 24 bits. So a chip needs no more than 32 for
// anything, and the engine's float32 kernels repeat it bit for bit.
const (
	LeastBits, MostBits = 2, 8
	// An input, a mixer's element or a unit is an integer in steps of 2^-ValuePoint.
	ValuePoint = 8
	// These bound the magnitudes of those integers.
	MostInput, MostValue, MostOutput = InputBound << ValuePoint, 1<<13 - 1, 1<<15 - 1
	// mostSum leaves room to add half a step before a shift.
	mostSum = 1<<24 - 1<<12
	// Shifts is how many a unit or a mixer can choose from, starting at LeastShift.
	Shifts = 8
	// A unit's bias is in halves of its weights' step, with this many bits more than they have.
	ExtraBiasBits = 4
)

var quantisedFormat = Format{ValueBits: 14, ValuePoint: ValuePoint, BiasPoint: ValuePoint - 1}

// LeastShift is the one under which weights of some bits reach 8, or as far as whole numbers do.
func LeastShift(bits int) int { return max(bits-4, 0) }

// Quantised reports whether the program has no arithmetic but its integers'.
func (p *Program) Quantised() bool { return p.Graph.Bits > 0 }

// level rounds as kernel.Round does, to a signed integer of some bits.
func level(value, step float32, bits int) int32 {
	most := float64(int32(1) << (bits - 1))
	return int32(min(max(math.Floor(float64(value/step+0.5)), -most), most-1))
}

// StepOf is the step of weights under a shift.
func StepOf(shift int) float32 { return 1 / float32(int32(1)<<shift) }

func abs(x int64) int64 { return max(x, -x) }

// Quantise rounds the numbers of a quantised program, which fixes it.
func (p *Program) Quantise() *Program {
	p.Format = quantisedFormat
	if p.Mixer != nil {
		p.Mixer.quantise()
	}
	for _, bank := range p.Banks {
		bank.fix()
	}
	for i := range p.Graph.Units {
		p.quantiseUnit(&p.Graph.Units[i])
	}
	if p.Input != nil {
		p.Input.Quantise()
		p.Output.fix(p.Format)
	}
	return p
}

// FitShift returns the nearest shift to a unit's own under which its bias fits
// its field and its sum cannot overflow. If none does, its weights must lose bits.
func (p *Program) FitShift(unit *Sum) (shift, bits int) {
	bits = p.Graph.Bits
	least := LeastShift(bits)
	shift = min(max(unit.Shift, least), least+Shifts-1)
	for shift > least && math.Abs(float64(unit.Bias.Run[0].Value/StepOf(shift+1))) >= float64(int(1)<<(bits+ExtraBiasBits-1)) {
		shift--
	}
	for {
		total := int64(1) << (p.Graph.Bits + ExtraBiasBits - 1 + ValuePoint - 1)
		for k, value := range unit.Reads {
			reach := int64(MostValue)
			if p.Mixer == nil && value < p.Graph.Units[0].Value {
				reach = MostInput
			}
			total += reach * abs(int64(levelOrZero(unit.Weights.Run[k].Value, shift, bits)))
		}
		switch {
		case total <= mostSum:
			return shift, bits
		case shift > least:
			shift--
		default:
			bits--
		}
	}
}

func levelOrZero(value float32, shift, bits int) int32 {
	if bits == 0 {
		return 0
	}
	return level(value, StepOf(shift), bits)
}

func (p *Program) quantiseUnit(unit *Sum) {
	shift, bits := p.FitShift(unit)
	unit.Shift = shift
	for k := range unit.Weights.Run {
		unit.Weights.Run[k].Level = levelOrZero(unit.Weights.Run[k].Value, shift, bits)
	}
	unit.Bias.Run[0].Level = level(unit.Bias.Run[0].Value, StepOf(shift+1), p.Graph.Bits+ExtraBiasBits)
}

// BestShift returns the shift that rounds some weights with the least squared
// error. That is the finest which clamps none, or one just finer.
func BestShift(weights []Weight, bits int) int {
	var largest float32
	for _, weight := range weights {
		largest = max(largest, weight.Value, -weight.Value)
	}
	least := LeastShift(bits)
	first := min(max(pointFor(float64(largest), bits), least), least+Shifts-1)
	best, bestError := first, float32(math.MaxFloat32)
	for shift := first; shift < min(first+3, least+Shifts); shift++ {
		var total float32
		step := StepOf(shift)
		for _, weight := range weights {
			miss := weight.Value - float32(float32(level(weight.Value, step, bits))*step)
			total += float32(miss * miss)
		}
		if total >= bestError {
			break
		}
		best, bestError = shift, total
	}
	return best
}
