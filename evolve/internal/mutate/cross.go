package mutate

import (
	"math/rand/v2"
	"reflect"
	"slices"

	"github.com/coppice/coppice/network"
)

// Cross offers the child what its mate has and it lacks, aligned by the units'
// IDs: whole units with their trained weights, and connections between units
// that both have. All of it is read faintly, so the function hardly changes.
// Two stacks are spliced instead, which takes generations to judge.
func (c *Child) Cross(mate *network.Network, rules Rules, random *rand.Rand) {
	net := c.Network
	if net.Family() == network.Stack || mate.Family() == network.Stack {
		e := &editor{Child: c, Rules: rules, random: random}
		if rules.MayDisrupt && net.Family() == mate.Family() && onStacks(func(e *editor) bool { return e.splice(mate) })(e) {
			c.Applied, c.Disrupted = append(c.Applied, Crossover), true
		}
		return
	}
	if net.Mixer != nil || mate.Mixer != nil || !reflect.DeepEqual(net.FrontEnd, mate.FrontEnd) {
		return // Two mixers, or two front ends, give unrelated features.
	}
	depths := make(map[network.ID]int32, len(net.Hidden))
	for _, unit := range net.Hidden {
		depths[unit.ID] = unit.Depth
	}
	readable := func(source network.Source, reader int32) bool {
		depth, found := depths[source.Owner]
		return source.Owner == network.Features || found && depth < reader
	}
	own := len(net.Hidden)
	for _, unit := range mate.Hidden {
		if _, shared := depths[unit.ID]; shared || net.ShapeOf(unit.ID).Len() > 0 || random.IntN(4) == 0 {
			continue
		}
		unit.Connections = slices.DeleteFunc(slices.Clone(unit.Connections), func(connection network.Connection) bool {
			return !readable(connection.Source, unit.Depth)
		})
		for i := range unit.Connections {
			unit.Connections[i].Tie = 0 // The mate's ties are not the child's.
		}
		net.Hidden, depths[unit.ID] = append(net.Hidden, unit), unit.Depth
	}
	crossed := len(net.Hidden) > own
	offer := func(unit, counterpart *network.Unit) {
		for _, connection := range counterpart.Connections {
			if readable(connection.Source, depthOf(unit)) && connect(unit, connection.Source, faintWeight*connection.Value) {
				crossed = true
			}
		}
	}
	counterparts := indexUnits(mate)
	for i := range net.Hidden[:own] {
		if counterpart := counterparts[net.Hidden[i].ID]; counterpart != nil {
			offer(&net.Hidden[i], counterpart)
		}
	}
	for i := range net.Outputs {
		offer(&net.Outputs[i], &mate.Outputs[i])
	}
	net.Sort()
	if crossed {
		c.Applied = append(c.Applied, Crossover)
	}
}
