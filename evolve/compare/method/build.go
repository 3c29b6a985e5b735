package method

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"sort"

	"github.com/coppice/coppice/evolve/wiring"
	"github.com/coppice/coppice/network"
	"github.com/coppice/coppice/network/pack"
)

const (
	// mostConnections bounds the memory that an untrained network takes.
	mostConnections = 50_000_000
	// MaxWidth bounds a hidden layer.
	MaxWidth = 10_000
)

// errNoFit is the error for a method that has no network within the size.
var errNoFit = errors.New("the size is too small")

// Build returns the untrained network that a recipe starts from.
func (p Problem) Build(r Recipe) (*network.Network, error) {
	schema := &p.Data.Schema
	if count := wiring.Capacity(schema, r.Hidden); count > mostConnections && r.Method != Narrow {
		return nil, fmt.Errorf("layers of these widths have %d connections, past the limit of %d; narrow them", count, mostConnections)
	}
	var net *network.Network
	switch {
	case r.Method == SwitchNet:
		return p.switchNet(r)
	case r.Method.IsStack():
		return p.convnet(r)
	case r.Method == Narrow:
		return p.narrow(r)
	case r.Method.startsSparse():
		net = p.sparse(r)
	default:
		random := r.random()
		net = wiring.Dense(schema, r.Hidden, random)
		if r.Skips {
			addSkips(net, random)
		}
	}
	activate(net, r.Activation)
	wake(net)
	return net, nil
}

// wake turns round each unit whose weights are all negative, as is common where
// they are few. Its sources may never be negative, and then it would never learn.
func wake(net *network.Network) {
	for _, unit := range net.Hidden {
		if !slices.ContainsFunc(unit.Connections, func(c network.Connection) bool { return c.Value > 0 }) {
			for i := range unit.Connections {
				unit.Connections[i].Value *= -1
			}
		}
	}
}

func (r Recipe) random() *rand.Rand { return rand.New(rand.NewPCG(r.Draw, 2)) }

func activate(net *network.Network, activation network.Activation) {
	for i := range net.Hidden {
		net.Hidden[i].Activation = activation
	}
}

// addSkips connects each unit to the layers before the one that it reads. The
// inputs are among them only if they are too few to add much to the cost.
func addSkips(net *network.Network, random *rand.Rand) {
	var before []network.Source
	if net.Inputs <= 4*len(net.Hidden) {
		for input := range int32(net.Inputs) {
			before = append(before, network.Source{Index: input})
		}
	}
	for _, unit := range net.Hidden {
		before = append(before, network.Source{Owner: unit.ID})
	}
	for unit := range net.Units() {
		layerBelow := func(source network.Source) bool {
			return slices.ContainsFunc(unit.Connections, func(c network.Connection) bool { return c.Source == source })
		}
		if skipped := slices.IndexFunc(before, layerBelow); skipped > 0 && unit.Connections[0].Owner != network.Features {
			unit.Connections = append(unit.Connections, wiring.Connect(before[:skipped], 0.3, random)...)
		}
	}
	net.Sort()
}

func (p Problem) switchNet(r Recipe) (*network.Network, error) {
	schema, random := &p.Data.Schema, r.random()
	r.Mixer.Signs = wiring.DrawSigns(r.Mixer.Signs.Rule, random)
	net, err := wiring.SwitchNet(schema, r.Mixer, r.Hidden, random)
	if err == nil && !r.Mixer.Fits(net.Inputs, schema.Outputs(), p.Limit) {
		return nil, fmt.Errorf("%w: the mixer alone has %d connections; raise the size", errNoFit, r.Mixer.Connections(net.Inputs))
	}
	return net, err
}

func (p Problem) sparse(r Recipe) *network.Network {
	draw := func(connections int) *network.Network {
		return wiring.Sparse(&p.Data.Schema, r.Hidden, connections, r.random())
	}
	if p.Limit.Measure != network.ByBytes {
		return draw(p.Limit.Size)
	}
	count := largest(8*p.Limit.Size, func(count int) bool { return p.fits(draw(count), r) })
	return draw(max(int(max(r.Cut, 1)*float64(count)), 1))
}

