package evolve

import (
	"cmp"
	"errors"
	"fmt"
	"math/bits"
	"slices"

	"github.com/coppice/coppice/evolve/wiring"
	"github.com/coppice/coppice/fitness/dataset"
	"github.com/coppice/coppice/network"
	"github.com/coppice/coppice/network/pack"
)

// mixerBits is the width of a founder's Switch Net layers.
const mixerBits = 4

// resolveBits settles whether a search is quantised, and which families it has a use for.
func (s *Settings) resolveBits(data *dataset.Data) error {
	if s.Flash > 0 || s.RAM > 0 {
		s.SizeBy = network.ByBytes
	}
	shared := &s.Training.Sharing.Values
	switch {
	case s.SizeBy != network.ByBytes && s.Bits > 0:
		return errors.New("bits is for a search by bytes; add --size-by bytes or leave bits out")
	case s.SizeBy != network.ByBytes:
	case data.Split.Reading.FirstRelease:
		// Its networks share float values, and its bytes are those of the float C.
		if s.Tying == On {
			*shared = cmp.Or(*shared, 16)
		}
	case *shared > 0:
		s.Bits, *shared = cmp.Or(s.Bits, min(max(bits.Len(uint(*shared-1))+1, network.LeastBits), network.MostBits)), 0
	case data.Schema.IsImage():
		s.Bits = cmp.Or(s.Bits, 5)
	default:
		s.Bits = cmp.Or(s.Bits, 6)
	}
	if s.Bits == 0 || s.Geometry == Off || s.Tying == Off {
		s.Families = slices.DeleteFunc(s.Families, func(family network.Family) bool { return family == network.Stack })
	}
	if len(s.Families) == 0 {
		return errors.New("a stack needs images, --size-by bytes, and geometry and tying on; add graph to --families")
	}
	return nil
}

// defaultMaxConnections keeps the candidates of a search by bytes affordable.
func (s Settings) defaultMaxConnections() int {
	largest := slices.Max(s.Sizes)
	most := min(8*largest, maxSize)
	if slices.Contains(s.Families, network.Stack) {
		return max(most, wiring.StackConnections(largest))
	}
	return most
}

// Quantised returns a copy of a network in the search's number format, or nil if
// it has parts which that format lacks.
func (s Settings) Quantised(net *network.Network) *network.Network {
	if s.Bits > 0 && len(net.Groups) > 0 || s.Bits == 0 && len(net.Banks) > 0 {
		return nil
	}
	if (s.Bits > 0) == (net.Bits > 0) {
		return net
	}
	net = net.Clone()
	net.Untie()
	net.Bits = s.Bits
	if net.Mixer != nil {
		net.Mixer.Bits = min(s.Bits, mixerBits)
	}
	for i := range net.Hidden {
		net.Hidden[i].Activation = network.ReLU
	}
	return net
}

// measure sizes an untrained network as the search would.
func (s Settings) measure(net *network.Network, schema *network.Schema) network.Size {
	return pack.Measure(s.Quantised(net), schema)
}

// leastUseful is the size of a network with one connection.
func (s Settings) leastUseful(schema *network.Schema) network.Size {
	net := wiring.Empty(schema)
	net.Outputs[0].Connections = []network.Connection{{Weight: network.Weight{Value: 1}}}
	return s.measure(net, schema)
}

// checkBudget refuses a chip's budget that nothing can fit.
func (s Settings) checkBudget(schema *network.Schema) error {
	switch least := s.leastUseful(schema); {
	case s.Flash > 0 && s.Flash < least.Flash:
		return fmt.Errorf("no network for this data fits in %d bytes of flash: one with a single connection takes %d; raise --flash", s.Flash, least.Flash)
	case s.RAM > 0 && s.RAM < least.RAM:
		return fmt.Errorf("no network for this data fits in %d bytes of RAM: one with a single connection takes %d; raise --ram", s.RAM, least.RAM)
	}
	return nil
}
