package pack

import (
	"encoding/binary"
	"math"

	"github.com/coppice/coppice/network/internal/program"
)

// SignalTable is the part of the table that a front end needs, or nil if there is none. It holds
// each channel's origin, multiplier and shift, then the widths of the bands, and then the sines.
func SignalTable(s *program.Signal) (table []byte) {
	if s == nil {
		return nil
	}
	for _, scale := range s.Scales {
		table = append(binary.LittleEndian.AppendUint32(table, uint32(scale.Origin)), scale.Multiplier, scale.Shift)
	}
	for _, width := range s.Bands {
		table = append(table, uint8(width))
	}
	return append(table, s.Sines()...)
}

// KeptBytes is the width of what a stream remembers of each feature. Scaling needs statistics as they were.
func KeptBytes(s *program.Signal) int { return 1 + oneIf(s.Scaled && s.Signed() > 0) }

// CounterBytes is the width of a stream's counters.
func CounterBytes(s *program.Signal) int {
	return 2 << oneIf(max(s.Steps*s.Channels, (s.Steps/s.Stride+1)*s.Out().Channels) > math.MaxInt16)
}

// withSignal adds a front end's code, if there is one, to that of the network behind it.
func (n Need) withSignal(p *program.Program) Need {
	s := p.Signal
	if s == nil {
		return n
	}
	bands, levels := s.Spectrum != "", s.Spectrum != "" || s.Has(program.Spread)
	return Need{n.Bytes() + len(SignalTable(s)), []Part{
		{"stream", 1, 326},
		{"stream before float weights", count(!p.Quantised()), 11},
		{"several channels", count(s.Channels > 1), 72},
		{"long frames", count(s.Frame > 1), 4},
		{"overlapping frames", count(s.Frame > s.Stride), 54},
		{"means", count(s.Has(program.Mean) || s.Has(program.Spread)), 32},
		{"differences", count(s.Has(program.Difference)), 110},
		{"extremes", count(s.Has(program.Least), s.Has(program.Greatest)), 32},
		{"spreads", count(s.Has(program.Spread)), 8},
		{"signed features", count(s.Signed() > 0), 32},
		{"bands", count(bands), 352},
		{"sines", count(s.Spectrum == program.Fourier), 189},
		{"scaled statistics", count(s.Scaled && s.Signed() > 0), 172},
		{"scaled levels", count(s.Scaled && levels), 83},
	}}
}

// underStream adds a stream to the RAM of the network behind it. A transform and the network take turns.
func (n Need) underStream(p *program.Program) Need {
	s := p.Signal
	if s == nil {
		return n
	}
	// A compiler may or may not merge the frames of a stream, and RAM must never be understated.
	const transformFrames, unforeseen = 90, 24
	deepest := n.Bytes() + oneIf(s.Scaled)*s.Out().Len()
	transforms := s.Spectrum != "" && 2*s.Frame+transformFrames > deepest
	if transforms {
		deepest = 2*s.Frame + transformFrames
	}
	return Need{s.Out().Len()*KeptBytes(s) + 2*s.Frame*s.Channels + 4*CounterBytes(s) + deepest + unforeseen, []Part{
		{"stream's frames", 1, 76},
		{"frames of a transform", count(transforms), 70},
	}}
}