// narrow widens the recipe's layers in proportion as far as the size allows,
// and gives the room that is left to the last. It drops layers until some fit.
func (p Problem) narrow(r Recipe) (*network.Network, error) {
	schema := &p.Data.Schema
	dense := func(widths []int) *network.Network { return wiring.Dense(schema, widths, r.random()) }
	fits := func(widths []int) bool {
		count := wiring.Capacity(schema, widths)
		if p.Limit.Measure != network.ByBytes {
			return count <= p.Limit.Size
		}
		return count <= 8*p.Limit.Size && p.fits(dense(widths), r)
	}
	for shape := r.Hidden; len(shape) > 0; shape = shape[:len(shape)-1] {
		withFirst := func(width int) []int { return scaled(shape, float64(width)/float64(shape[0])) }
		first := largest(MaxWidth, func(width int) bool { return fits(withFirst(width)) })
		if first == 0 {
			continue
		}
		widths := withFirst(first)
		withLast := func(width int) []int { return append(slices.Clone(widths[:len(widths)-1]), width) }
		widths = withLast(largest(MaxWidth, func(width int) bool { return fits(withLast(width)) }))
		net := dense(widths)
		activate(net, r.Activation)
		// A bottleneck cannot afford to lose half of what each unit carries.
		if len(widths) > 1 && first < min(schema.Outputs(), net.Inputs) {
			for i := range first {
				net.Hidden[i].Activation = network.Identity
			}
		}
		return net, nil
	}
	if fits(nil) {
		return dense(nil), nil
	}
	return nil, fmt.Errorf("%w: a dense network for this data has at least %d connections; raise the size",
		errNoFit, min(wiring.Capacity(schema, nil), wiring.Capacity(schema, []int{1})))
}

// fits reports whether an untrained network, which it spoils, will be within a limit in bytes.
func (p Problem) fits(net *network.Network, r Recipe) bool {
	if r.Bits > 0 {
		return p.Limit.Admits(pack.Measure(r.quantised(net), &p.Data.Schema))
	}
	if shared := r.Genes.Sharing.Values; shared > 0 {
		for i, weight := range net.Weights() {
			weight.Tie = uint16(1 + i%shared)
		}
	}
	pack.Round(net)
	return p.Limit.Admits(pack.Measure(net, &p.Data.Schema))
}

// largest returns the last number from 1 to most that holds, or 0.
func largest(most int, holds func(int) bool) int {
	return sort.Search(most, func(i int) bool { return !holds(i + 1) })
}

// Reinitialised returns a copy of a trained network with fresh weights. Its
// wiring stays, with its banks, its groups and the mixer's weights that are off.
func Reinitialised(trained *network.Network, seed uint64) *network.Network {
	net, random := trained.Clone(), rand.New(rand.NewPCG(seed, 3))
	redraw := func(connections []network.Connection) {
		for i, fresh := range wiring.Connect(make([]network.Source, len(connections)), 1, random) {
			connections[i].Weight = fresh.Weight
		}
	}
	for _, group := range net.Groups {
		redraw(group.Taps)
	}
	for _, bank := range net.Banks {
		for c, channel := range bank.Channels {
			bank.Channels[c] = wiring.NewChannel(len(channel.Weights), random)
		}
	}
	for unit := range net.Units() {
		redraw(unit.Connections)
	}
	for _, bias := range net.Biases() {
		*bias = 0
	}
	if net.Mixer != nil {
		for depth, layer := range wiring.PlanOf(net).Mixer(net.Inputs, random).Layers {
			for i, fresh := range layer {
				if weight := &net.Mixer.Layers[depth][i]; weight.Value != 0 {
					*weight = fresh
				}
			}
		}
	}
	net.Gain = 1
	wake(net)
	return net
}
