package mutate

import (
	"cmp"
	"slices"

	"github.com/coppice/coppice/evolve/wiring"
	"github.com/coppice/coppice/network"
	"github.com/coppice/coppice/network/pack"
)

// addChannels widens some banks, until they fill the limit and a little more.
func (e *editor) addChannels() bool {
	const mostExtra, mostFailures = 0.12, 3
	goal, added := float64(e.Limit.Goal(e.Size))*(1+mostExtra*e.random.Float64()), false
	for failures := 0; float64(e.Size.Bytes) < goal && failures < mostFailures; {
		if e.attempt((*editor).widen) {
			added = true
		} else {
			failures++
		}
	}
	return added
}

// widen gives a Full bank new random kernels, which are as yet read faintly or not at all.
func (e *editor) widen() bool {
	const growth = 12
	net := e.Network
	full := e.drawBank(func(bank *network.Bank, _ network.Shape) bool { return bank.Kind == network.Full })
	old, end := len(net.Banks[full].Channels), net.Carriers(full)
	channels := make([]int, old+max(old/growth, 1))
	for c := range channels {
		channels[c] = c
		if c >= old {
			channels[c] = e.random.IntN(old)
		}
	}
	net.SetChannels(full, channels)
	for i := full; i < end; i++ {
		for c, bank := old, &net.Banks[i]; c < len(bank.Channels); c++ {
			bank.Channels[c] = wiring.NewChannel(len(bank.Channels[c].Weights), e.random)
		}
		for unit := range net.Units() {
			for k, c := range unit.Connections {
				if c.Owner == net.Banks[i].ID && int(c.Index)%len(channels) >= old {
					unit.Connections[k].Weight = network.Weight{Value: faintWeight * float32(1-2*e.random.IntN(2))}
				}
			}
		}
	}
	for c := 0; end < len(net.Banks) && c < len(net.Banks[end].Channels); c++ {
		for tap := range slices.Chunk(net.Banks[end].Channels[c].Weights, len(channels)) {
			clear(tap[old:])
		}
	}
	return true
}

// addBank inserts a depthwise bank, a pointwise one or both, each of which about passes its channels on.
func (e *editor) addBank() bool {
	net := e.Network
	below := e.drawBank(func(bank *network.Bank, _ network.Shape) bool { return bank.Kind == network.Full })
	grid, bits := net.Grids()[below+1], net.Banks[below].Bits
	layers := []wiring.Layer{
		{Kind: network.Depthwise, Rows: around(grid.Height), Columns: around(grid.Width), Bits: bits},
		{Kind: network.Full, Rows: wiring.Pointwise, Columns: wiring.Pointwise, Bits: bits},
	}
	layers = pick(e.random, [][]wiring.Layer{layers, layers[:1], layers[:1], layers[1:]})
	for _, layer := range layers {
		bank := wiring.NewBank(net, layer, grid.Channels, grid.Channels, e.random)
		for c := range bank.Channels {
			tap := c
			if layer.Kind == network.Depthwise {
				tap = bank.Taps() / 2
			}
			passOn(&bank.Channels[c], &net.Banks[below].Channels[c], tap)
		}
		e.redirect(net.Banks[below].ID, func(cell network.Source) (network.Source, float32) {
			return network.Source{Owner: bank.ID, Index: cell.Index}, 1
		})
		below++
		net.Banks = slices.Insert(net.Banks, below, bank)
	}
	return grid.Height*grid.Width > 1 || layers[0].Kind == network.Full
}

// around is a window of a position and its neighbours, which keeps a side as long as it is.
func around(side int) network.Slide {
	if side == 1 {
		return wiring.Pointwise
	}
	return network.Slide{Window: 3, Stride: 1, Dilation: 1, Padding: 1}
}

// passOn makes a random channel follow the one under a tap. Normalising takes
// that one's mean and spread away, so it gets about those of a rectified normal.
func passOn(channel, under *network.Channel, tap int) {
	const damping, rectifiedMean, rectifiedSpread = 0.1, 0.4, 0.6
	for k := range channel.Weights {
		channel.Weights[k].Value *= damping
	}
	channel.Weights[tap].Value = 1
	channel.Scale.Value = rectifiedSpread * max(under.Scale.Value, damping)
	channel.Bias = max(rectifiedMean*under.Scale.Value+under.Bias/2, under.Bias, 0)
}

