package program

import "math"

// BankKind says what a bank makes of its window.
type BankKind string

// The kinds of bank. All but Full keep each channel apart from the others.
const (
	Full      BankKind = "full"
	Depthwise BankKind = "depthwise"
	MeanPool  BankKind = "mean"
	MaxPool   BankKind = "max"
	// MeanMax ends a stack. Its window covers the whole grid, and it gives a row of means above a row of maxima.
	MeanMax BankKind = "mean_max"
)

// Pools reports whether the kind has no weights.
func (k BankKind) Pools() bool { return k == MeanPool || k == MaxPool || k == MeanMax }

// Rows is how many rows of cells each place of the window gives.
func (k BankKind) Rows() int {
	if k == MeanMax {
		return 2
	}
	return 1
}

// Slide is how a window moves along one axis. The padding is zeros, at both ends.
type Slide struct {
	Window   int `json:"window"`
	Stride   int `json:"stride"`
	Dilation int `json:"dilation"`
	Padding  int `json:"padding,omitempty"`
}

// Span is the length that the window covers.
func (s Slide) Span() int { return (s.Window-1)*s.Dilation + 1 }

// Places is how often the window fits along a side.
func (s Slide) Places(side int) int { return max(side+2*s.Padding-s.Span()+s.Stride, 0) / s.Stride }

// Covers reports whether the window is just a whole side.
func (s Slide) Covers(side int) bool { return s.Window == side && s.Span() == side && s.Padding == 0 }

// Under is the position under a tap when the window is at a place. It may lie in the padding.
func (s Slide) Under(place, tap int) int { return place*s.Stride + tap*s.Dilation - s.Padding }

// inside counts the taps, over all places, that do not lie in the padding.
func (s Slide) inside(side int) int {
	count := 0
	for place := range s.Places(side) {
		for tap := range s.Window {
			if under := s.Under(place, tap); under >= 0 && under < side {
				count++
			}
		}
	}
	return count
}

const (
	// A bank's cell is a byte, in steps of 2^-CellPoint.
	CellPoint, MostCell = 5, 255
	// MostBankSum leaves room in 32 bits for a sum times a multiplier of one byte.
	MostBankSum = 1 << 23
	// MostBankShift keeps a cell and its fraction within the 24 bits of a float32.
	MostBankShift, MostOffsetShift = 16, 3
)

// Bank slides kernels, or a pool, over the image or over the bank before it.
// Each cell is
//
//	clamp(round(sum·Multiplier / 2^Shift) + Offset·2^OffsetShift, 0, 255)
//
// where the sum is over the window, of levels times what lies under them. That
// is a cell's byte or a feature's, or an input in steps of 2^-ValuePoint. A pool adds the cells
// up or takes the greatest. MeanMax multiplies its greatest by the taps, to share the multiplier of its means.
type Bank struct {
	Kind          BankKind
	Rows, Columns Slide
	Bits          int
	// Norms has an entry for each channel, unless the bank pools.
	Norms []Norm

	// Below is nil for the bank that reads the image.
	Below   *Bank
	In, Out Shape
	// OverFeatures says that the image is a front end's.
	OverFeatures bool
	// First is the value of the first cell.
	First int32
	// Kept says that the graph reads some of the cells.
	Kept bool
	// Weights holds one kernel after another, each row by row, with the channels
	// of a position side by side. Scales and Biases have one for each channel.
	Weights, Scales, Biases Trained

	// These are set once the program is fixed. A pool's offsets are zero, and its multipliers equal.
	Multipliers, Offsets []int32
	Shift, OffsetShift   int
}

// Norm is what training knows of a channel: its sums have that Mean and Spread,
// and its weights are rounded to multiples of Step. The channel's cells stand for
// Scale·(sum − Mean)/Spread + Bias.
type Norm struct{ Mean, Spread, Step float32 }

// Taps is the number of positions in the window.
func (b *Bank) Taps() int { return b.Rows.Window * b.Columns.Window }

// Depth is the number of channels that one kernel reads.
func (b *Bank) Depth() int {
	if b.Kind == Full {
		return b.In.Channels
	}
	return 1
}

// Kernel returns the weights of a channel.
func (b *Bank) Kernel(channel int) []Weight {
	return b.Weights.Run[channel*b.Taps()*b.Depth():][:b.Taps()*b.Depth()]
}

// InPoint is the binary places of what the bank reads.
func (b *Bank) InPoint() int {
	if b.Below == nil && !b.OverFeatures {
		return ValuePoint
	}
	return CellPoint
}

// Positions is how many places the window has.
func (b *Bank) Positions() int { return b.Out.Height / b.Kind.Rows() * b.Out.Width }

// Window calls visit for each tap of a position that does not lie in the
// padding, with the position under it. Positions are counted row by row.
func (b *Bank) Window(position int, visit func(tap, under int)) {
	for r := range b.Rows.Window {
		row := b.Rows.Under(position/b.Out.Width, r)
		for c := range b.Columns.Window {
			if column := b.Columns.Under(position%b.Out.Width, c); b.In.Contains(row, column) {
				visit(r*b.Columns.Window+c, row*b.In.Width+column)
			}
		}
	}
}

