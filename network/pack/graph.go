package pack

import (
	"slices"

	"github.com/coppice/coppice/network/internal/program"
)

func (p *plan) planUnits() {
	for _, unit := range p.program.Graph.Units {
		tied := 0
		for k, value := range unit.Reads {
			widen(&p.Bits.Address, int(p.addresses[value]))
			if isTied(unit.Weights.Run[k]) {
				tied++
			}
		}
		widen(&p.Bits.Activation, int(unit.Activation))
		widen(&p.Bits.Tied, tied)
		widen(&p.Bits.Untied, len(unit.Reads)-tied)
	}
	widen(&p.Bits.GapWidth, p.Bits.Address)
}

// alignAddresses trades an eighth of the size for a quarter of the time, in a
// network whose four-byte numbers show that bytes are not what it is sparing.
// Where there are groups, the time goes on cells instead.
func (p *plan) alignAddresses() *plan {
	if !p.Short && len(p.program.Groups) == 0 && p.Bits.Untied > 0 && p.Bits.Address <= 16 {
		p.AddressBytes = (p.Bits.Address + 7) / 8
	}
	return p
}

// unit gives untied connections plain addresses, which are the fastest to read
// and small beside their numbers.
func (e *encoder) unit(u *program.Sum) {
	e.links = e.links[:0]
	for k, weight := range u.Weights.Run {
		if isTied(weight) {
			e.links = append(e.links, uint64(e.addresses[u.Reads[k]])<<32|uint64(e.tiedCode(weight)))
		}
	}
	e.field(int(u.Activation), e.Bits.Activation)
	e.field(len(u.Reads)-len(e.links), e.Bits.Untied)
	e.field(len(e.links), e.Bits.Tied)
	e.number(u.Bias.Run[0].Value)
	width := e.Bits.Address
	if e.AddressBytes > 0 {
		width = 8 * e.AddressBytes
		e.field(0, -e.bits&7)
	}
	for k, weight := range u.Weights.Run {
		if !isTied(weight) {
			e.field(int(e.addresses[u.Reads[k]]), width)
			e.number(weight.Value)
		}
	}
	if len(e.links) > 0 {
		e.tied()
	}
}

// tied emits a unit's tied connections, where the address is most of the cost.
// In order of address, all but the first need only the gap from the one
// before: a few bits in a local field, and none in a dense layer.
func (e *encoder) tied() {
	slices.Sort(e.links)
	gap := func(i int) int { return int(e.links[i]>>32-e.links[i-1]>>32) - 1 }
	width := 0
	for i := 1; i < len(e.links); i++ {
		widen(&width, gap(i))
	}
	e.field(width, e.Bits.GapWidth)
	e.field(int(uint32(e.links[0])), e.Bits.TiedCode)
	e.field(int(e.links[0]>>32), e.Bits.Address)
	for i := 1; i < len(e.links); i++ {
		e.field(int(uint32(e.links[i])), e.Bits.TiedCode)
		e.field(gap(i), width)
	}
}
