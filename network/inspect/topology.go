package inspect

import (
	"slices"

	"github.com/coppice/coppice/network"
)

// Topology describes a network's wiring, whatever its inputs mean.
type Topology struct {
	// Depth is the most connections on a path from an input to an output, so 1
	// for a linear model. Each Switch Net layer counts as one.
	Depth int `json:"depth"`
	// Units counts hidden units, and Cells the cells of banks, or of groups if they are read.
	Units int `json:"units"`
	Cells int `json:"cells"`
	// Activations counts the hidden units and cells of groups that have each.
	Activations map[network.Activation]int `json:"activations"`
	// Fan-in is over units, cells of groups and outputs.
	MeanFanIn float64 `json:"mean_fan_in"`
	MaxFanIn  int     `json:"max_fan_in"`
	// SkipShare is the share of connections that pass over a level, when each
	// unit stands one level above its deepest source and the outputs stand last.
	SkipShare float64 `json:"skip_share"`
	// Inputs is how many there are, and InputsUsed how many of them are read.
	Inputs     int `json:"inputs"`
	InputsUsed int `json:"inputs_used"`
}

// TopologyOf measures a trimmed network.
func TopologyOf(net *network.Network) Topology {
	p := net.Lower(nil)
	nodes := p.Sums()
	firstOutput := len(nodes) - len(net.Outputs)
	t := Topology{
		Units: len(net.Hidden), Cells: firstOutput - len(net.Hidden),
		Activations: map[network.Activation]int{},
		Inputs:      net.Inputs, InputsUsed: len(InputsUsed(net)),
	}
	levels := make([]int, len(p.Read))
	for i, bank := range p.Banks {
		copy(levels[bank.First:], slices.Repeat([]int{i + 1}, bank.Out.Len()))
		t.Cells += bank.Out.Len()
	}
	for _, node := range nodes {
		for _, read := range node.Reads {
			levels[node.Value] = max(levels[node.Value], levels[read]+1)
		}
	}
	t.Depth = slices.Max(levels)
	var connections, skips int
	for i, node := range nodes {
		if i < firstOutput {
			t.Activations[node.Activation]++
		} else {
			levels[node.Value] = t.Depth
		}
		for _, read := range node.Reads {
			if levels[node.Value]-levels[read] > 1 {
				skips++
			}
		}
		connections += len(node.Reads)
		t.MaxFanIn = max(t.MaxFanIn, len(node.Reads))
	}
	t.MeanFanIn, t.SkipShare = share(connections, len(nodes)), share(skips, connections)
	if net.Mixer != nil {
		t.Depth += len(net.Mixer.Layers)
	}
	return t
}

// FanOuts counts the connections that read each input. A mixer reads each once.
func FanOuts(net *network.Network) []int {
	if net.Mixer != nil {
		return slices.Repeat([]int{1}, net.Inputs)
	}
	counts := make([]int, net.Inputs)
	p := net.Lower(nil)
	if len(p.Banks) > 0 {
		first := p.Banks[0]
		for position := range first.Out.Height * first.Out.Width {
			first.Window(position, func(_, under int) {
				for i := range first.In.Channels {
					counts[under*first.In.Channels+i] += first.Out.Channels
				}
			})
		}
	}
	for _, node := range p.Sums() {
		for _, read := range node.Reads {
			if int(read) < net.Inputs {
				counts[read]++
			}
		}
	}
	return counts
}

// InputsUsed lists the inputs that a trimmed network reads, in order.
func InputsUsed(net *network.Network) []int {
	var used []int
	for input, readers := range FanOuts(net) {
		if readers > 0 {
			used = append(used, input)
		}
	}
	return used
}

// Overlap compares two networks over the same inputs. It returns the inputs
// that both read as a share of those that either reads, and about what that
// share would be if each had drawn as many inputs at random.
func Overlap(a, b *network.Network) (overlap, chance float64) {
	first, second := InputsUsed(a), InputsUsed(b)
	both := 0
	for _, input := range first {
		if _, found := slices.BinarySearch(second, input); found {
			both++
		}
	}
	sum, product := len(first)+len(second), len(first)*len(second)
	return share(both, sum-both), share(product, sum*a.Inputs-product)
}
