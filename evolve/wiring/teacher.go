package wiring

import (
	"math/rand/v2"

	"github.com/coppice/coppice/network"
)

// Teacher returns an untrained stack for images that is limited by its time alone, or nil if the image is too large for one.
func Teacher(schema *network.Schema, random *rand.Rand) *network.Network {
	const largeSide, lastSide, mostChannels = 16, 4, 96
	mostConnections := min(1000*schema.Shape.Len(), 400_000)
	p := planner{Rand: random, StackPlan: StackPlan{Bits: network.MostBits}, grid: schema.Shape, share: 1}
	if p.side() >= largeSide {
		p.addPadded(network.Full, 5, true, true)
	} else {
		p.addPadded(network.Full, 3, false, true)
	}
	for p.side() > lastSide {
		p.share *= 2
		p.addPadded(network.MaxPool, 2, true, false)
		p.addPadded(network.Full, 3, false, true)
	}
	return Stack(schema, p.StackPlan, func(net *network.Network) bool {
		return net.Connections() <= mostConnections && net.Grids()[len(net.Banks)].Channels <= mostChannels
	}, random)
}
