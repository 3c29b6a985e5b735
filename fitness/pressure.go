package fitness

import (
	"slices"
	"sort"

	"github.com/coppice/coppice/network"
	"github.com/coppice/coppice/network/pack"
)

// contender is a weight as the pressure sees it: it is on, at its cost, while the
// pressure is below its saliency.
type contender struct{ saliency, cost float32 }

// pressureFor returns the least pressure under which the contenders that stay on cost
// no more than the budget, and zero or less if all of them fit. It is a
// quickselect, and reorders the contenders.
func pressureFor(contenders []contender, budget float64) float32 {
	var pressure, lowestKept float32
	found := false
	for len(contenders) > 0 {
		pivot := contenders[len(contenders)/2].saliency
		above, below := 0, len(contenders)
		var costAbove, costAt float64
		for i := 0; i < below; {
			switch s := contenders[i]; {
			case s.saliency > pivot:
				costAbove += float64(s.cost)
				contenders[i], contenders[above] = contenders[above], s
				above++
				i++
			case s.saliency < pivot:
				below--
				contenders[i], contenders[below] = contenders[below], s
			default:
				costAt += float64(s.cost)
				i++
			}
		}
		if costAbove+costAt > budget {
			pressure, found, contenders = pivot, true, contenders[:above]
		} else {
			lowestKept, budget, contenders = pivot, budget-costAbove-costAt, contenders[below:]
		}
	}
	if !found {
		return min(0, 2*lowestKept)
	}
	return pressure
}

// weightCosts estimates what each of net.Weights adds to the size that a job limits.
func weightCosts(net *network.Network, schema *network.Schema, job Job) []float32 {
	// Only one of the two sides of a mixer's element is used for any row.
	mixer, connection := 0.5, 1.0
	tap := func(cells int) float64 { return float64(max(cells, 1)) }
	switch {
	case job.Limit.Measure != network.ByBytes:
	case net.Bits > 0:
		// The weights of a mixer or a kernel take the same room on or off.
		mixer, connection = 0, pack.Costs(net, schema).Untied
	default:
		rounded := net.Clone()
		pack.Round(rounded)
		bytes := pack.Costs(rounded, schema)
		mixer, connection = bytes.Number, bytes.Untied
		if job.Genes.Sharing.Values > 0 {
			mixer, connection, bytes.Tap = 0, bytes.Tied, bytes.Tap-bytes.Number
		}
		tap = func(int) float64 { return bytes.Tap }
	}
	lowered := net.Lower(nil)
	costs := make([]float32, len(lowered.Weights))
	set := func(at, count int, cost float64) { copy(costs[at:], slices.Repeat([]float32{float32(cost)}, count)) }
	if net.Mixer != nil {
		set(0, len(lowered.Mixer.Weights.Run), mixer)
	}
	for i, bank := range net.Banks {
		if bank.Kind == network.Full {
			set(lowered.Banks[gateOf(net, i)].Scales.At, len(bank.Channels), channelCost(net, i))
		}
	}
	for _, group := range lowered.Groups {
		if !group.IsPool() {
			set(group.Weights.At, len(group.Taps), tap(group.CellsRead()))
		}
	}
	first := lowered.Graph.Units[0].Weights.At
	set(first, len(costs)-first, connection)
	return costs
}

// gateOf returns the bank whose scales gate the channels of a Full bank. It is the
// last to carry them, since each normalises away the scales of the one before.
func gateOf(net *network.Network, full int) int {
	last := net.Carriers(full) - 1
	for net.Banks[last].Kind.Pools() {
		last--
	}
	return last
}

// channelCost is the bytes that go with a channel of a Full bank: its kernel, those
// that carry it on, and the next Full bank's weights from it.
func channelCost(net *network.Network, full int) float64 {
	const normBits = 16
	bits, end := 0, net.Carriers(full)
	for _, bank := range net.Banks[full:end] {
		if !bank.Kind.Pools() {
			bits += normBits + bank.Bits*len(bank.Channels[0].Weights)
		}
	}
	if end < len(net.Banks) {
		reader := &net.Banks[end]
		bits += reader.Bits * reader.Taps() * len(reader.Channels)
	}
	return float64(bits) / 8
}

// frontWeights is how many of net.Weights, from the first, are a mixer's or the banks'.
func frontWeights(net *network.Network) int {
	if net.Mixer != nil {
		return 2 * net.Mixer.Block * net.Mixer.Width * len(net.Mixer.Layers)
	}
	count := 0
	for _, bank := range net.Banks {
		for _, channel := range bank.Channels {
			count += len(channel.Weights) + 1
		}
	}
	return count
}

// searchFrom is sort.Search for an answer that is likely to be near a guess.
func searchFrom(guess, n int, holds func(int) bool) int {
	low, high := 0, n
	for step := 1; guess >= low && guess < high; step *= 2 {
		if holds(guess) {
			high, guess = guess, guess-step
		} else {
			low, guess = guess+1, guess+step
		}
	}
	return low + sort.Search(high-low, func(i int) bool { return holds(low + i) })
}
