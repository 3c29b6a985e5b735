package evolve

import (
	"slices"

	"github.com/coppice/coppice/network"
)

// keepPlain takes derived inputs back from the child of a graph that reads
// none. Such a lineage then stays without them, for selection to prefer where they overfit.
func keepPlain(child, parent *network.Network, schema *network.Schema) {
	if len(schema.Derived) == 0 || parent.Mixer != nil || child.Mixer != nil {
		return
	}
	derived := func(c network.Connection) bool {
		return c.Owner == network.Features && int(c.Index) >= child.Inputs-len(schema.Derived)
	}
	for unit := range parent.Units() {
		if slices.ContainsFunc(unit.Connections, derived) {
			return
		}
	}
	for unit := range child.Units() {
		unit.Connections = slices.DeleteFunc(unit.Connections, derived)
	}
}