func (b *Bank) place(p *Program) {
	b.In = p.Shape
	if len(p.Banks) > 0 {
		b.Below = p.Banks[len(p.Banks)-1]
		b.In = b.Below.Out
	}
	b.Out = Shape{b.Rows.Places(b.In.Height) * b.Kind.Rows(), b.Columns.Places(b.In.Width), b.In.Channels}
	if b.Kind == Full {
		b.Out.Channels = len(b.Norms)
	}
	p.Banks, b.First = append(p.Banks, b), p.takeValues(b.Out.Len())
	b.Weights = p.takeWeights(len(b.Norms) * b.Taps() * b.Depth())
	b.Scales, b.Biases = p.takeWeights(len(b.Norms)), p.takeBiases(len(b.Norms))
}

func (b *Bank) mark(read []bool) {
	for _, wanted := range read[b.First:][:b.Out.Len()] {
		b.Kept = b.Kept || wanted
	}
}

// Connections counts the taps that do not fall on padding.
func (b *Bank) Connections() int {
	return b.Rows.inside(b.In.Height) * b.Columns.inside(b.In.Width) * b.Depth() * b.Out.Channels * b.Kind.Rows()
}

// FitStep doubles a step until no sum of a kernel that is rounded to it can pass MostBankSum.
func (b *Bank) FitStep(kernel []Weight, step float32) float32 {
	reach := int64(MostInput)
	if b.Below != nil {
		reach = MostCell
	}
	for ; ; step *= 2 {
		var total int64
		for _, weight := range kernel {
			total += abs(int64(level(weight.Value, step, b.Bits)))
		}
		if total*reach <= MostBankSum {
			return step
		}
	}
}

// fix folds each channel's norm, scale and bias into a multiplier and an offset.
func (b *Bank) fix() {
	gains, greatest := make([]float64, b.Out.Channels), 0.0
	for c := range gains {
		switch b.Kind {
		case MaxPool:
			gains[c] = 1
		case MeanPool, MeanMax:
			gains[c] = 1 / float64(b.Taps())
		default:
			norm, kernel := &b.Norms[c], b.Kernel(c)
			norm.Step = b.FitStep(kernel, norm.Step)
			for k := range kernel {
				kernel[k].Level = level(kernel[k].Value, norm.Step, b.Bits)
			}
			gains[c] = math.Ldexp(max(float64(b.Scales.Run[c].Value), 0)*float64(norm.Step)/float64(norm.Spread), CellPoint-b.InPoint())
		}
		greatest = max(greatest, gains[c])
	}
	b.Shift = min(max(pointFor(greatest, 9), 0), MostBankShift)
	offsets, farthest := make([]float64, len(gains)), 0.0
	for c, gain := range gains {
		b.Multipliers = append(b.Multipliers, int32(min(math.Round(math.Ldexp(gain, b.Shift)), math.MaxUint8)))
		if !b.Kind.Pools() {
			// With the multiplier as rounded, so that the mean stays where it was.
			mean := float64(b.Multipliers[c]) * float64(b.Norms[c].Mean) / float64(b.Norms[c].Step)
			offsets[c] = math.Ldexp(float64(b.Biases.Run[c].Value), CellPoint) - math.Ldexp(mean, b.InPoint()-b.Shift)
			farthest = max(farthest, math.Abs(offsets[c]))
		}
	}
	b.OffsetShift = min(max(-pointFor(farthest, 8), 0), MostOffsetShift)
	for _, offset := range offsets {
		b.Offsets = append(b.Offsets, int32(clamp(int64(toInt32(math.Ldexp(offset, -b.OffsetShift))), 8)))
	}
}

func (b *Bank) run(m *machine) {
	in, out := m.values[:b.In.Len()], m.values[b.First:][:b.Out.Len()]
	if b.Below != nil {
		in = m.values[b.Below.First:][:b.In.Len()]
	}
	depth, fanIn := b.Depth(), b.Taps()*b.Depth()
	for position := range b.Out.Height * b.Out.Width {
		sums := out[position*b.Out.Channels:][:b.Out.Channels]
		b.Window(position%b.Positions(), func(tap, under int) {
			for i, value := range in[under*b.In.Channels:][:b.In.Channels] {
				switch x := value >> (ValuePoint - b.InPoint()); {
				case x == 0:
				case b.Kind == Full:
					for c := range sums {
						sums[c] += int64(b.Weights.Run[c*fanIn+tap*depth+i].Level) * x
					}
				case b.Kind == Depthwise:
					sums[i] += int64(b.Weights.Run[i*fanIn+tap].Level) * x
				case b.Kind == MaxPool:
					sums[i] = max(sums[i], x)
				case position >= b.Positions():
					sums[i] = max(sums[i], x*int64(fanIn))
				default:
					sums[i] += x
				}
			}
		})
		for c, sum := range sums {
			cell := roundShift(sum*int64(b.Multipliers[c]), b.Shift) + int64(b.Offsets[c])<<b.OffsetShift
			sums[c] = min(max(cell, 0), MostCell) << (ValuePoint - CellPoint)
		}
	}
}
