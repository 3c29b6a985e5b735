package fitness

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/coppice/coppice/network"
)

// regrowthTiles is how many tiles the gradient of the absent connections is averaged over.
const regrowthTiles = 4

// Regrowth is the rule of RigL (Evci et al., 2020) for a layered network: at
// intervals each layer drops its smallest weights, and gains as many of the
// absent connections, those with the largest gradients.
//
// It departs from the paper in two ways, for the sake of very sparse networks.
// Connections that lead nowhere are regrown too, and the gradient comes from
// several tiles.
type Regrowth struct {
	// Every is the interval, in steps.
	Every int
	// Share is the part of each layer that moves at first. It falls to zero by
	// the time that pruning would end.
	Share float64
	// Connections is how many to keep up.
	Connections int
}

// rewire trains with regrowth, and leaves the network stored and trimmed.
func (t *trainer) rewire(ctx context.Context) error {
	r := newRewirer(t)
	for t.progress() < pruningEnd && t.position() < pruningEnd {
		t.load(open)
		if err := t.train(ctx, pruningEnd, t.job.Regrowth.Every); err != nil {
			return err
		}
		t.store()
		done := min(max(t.position(), t.progress())/pruningEnd, 1)
		r.move(t.job.Regrowth.Share * (1 - float64(done*done)))
	}
	t.net.Trim()
	return nil
}

// rewirer keeps a fully connected twin of a sparse network, to find the
// gradients of the connections that it lacks.
type rewirer struct {
	sparse, twin *trainer
	layers       []layer
}

// layer is the units of one depth. Its weights in the twin start at first, a
// row for each unit and a column for each source.
type layer struct {
	units        []*network.Unit
	sources      []network.Source
	columns      map[network.Source]int
	first, quota int
}

func newRewirer(t *trainer) *rewirer {
	r := &rewirer{sparse: t, twin: &trainer{job: t.job, data: t.data, loss: t.loss, feed: t.feed, net: t.net.Clone(), ground: t.ground}}
	sources := make([]network.Source, t.net.FeatureCount())
	for i := range sources {
		sources[i].Index = int32(i)
	}
	first, twins := 0, layersOf(r.twin.net)
	for depth, units := range layersOf(t.net) {
		l := layer{units: units, sources: sources, columns: map[network.Source]int{}, first: first}
		var full []network.Connection
		for column, source := range sources {
			l.columns[source] = column
			full = append(full, network.Connection{Source: source})
		}
		sources = nil
		for i, unit := range units {
			twins[depth][i].Connections = full
			l.quota += len(unit.Connections)
			sources = append(sources, network.Source{Owner: unit.ID})
		}
		first += len(units) * len(full)
		r.layers = append(r.layers, l)
	}
	r.layers[0].quota += t.job.Regrowth.Connections - t.net.Connections()
	r.twin.compile()
	t.work += workPerLoad * float64(first+overheadWeights)
	return r
}

func layersOf(net *network.Network) (layers [][]*network.Unit) {
	var last *network.Unit
	for unit := range net.Units() {
		if last == nil || unit.Depth != last.Depth {
			layers = append(layers, nil)
		}
		layers[len(layers)-1], last = append(layers[len(layers)-1], unit), unit
	}
	return layers
}

// move replaces a share of each layer's connections.
func (r *rewirer) move(share float64) {
	gradients := r.gradients()
	// A layer goes after the one that reads it, so as to know which of its units are
	// read, and takes over the connections for which that one had no use.
	read := map[network.ID]bool{network.Features: true}
	spare := 0
	for _, l := range slices.Backward(r.layers) {
		l.quota += spare
		l.drop(share, read)
		l.grow(func(place int) float32 { return gradients[r.twin.engine.WeightSlots[l.first+place]] }, read)
		spare = l.quota
		for _, unit := range l.units {
			spare -= len(unit.Connections)
			for _, connection := range unit.Connections {
				read[connection.Owner] = true
			}
		}
	}
	r.sparse.work += workPerPress / 4 * float64(len(gradients))
	r.sparse.net.Sort()
}

// gradients returns the twin's, by slot, under the sparse network's weights.
func (r *rewirer) gradients() []float32 {
	engine := r.twin.engine
	clear(engine.Parameters)
	for _, l := range r.layers {
		for row, unit := range l.units {
			for _, connection := range unit.Connections {
				engine.Parameters[engine.WeightSlots[l.first+row*len(l.sources)+l.columns[connection.Source]]] = connection.Value
			}
		}
	}
	setBiases(engine, r.sparse.net)
	mean, _ := r.twin.probe(regrowthTiles)
	r.sparse.work, r.twin.work = r.sparse.work+r.twin.work, 0
	return mean
}

// drop removes the connections of units that nothing reads, and the smallest of the others.
func (l layer) drop(share float64, read map[network.ID]bool) {
	var weights []*network.Weight
	for _, unit := range l.units {
		if !read[unit.ID] {
			unit.Connections = nil
		}
		for i := range unit.Connections {
			weights = append(weights, &unit.Connections[i].Weight)
		}
	}
	slices.SortStableFunc(weights, func(a, b *network.Weight) int { return cmp.Compare(abs(b.Value), abs(a.Value)) })
	for _, weight := range weights[min(len(weights), l.quota-int(share*float64(l.quota))):] {
		weight.Value = 0
	}
	for _, unit := range l.units {
		unit.Connections = slices.DeleteFunc(unit.Connections, func(c network.Connection) bool { return c.Value == 0 })
	}
}

// grow fills the layer's quota from the absent connections with the largest gradients.
func (l layer) grow(gradient func(place int) float32, read map[network.ID]bool) {
	room := l.quota
	pulls := make([]float32, len(l.units)*len(l.sources))
	for row, unit := range l.units {
		for column := 0; column < len(l.sources) && read[unit.ID]; column++ {
			pulls[row*len(l.sources)+column] = abs(gradient(row*len(l.sources) + column))
		}
		for _, connection := range unit.Connections {
			pulls[row*len(l.sources)+l.columns[connection.Source]] = 0
		}
		room -= len(unit.Connections)
	}
	var contenders []contender
	for _, pull := range pulls {
		if pull > 0 {
			contenders = append(contenders, contender{pull, 1})
		}
	}
	least := pressureFor(contenders, float64(room))
	for place, pull := range pulls {
		if pull > least {
			unit, value := l.units[place/len(l.sources)], float32(math.Copysign(tinyWeight, float64(-gradient(place))))
			unit.Connections = append(unit.Connections, network.Connection{Source: l.sources[place%len(l.sources)], Weight: network.Weight{Value: value}})
		}
	}
}
