package wiring

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/coppice/coppice/network"
)

// Capacity is the number of connections in Dense with the same widths.
func Capacity(schema *network.Schema, widths []int) int {
	layers := layerWidths(schema, widths)
	count := 0
	for i := range layers[1:] {
		count += layers[i] * layers[i+1]
	}
	return count
}

func layerWidths(schema *network.Schema, widths []int) []int {
	return slices.Concat([]int{schema.Inputs()}, widths, []int{schema.Outputs()})
}

// Sparse returns a random part of Dense that has exactly that many connections,
// or all if they are fewer, each on a path from an input to an output. Units
// for which there are too few connections are left out.
func Sparse(schema *network.Schema, widths []int, connections int, random *rand.Rand) *network.Network {
	connections = min(connections, Capacity(schema, widths))
	layers := layerWidths(schema, widths[:min(len(widths), max(connections-1, 0))])
	for sum(leastCounts(layers)) > connections {
		hidden := layers[1 : len(layers)-1]
		hidden[slices.Index(hidden, slices.Max(hidden))]--
	}
	net := Dense(schema, layers[1:len(layers)-1], random)
	units := slices.Collect(net.Units())
	for layer, count := range shareOut(layers, connections) {
		thin(units[:layers[layer+1]], count, random)
		units = units[layers[layer+1]:]
	}
	net.Sort()
	return net
}

// leastCounts returns the connections into each layer that give every hidden
// unit a source and a reader.
func leastCounts(layers []int) []int {
	hidden := slices.Clone(layers)
	hidden[0], hidden[len(hidden)-1] = 0, 0
	counts := make([]int, len(layers)-1)
	for i := range counts {
		counts[i] = max(hidden[i], hidden[i+1])
	}
	return counts
}

// shareOut gives each layer connections in proportion to the cube root of its
// capacity. One density for all would starve the small layers near the outputs.
func shareOut(layers []int, connections int) []int {
	counts := leastCounts(layers)
	for range connections - sum(counts) {
		neediest, least := -1, math.Inf(1)
		for i, count := range counts {
			capacity, next := layers[i]*layers[i+1], float64(count+1)
			if fill := next * next * next / float64(capacity); count < capacity && fill < least {
				neediest, least = i, fill
			}
		}
		if neediest >= 0 {
			counts[neediest]++
		}
	}
	return counts
}

// thin keeps count of a full layer's connections. It starts along a shuffled
// diagonal, which reaches every unit and every source as early as can be.
func thin(units []*network.Unit, count int, random *rand.Rand) {
	sources := len(units[0].Connections)
	kept, order := make([]bool, len(units)*sources), random.Perm(sources)
	diagonal := min(count, max(len(units), sources))
	for i := range diagonal {
		kept[i%len(units)*sources+order[i%sources]] = true
	}
	rest := slices.DeleteFunc(random.Perm(len(kept)), func(place int) bool { return kept[place] })
	for _, place := range rest[:count-diagonal] {
		kept[place] = true
	}
	for i, unit := range units {
		var reads []network.Source
		for j, connection := range unit.Connections {
			if kept[i*sources+j] {
				reads = append(reads, connection.Source)
			}
		}
		unit.Connections = Connect(reads, 1, random)
	}
}

func sum(counts []int) (total int) {
	for _, count := range counts {
		total += count
	}
	return total
}
