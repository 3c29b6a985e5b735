package network

import (
	"errors"
	"fmt"
	"slices"

	"github.com/coppice/coppice/network/internal/program"
)

const (
	// maxBanks bounds the layers of a stack, and maxChannels those of one.
	maxBanks, maxChannels = 64, 1024
	// maxTaps bounds the positions in a bank's window, so that a pool's sum fits.
	maxTaps = program.MostBankSum / (program.MostCell + 1)
	// maxQuantisedBlock does the same for a mixer's sums.
	maxQuantisedBlock = 512
)

// quantised checks that a network is wholly quantised, or not at all.
func (v *validator) quantised() error {
	n := v.network
	if n.Bits == 0 {
		if len(n.Banks) > 0 || n.Mixer != nil && n.Mixer.Bits != 0 {
			return errors.New("banks and a mixer's bits need a network that has bits")
		}
		return nil
	}
	switch m := n.Mixer; {
	case len(n.Groups) > 0, slices.ContainsFunc(n.Weights(), func(w *Weight) bool { return w.Tie != 0 }):
		return errors.New("a network that has bits takes no groups and no ties")
	case slices.ContainsFunc(n.Hidden, func(u Unit) bool { return u.Activation != ReLU }),
		slices.ContainsFunc(n.Outputs, func(u Unit) bool { return u.Activation != Identity }):
		return errors.New("in a network that has bits, hidden units are relu and outputs identity")
	case len(n.Banks) > maxBanks:
		return fmt.Errorf("the network has over %d banks", maxBanks)
	case m != nil && len(n.Banks) > 0:
		return errors.New("the network has both a mixer and banks")
	case m != nil && m.Block > maxQuantisedBlock:
		return fmt.Errorf("a mixer that has bits takes a block of at most %d", maxQuantisedBlock)
	case m != nil && len(m.Layers) > 0 && checkBits(m.Bits) != nil:
		return fmt.Errorf("mixer: %w", checkBits(m.Bits))
	}
	in := n.Shape
	for i := range n.Banks {
		if err := v.bank(&n.Banks[i], in, i == 0); err != nil {
			return fmt.Errorf("bank %d: %w", n.Banks[i].ID, err)
		}
		if n.Banks[i].Kind == MeanMax && i < len(n.Banks)-1 {
			return fmt.Errorf("bank %d: a %s must be the last", n.Banks[i].ID, MeanMax)
		}
		in = n.Banks[i].Over(in)
	}
	return checkBits(n.Bits)
}

func checkBits(bits int) error {
	if bits < LeastBits || bits > MostBits {
		return fmt.Errorf("weights have %d bits, outside %d to %d", bits, LeastBits, MostBits)
	}
	return nil
}

func (v *validator) bank(b *Bank, in Shape, first bool) error {
	for _, s := range []Slide{b.Rows, b.Columns} {
		if min(s.Window, s.Stride, s.Dilation) < 1 || max(s.Window, s.Stride, s.Dilation) > maxTaps || s.Padding < 0 || s.Padding >= s.Span() {
			return fmt.Errorf("a window of %d at stride %d, dilation %d and padding %d is not a placement", s.Window, s.Stride, s.Dilation, s.Padding)
		}
	}
	out, fanIn := b.Over(in), int64(b.Taps())
	if b.Kind == Full {
		fanIn *= int64(in.Channels)
	}
	switch {
	case b.Kind != Full && b.Kind != Depthwise && !b.Kind.Pools():
		return fmt.Errorf("its kind %q is none of %s, %s, %s, %s and %s", b.Kind, Full, Depthwise, MeanPool, MaxPool, MeanMax)
	case b.Kind == MeanMax && (!b.Rows.Covers(in.Height) || !b.Columns.Covers(in.Width)):
		return fmt.Errorf("the window of a %s must be its whole grid", MeanMax)
	case first && (b.Kind != Full || in.Len() == 0):
		return errors.New("the first bank must be a full one, over an image")
	case !within(out, maxCells) || max(in.Channels, out.Channels) > maxChannels || b.Taps() > maxTaps:
		return fmt.Errorf("its %d taps over %d×%d×%d give %d×%d×%d cells, which is none or too many",
			b.Taps(), in.Height, in.Width, in.Channels, out.Height, out.Width, out.Channels)
	case b.Kind.Pools() && (b.Bits != 0 || len(b.Channels) > 0):
		return errors.New("a pool takes no bits or channels")
	case !b.Kind.Pools() && checkBits(b.Bits) != nil:
		return checkBits(b.Bits)
	case b.Kind == Depthwise && len(b.Channels) != in.Channels:
		return fmt.Errorf("it has %d channels, but reads %d", len(b.Channels), in.Channels)
	}
	if err := v.countCells(int64(out.Len()), fanIn); err != nil {
		return err
	}
	for c := range b.Channels {
		if err := v.channel(&b.Channels[c], fanIn); err != nil {
			return fmt.Errorf("channel %d: %w", c, err)
		}
	}
	return v.declare(b.ID, owner{shape: out})
}

func (v *validator) channel(c *Channel, fanIn int64) error {
	const least, most = 1e-12, 1e12
	switch {
	case int64(len(c.Weights)) != fanIn:
		return fmt.Errorf("it has %d weights, not %d", len(c.Weights), fanIn)
	case !finite(c.Bias) || !finite(c.Mean) || !(min(c.Spread, c.Step) >= least && max(c.Spread, c.Step) <= most):
		return fmt.Errorf("its bias %v and mean %v must be finite, and its spread %v and step %v from %v to %v", c.Bias, c.Mean, c.Spread, c.Step, least, most)
	}
	for _, weight := range c.Weights {
		if err := v.weight(weight); err != nil {
			return err
		}
	}
	return v.weight(c.Scale)
}