// removeBank removes a bank that keeps its channels apart, or a Full one between
// two others, whose reader then starts afresh.
func (e *editor) removeBank() bool {
	net := e.Network
	i := e.random.IntN(len(net.Banks))
	if i == 0 || i == len(net.Banks)-1 {
		return false
	}
	if net.Banks[i].Kind == network.Full {
		end := net.Carriers(i)
		if end == len(net.Banks) {
			return false
		}
		net.RemoveBanks(i, end)
		e.renew(i)
		return true
	}
	net.RemoveBanks(i, i+1)
	return true
}

// renew gives a bank random kernels for what it now reads.
func (e *editor) renew(i int) {
	bank := &e.Network.Banks[i]
	layer := wiring.Layer{Kind: bank.Kind, Rows: bank.Rows, Columns: bank.Columns, Bits: cmp.Or(bank.Bits, e.Network.Bits)}
	renewed := wiring.NewBank(e.Network, layer, e.Network.Grids()[i].Channels, len(bank.Channels), e.random)
	renewed.ID = bank.ID
	*bank = renewed
}

// changeKind swaps a pool for another or for depthwise kernels, or those for a
// pool. Or it cuts a Full bank into a depthwise and a pointwise one.
func (e *editor) changeKind() bool {
	net := e.Network
	i := e.random.IntN(len(net.Banks))
	bank := &net.Banks[i]
	if i == 0 || bank.Taps() == 1 {
		return false
	}
	if bank.Kind == network.Full {
		layer := wiring.Layer{Kind: network.Depthwise, Rows: bank.Rows, Columns: bank.Columns, Bits: bank.Bits}
		bank.Rows, bank.Columns = wiring.Pointwise, wiring.Pointwise
		net.Banks = slices.Insert(net.Banks, i, wiring.NewBank(net, layer, net.Grids()[i].Channels, 0, e.random))
		e.renew(i + 1)
		return true
	}
	kinds := []network.BankKind{network.Depthwise, network.MeanPool, network.MaxPool}
	if grid := net.Grids()[i]; grid.Height == 1 && i == len(net.Banks)-1 && covers(bank, grid) {
		kinds = append(kinds, network.MeanMax)
		if wiring.Unaligned(e.Schema) {
			kinds = kinds[1:]
		}
	}
	bank.Kind = pick(e.random, slices.DeleteFunc(kinds, func(kind network.BankKind) bool { return kind == bank.Kind }))
	e.renew(i)
	return true
}

// changeBits gives the graph, the mixer or one bank a bit more or less for each weight.
func (e *editor) changeBits() bool {
	net := e.Network
	if net.Bits == 0 {
		return false
	}
	widths := []*int{&net.Bits}
	if net.Mixer != nil && len(net.Mixer.Layers) > 0 {
		widths = append(widths, &net.Mixer.Bits)
	}
	for i := range net.Banks {
		if !net.Banks[i].Kind.Pools() {
			widths = append(widths, &net.Banks[i].Bits)
		}
	}
	bits := pick(e.random, widths)
	changed := *bits + pick(e.random, []int{-1, 1})
	if changed < network.LeastBits || changed > network.MostBits {
		return false
	}
	*bits = changed
	e.Size = pack.Measure(net, e.Schema)
	return true
}

// splice puts the top of a mate's stack, with its graph, on the child's banks up
// to a place where their grids agree.
func (e *editor) splice(mate *network.Network) bool {
	net := e.Network
	grids, theirs := net.Grids(), mate.Grids()
	cut, from := 1+e.random.IntN(len(net.Banks)), -1
	for _, j := range e.random.Perm(len(mate.Banks)) {
		if j > 0 && mate.Banks[j].Kind == network.Full && theirs[j].Height == grids[cut].Height && theirs[j].Width == grids[cut].Width {
			from = j
		}
	}
	if from < 0 {
		return false
	}
	bottom, own := net.Banks[:cut], *net
	*net = *mate.Clone()
	net.FrontEnd, net.Shape, net.Inputs = own.FrontEnd, own.Shape, own.Inputs
	net.RemoveBanks(0, from)
	net.Banks = slices.Concat(bottom, net.Banks)
	// Relatives share ids, and their channels still mean much the same.
	if bottom[cut-1].ID != mate.Banks[from-1].ID || grids[cut] != theirs[from] {
		e.renew(cut)
	}
	return true
}
