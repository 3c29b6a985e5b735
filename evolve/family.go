package evolve

import (
	"math"
	"math/rand/v2"

	"github.com/coppice/coppice/evolve/wiring"
	"github.com/coppice/coppice/network"
)

// family is what a search needs to know of one kind of network.
type family struct {
	// founder returns the network that a founding trains for a rung, or nil if none fits.
	founder func(f *founding, rung int, random *rand.Rand) *network.Network
	// prunable says that pruning alone takes its networks down to any size.
	// Only such networks overgrow in a season, or move to a smaller rung.
	prunable bool
}

var families = map[network.Family]family{
	network.Graph: {founder: (*founding).graphFounder, prunable: true},
	network.Stack: {founder: (*founding).stackFounder},
	// Pruning cannot shorten a mixer's transforms.
	network.SwitchNet: {founder: (*founding).switchNetFounder},
}

func prunable(net *network.Network) bool { return families[net.Family()].prunable }

// mostFounderConnections keeps the first stage to seconds on wide data.
const mostFounderConnections = 250_000

// graphFounder returns the founder of the rung above, or else an untrained dense network.
func (f *founding) graphFounder(rung int, random *rand.Rand) *network.Network {
	if f.net != nil {
		return f.net
	}
	schema := *f.schema()
	if f.isPlain() {
		schema.Derived = nil
	}
	var widths []int
	if f.Settings.Start != Minimal {
		// About as many units as the largest rung can put to use.
		largest := f.Settings.connectionsIn(f.Settings.Sizes[rung])
		width := max(min(int(2.5*math.Sqrt(float64(largest))), 300, mostFounderConnections/schema.Inputs()), 8)
		widths = []int{width, max(width/2, min(schema.Outputs(), 100))}
	}
	net := wiring.Dense(&schema, widths, random)
	net.Inputs = f.schema().Inputs()
	return net
}
