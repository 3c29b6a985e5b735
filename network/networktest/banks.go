package networktest

import (
	"math"

	"github.com/coppice/coppice/network"
)

func (b *builder) bits() int { return network.LeastBits + b.IntN(network.MostBits-network.LeastBits+1) }

// quantise gives the network bits, and shifts under which most weights are neither zero nor clamped.
func (b *builder) quantise() {
	b.Bits = b.bits()
	for unit := range b.Units() {
		unit.Shift, unit.Activation = b.Bits-2+b.IntN(3), network.ReLU
		if unit.ID == network.Features {
			unit.Activation = network.Identity
		}
	}
	if m := b.Mixer; m != nil && len(m.Layers) > 0 {
		m.Bits = b.bits()
		m.Shift = m.Bits - 2 + b.IntN(2)
	}
}

// slide draws a placement that fits a side, at times over all of it.
func (b *builder) slide(side int, whole bool) network.Slide {
	if whole {
		return network.Slide{Window: side, Stride: 1, Dilation: 1}
	}
	for {
		s := network.Slide{Window: 1 + b.IntN(4), Stride: 1 + b.IntN(4)/2 + b.IntN(8)/7, Dilation: 1 + b.IntN(5)/4}
		s.Padding = b.IntN(2) * b.IntN(s.Span())
		if s.Places(side) > 0 {
			return s
		}
	}
}

// addBank adds a bank of any kind that may come next, and offers its cells if it is the last, or by chance.
func (b *builder) addBank(last bool) {
	in, whole := b.Grids()[len(b.Banks)], b.IntN(3) == 0 && last
	kinds := []network.BankKind{network.Full, network.Full, network.Depthwise, network.Depthwise, network.MeanPool, network.MaxPool}
	bank := network.Bank{ID: b.newID(), Kind: kinds[b.IntN(len(kinds))*min(len(b.Banks), 1)], Rows: b.slide(in.Height, whole), Columns: b.slide(in.Width, whole)}
	if !whole && b.IntN(2) == 0 && bank.Rows.Places(in.Width) > 0 {
		bank.Columns = bank.Rows
	}
	if whole && in.Height == 1 && bank.Kind.Pools() {
		bank.Kind = network.MeanMax
	}
	channels, fanIn := in.Channels, bank.Taps()
	if bank.Kind == network.Full {
		channels, fanIn = 1+b.IntN(11), fanIn*in.Channels
	}
	if !bank.Kind.Pools() {
		bank.Bits, bank.Channels = b.bits(), make([]network.Channel, channels)
	}
	for c := range bank.Channels {
		channel := network.Channel{
			Scale: network.Weight{Value: 0.5 + b.Float32()}, Bias: 0.3 + b.bias(), Mean: b.bias() / 2, Spread: 0.5 + b.Float32(),
			Step: float32(math.Ldexp(3+b.Float64(), -bank.Bits) / math.Sqrt(float64(fanIn))),
		}
		for range fanIn {
			channel.Weights = append(channel.Weights, b.weight(fanIn))
		}
		bank.Channels[c] = channel
	}
	b.Banks = append(b.Banks, bank)
	if last || b.IntN(6) == 0 {
		b.offer(bank.ID, bank.Over(in).Len())
	}
}
