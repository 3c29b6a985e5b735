package export

import (
	"cmp"
	"maps"
	"math/bits"
	"slices"

	"github.com/coppice/coppice/network/internal/program"
)

// batchKey says which nodes one set of operators can compute together. ONNX
// has no sparse product, so nodes of about the same fan-in are padded to a
// rectangle, which at most doubles their connections.
type batchKey struct {
	group      *program.Group
	activation program.Activation
	fanInBits  int
}

// compute adds the nodes' values to a matrix, level by level.
func (g *onnxGraph) compute(values matrix, nodes []program.Sum) matrix {
	for _, batches := range byLevel(len(values.rows), nodes) {
		parts := []string{values.name}
		for _, key := range slices.SortedFunc(maps.Keys(batches), func(a, b batchKey) int { return cmp.Compare(batches[a][0], batches[b][0]) }) {
			var batch []program.Sum
			for _, i := range batches[key] {
				node := nodes[i]
				if g.quantised {
					node = levelled(node)
				}
				batch = append(batch, node)
				values.rows[nodes[i].Value] = values.height
				values.height++
			}
			parts = append(parts, g.activate(key.activation, g.sums(values, batch)))
		}
		values.name = g.stack(parts...)
	}
	return values
}

// byLevel puts each node, by its index, one level above its deepest source.
func byLevel(values int, nodes []program.Sum) []map[batchKey][]int {
	var levels []map[batchKey][]int
	heights := make([]int, values)
	for i, node := range nodes {
		level := 0
		for _, read := range node.Reads {
			level = max(level, heights[read])
		}
		heights[node.Value] = level + 1
		if level == len(levels) {
			levels = append(levels, map[batchKey][]int{})
		}
		key := batchKey{node.Group, node.Activation, bits.Len(uint(len(node.Reads) | 7))}
		levels[level][key] = append(levels[level][key], i)
	}
	return levels
}

func (g *onnxGraph) sums(values matrix, batch []program.Sum) string {
	biases := make([]float32, len(batch))
	var sources []int32
	fanIn := 1
	for i, node := range batch {
		sources, fanIn = append(sources, node.Reads...), max(fanIn, len(node.Reads))
		for _, bias := range node.Bias.Run {
			biases[i] = bias.Value
		}
	}
	slices.Sort(sources)
	sources = slices.Compact(sources)
	// A dense matrix needs no index for each weight, so it is no larger when half full.
	if len(sources) > 0 && len(sources) <= 2*fanIn {
		return g.apply("Add", g.denseProduct(values, batch, sources), g.column(biases...))
	}
	return g.apply("Add", g.sparseProduct(values, batch, fanIn), g.column(biases...))
}

func (g *onnxGraph) denseProduct(values matrix, batch []program.Sum, sources []int32) string {
	weights, rows := make([]float32, len(batch)*len(sources)), make([]int32, len(sources))
	for i, node := range batch {
		for k, read := range node.Reads {
			at, _ := slices.BinarySearch(sources, read)
			weights[i*len(sources)+at], rows[at] = node.Weights.Run[k].Value, values.rows[read]
		}
	}
	return g.apply("MatMul", g.floats(weights, len(batch), len(sources)), g.gather(values.name, rows))
}

func (g *onnxGraph) sparseProduct(values matrix, batch []program.Sum, fanIn int) string {
	weights, rows := make([]float32, len(batch)*fanIn), make([]int32, len(batch)*fanIn)
	for i, node := range batch {
		for k, read := range node.Reads {
			weights[i*fanIn+k], rows[i*fanIn+k] = node.Weights.Run[k].Value, values.rows[read]
		}
	}
	if batch[0].Group != nil {
		weights = weights[:fanIn]
	}
	products := g.apply("Mul", g.gather(values.name, rows, len(batch), fanIn), g.floats(weights, len(weights)/fanIn, fanIn, 1))
	return g.applyWith(intAttribute("keepdims", 0), "ReduceSum", products, g.ints(1))
}

func (g *onnxGraph) activate(activation program.Activation, sums string) string {
	switch {
	case g.quantised && activation == program.ReLU:
		return g.between(g.apply("Floor", sums), 0, program.MostValue)
	case g.quantised:
		return g.apply("Floor", sums)
	}
	switch activation {
	case program.ReLU:
		return g.apply("Relu", sums)
	case program.LeakyReLU:
		return g.applyWith(floatAttribute("alpha", program.Leak), "LeakyRelu", sums)
	case program.Tanh:
		return g.apply("Tanh", sums)
	case program.Sigmoid:
		return g.apply("Sigmoid", sums)
	default:
		return sums
	}
}
