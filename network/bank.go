package network

import (
	"slices"

	"github.com/coppice/coppice/network/internal/program"
)

// BankKind says what a bank makes of its window.
type BankKind = program.BankKind

// The kinds of bank. A pointwise bank is a Full one whose window is one position.
const (
	Full      = program.Full
	Depthwise = program.Depthwise
	MeanPool  = program.MeanPool
	MaxPool   = program.MaxPool
	MeanMax   = program.MeanMax
)

// Slide is a Window, Stride, Dilation and Padding along one axis.
type Slide = program.Slide

// LeastBits and MostBits bound the width of a quantised weight.
const LeastBits, MostBits = program.LeastBits, program.MostBits

// Bank is a layer of a convolution stack: some kernels with one placement, or a
// pool. It reads the bank before it, and the first, which is Full, reads the image.
type Bank struct {
	ID      ID       `json:"id"`
	Kind    BankKind `json:"kind"`
	Rows    Slide    `json:"rows"`
	Columns Slide    `json:"columns"`
	// A pool has neither Bits nor Channels: it keeps the channels that it reads.
	Bits     int       `json:"bits,omitempty"`
	Channels []Channel `json:"channels,omitempty"`
}

// Channel is one kernel of a bank. Its cells are Scale·(sum − Mean)/Spread + Bias,
// held between 0 and 8.
type Channel struct {
	// Scale is gated like any weight, and the pressure on it cuts the whole channel.
	Scale Weight  `json:"scale"`
	Bias  float32 `json:"bias"`
	// Mean and Spread are those of the sums on training rows.
	Mean   float32 `json:"mean"`
	Spread float32 `json:"spread"`
	// Each weight counts as the nearest multiple of Step that fits the bank's Bits.
	Step float32 `json:"step"`
	// Weights run row by row, with the channels of one position side by side.
	Weights []Weight `json:"weights"`
}

// Taps is the number of positions in the window.
func (b *Bank) Taps() int { return b.Rows.Window * b.Columns.Window }

// Over returns the shape of the bank's cells when it reads a shape.
func (b *Bank) Over(in Shape) Shape {
	if b.Kind == Full {
		in.Channels = len(b.Channels)
	}
	return Shape{Height: b.Rows.Places(in.Height) * b.Kind.Rows(), Width: b.Columns.Places(in.Width), Channels: in.Channels}
}

// Clone returns a copy that shares no memory with b.
func (b *Bank) Clone() Bank {
	clone := *b
	clone.Channels = slices.Clone(b.Channels)
	for c := range clone.Channels {
		clone.Channels[c].Weights = slices.Clone(clone.Channels[c].Weights)
	}
	return clone
}

// Grids returns the shape that each bank reads, and then that of the last one's cells.
func (n *Network) Grids() []Shape {
	grids := []Shape{n.Shape}
	for i := range n.Banks {
		grids = append(grids, n.Banks[i].Over(grids[i]))
	}
	return grids
}

// Carriers returns the end of the run of banks that carry a Full bank's channels:
// itself, and those after it that keep channels apart.
func (n *Network) Carriers(full int) (end int) {
	end = full + 1
	for end < len(n.Banks) && n.Banks[end].Kind != Full {
		end++
	}
	return end
}

// SetChannels gives a Full bank, and its carriers, copies of the listed channels
// of their own. What read a channel reads each of its copies, with the same weights.
func (n *Network) SetChannels(full int, channels []int) {
	before, end := len(n.Banks[full].Channels), n.Carriers(full)
	for i := full; i < end; i++ {
		bank := &n.Banks[i]
		if !bank.Kind.Pools() {
			bank.Channels = picked(bank.Channels, before, channels)
			*bank = bank.Clone()
		}
	}
	if end < len(n.Banks) {
		for c := range n.Banks[end].Channels {
			reader := &n.Banks[end].Channels[c]
			reader.Weights = picked(reader.Weights, before, channels)
		}
	}
	for unit := range n.Units() {
		var connections []Connection
		for _, connection := range unit.Connections {
			if !slices.ContainsFunc(n.Banks[full:end], func(b Bank) bool { return b.ID == connection.Owner }) {
				connections = append(connections, connection)
				continue
			}
			position, channel := int(connection.Index)/before, int(connection.Index)%before
			for place, copied := range channels {
				if copied == channel {
					connection.Index = int32(position*len(channels) + place)
					connections = append(connections, connection)
				}
			}
		}
		unit.Connections = connections
	}
}

// picked takes the listed places of each run of some length.
func picked[T any](all []T, length int, places []int) (kept []T) {
	for run := range slices.Chunk(all, length) {
		for _, place := range places {
			kept = append(kept, run[place])
		}
	}
	return kept
}

// RemoveBanks removes Banks[from:to], with the connections that read them.
func (n *Network) RemoveBanks(from, to int) {
	for unit := range n.Units() {
		unit.Connections = slices.DeleteFunc(unit.Connections, func(c Connection) bool {
			return slices.ContainsFunc(n.Banks[from:to], func(b Bank) bool { return b.ID == c.Owner })
		})
	}
	n.Banks = slices.Delete(n.Banks, from, to)
}

// KeepChannels removes the channels of a Full bank that are not wanted, and the
// banks from there on if none is.
func (n *Network) KeepChannels(full int, wanted func(channel int) bool) {
	var kept []int
	for channel := range n.Banks[full].Channels {
		if wanted(channel) {
			kept = append(kept, channel)
		}
	}
	if len(kept) == 0 {
		n.RemoveBanks(full, len(n.Banks))
	} else if len(kept) < len(n.Banks[full].Channels) {
		n.SetChannels(full, kept)
	}
}

// dropUnreadBanks removes the banks above the last that a unit reads. A Full bank
// reads all the channels below it, so only the last one can have any to spare.
func (n *Network) dropUnreadBanks(read map[ID]bool) {
	for len(n.Banks) > 0 && !read[n.Banks[len(n.Banks)-1].ID] {
		n.Banks = n.Banks[:len(n.Banks)-1]
	}
	if len(n.Banks) == 0 {
		n.Banks = nil
		return
	}
	full := len(n.Banks) - 1
	for n.Banks[full].Kind != Full {
		full--
	}
	wanted := make([]bool, len(n.Banks[full].Channels))
	for unit := range n.Units() {
		for _, c := range unit.Connections {
			for i := full; i < len(n.Banks); i++ {
				if n.Banks[i].ID == c.Owner {
					wanted[int(c.Index)%len(wanted)] = true
				}
			}
		}
	}
	n.KeepChannels(full, func(channel int) bool { return wanted[channel] })
}
