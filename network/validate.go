package network

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/coppice/coppice/network/internal/program"
)

// Limits beyond which a network is refused, so that a small file cannot ask
// for all of a machine's memory.
const (
	// MaxInputs bounds the inputs.
	MaxInputs = 1 << 20
	// maxCells bounds the cells of all banks or groups together, read or not.
	maxCells = 1 << 20
	// maxCellConnections bounds the connections of those cells.
	maxCellConnections = 1 << 26
	// maxGroupConnections is lower, since those of groups are listed one by one. No size limit reaches it.
	maxGroupConnections = 1 << 24
)

// Validate reports the first fault that would make the network unsafe or
// meaningless to compute. It need not be trimmed.
func (n *Network) Validate() error {
	switch {
	case n == nil:
		return errors.New("there is no network")
	case n.Inputs < 1 || n.Inputs > MaxInputs:
		return fmt.Errorf("the network has %d inputs, outside 1 to %d", n.Inputs, MaxInputs)
	case n.Shape != Shape{} && (!within(n.Shape, MaxInputs) || n.Shape.Len() != n.Inputs):
		return fmt.Errorf("the shape %d×%d×%d does not hold %d inputs", n.Shape.Height, n.Shape.Width, n.Shape.Channels, n.Inputs)
	case len(n.Outputs) == 0:
		return errors.New("the network has no outputs")
	case !finite(n.Gain) || n.Gain <= 0:
		return fmt.Errorf("the gain is %v, not a positive number", n.Gain)
	case n.Mixer != nil && len(n.Groups) > 0:
		return errors.New("the network has both a mixer and groups")
	}
	if n.FrontEnd != nil {
		if err := n.FrontEnd.Validate(); err != nil {
			return fmt.Errorf("front end: %w", err)
		}
		if out := n.FrontEnd.Out(); out != n.Shape {
			return fmt.Errorf("the front end gives %d frames of %d features, which is not the network's shape", out.Width, out.Channels)
		}
	}
	v := validator{network: n, owners: make(map[ID]owner, len(n.Groups)+len(n.Hidden))}
	if err := v.mixer(n.Mixer); err != nil {
		return fmt.Errorf("mixer: %w", err)
	}
	if err := v.quantised(); err != nil {
		return err
	}
	for i := range n.Groups {
		if err := v.group(&n.Groups[i]); err != nil {
			return fmt.Errorf("group %d: %w", n.Groups[i].ID, err)
		}
	}
	for i := range n.Hidden {
		if err := v.hidden(i); err != nil {
			return fmt.Errorf("unit %d: %w", n.Hidden[i].ID, err)
		}
	}
	for i := range n.Outputs {
		if n.Outputs[i].ID != 0 {
			return fmt.Errorf("output %d has an id, which only hidden units, banks and groups take", i)
		}
		if err := v.unit(&n.Outputs[i], math.MaxInt64); err != nil {
			return fmt.Errorf("output %d: %w", i, err)
		}
	}
	return nil
}

// validator walks a network in the order of computing. An owner is known only
// once it has been passed, which is what rules out cycles.
type validator struct {
	network                *Network
	owners                 map[ID]owner
	magnitudes             []float32 // by tie
	cells, cellConnections int64
}

// owner is a bank or a group, which has a shape, or a unit, which has a depth.
type owner struct {
	shape Shape
	depth int32
}

func (v *validator) declare(id ID, o owner) error {
	if id == Features {
		return errors.New("ids start at 1")
	}
	if _, taken := v.owners[id]; taken {
		return errors.New("its id is used twice")
	}
	v.owners[id] = o
	return nil
}

func (v *validator) hidden(i int) error {
	unit := &v.network.Hidden[i]
	if i > 0 && unit.Depth < v.network.Hidden[i-1].Depth {
		return errors.New("hidden units are not in order of depth")
	}
	if err := v.unit(unit, int64(unit.Depth)); err != nil {
		return err
	}
	return v.declare(unit.ID, owner{depth: unit.Depth})
}

func (v *validator) unit(u *Unit, depth int64) error {
	features := v.network.FeatureCount()
	for _, c := range u.Connections {
		values := features
		if c.Owner != Features {
			source, known := v.owners[c.Owner]
			values = source.shape.Len()
			if values == 0 {
				if !known || int64(source.depth) >= depth {
					return fmt.Errorf("it reads %d, which is no bank, no group and no unit of a lower depth (a cycle, or a wrong id)", c.Owner)
				}
				values = 1
			}
		}
		if c.Index < 0 || int(c.Index) >= values {
			return fmt.Errorf("it reads %s, outside 0 to %d", c.describe(), values-1)
		}
	}
	return v.sum(u.Activation, u.Bias, u.Connections)
}

// sum checks what units and groups have in common.
func (v *validator) sum(activation Activation, bias float32, connections []Connection) error {
	if activation >= program.Activations {
		return fmt.Errorf("%v is unknown", activation)
	}
	if !finite(bias) {
		return fmt.Errorf("its bias is %v", bias)
	}
	for _, c := range connections {
		if err := v.weight(c.Weight); err != nil {
			return fmt.Errorf("from %s: %w", c.describe(), err)
		}
	}
	if source, found := repeatedSource(connections); found {
		return fmt.Errorf("it reads %s twice", source.describe())
	}
	return nil
}

func (v *validator) weight(w Weight) error {
	if !finite(w.Value) || !finite(w.Threshold) || !finite(w.Moment) {
		return fmt.Errorf("the weight %v, its threshold %v and its moment %v must be finite", w.Value, w.Threshold, w.Moment)
	}
	if w.Tie == 0 || w.Value == 0 {
		return nil
	}
	if missing := int(w.Tie) + 1 - len(v.magnitudes); missing > 0 {
		v.magnitudes = append(v.magnitudes, make([]float32, missing)...)
	}
	magnitude := max(w.Value, -w.Value)
	if known := v.magnitudes[w.Tie]; known != 0 && known != magnitude {
		return fmt.Errorf("tie %d has the two magnitudes %v and %v", w.Tie, known, magnitude)
	}
	v.magnitudes[w.Tie] = magnitude
	return nil
}

func repeatedSource(connections []Connection) (Source, bool) {
	key := func(s Source) uint64 { return uint64(s.Owner)<<32 | uint64(uint32(s.Index)) }
	ascending := true
	for i := 1; ascending && i < len(connections); i++ {
		ascending = key(connections[i-1].Source) < key(connections[i].Source)
	}
	if ascending {
		return Source{}, false
	}
	keys := make([]uint64, len(connections))
	for i, c := range connections {
		keys[i] = key(c.Source)
	}
	slices.Sort(keys)
	for i, k := range keys[1:] {
		if k == keys[i] {
			return Source{ID(k >> 32), int32(k)}, true
		}
	}
	return Source{}, false
}

// describe is not String, which Connection would inherit.
func (s Source) describe() string {
	if s.Owner == Features {
		return fmt.Sprintf("feature %d", s.Index)
	}
	return fmt.Sprintf("value %d of id %d", s.Index, s.Owner)
}

// within reports whether the shape holds from 1 to limit values, checking each
// side first so that their product cannot overflow.
func within(s Shape, limit int) bool {
	return min(s.Height, s.Width, s.Channels) >= 1 && max(s.Height, s.Width, s.Channels) <= limit &&
		int64(s.Height)*int64(s.Width)*int64(s.Channels) <= int64(limit)
}

func finite(x float32) bool { return x >= -math.MaxFloat32 && x <= math.MaxFloat32 }
