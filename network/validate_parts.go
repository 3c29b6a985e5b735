package network

import (
	"errors"
	"fmt"
	"slices"

	"github.com/coppice/coppice/network/switchnet"
)

func (v *validator) mixer(m *Mixer) error {
	if m == nil {
		return nil
	}
	switch {
	case !powerOfTwo(m.Width) || m.Width < v.network.Inputs || m.Width > MaxMixerWidth:
		return fmt.Errorf("its width %d is not a power of two from %d to %d", m.Width, v.network.Inputs, MaxMixerWidth)
	case (m.Block != 0 || len(m.Layers) > 0) && (!powerOfTwo(m.Block) || m.Block > m.Width):
		return fmt.Errorf("its block %d is not a power of two up to its width %d", m.Block, m.Width)
	case !slices.Contains(switchnet.Rules, m.Signs.Rule):
		return fmt.Errorf("its sign rule %q is none of %v", m.Signs.Rule, switchnet.Rules)
	case m.Signs.Shift > 31:
		return fmt.Errorf("its signs shift by %d, beyond 31", m.Signs.Shift)
	}
	for i, layer := range m.Layers {
		if want := 2 * int64(m.Block) * int64(m.Width); int64(len(layer)) != want {
			return fmt.Errorf("layer %d has %d weights, not %d", i, len(layer), want)
		}
		for k, weight := range layer {
			if err := v.weight(weight); err != nil {
				return fmt.Errorf("layer %d, place %d: %w", i, k, err)
			}
		}
	}
	return nil
}

func powerOfTwo(n int) bool { return n > 0 && n&(n-1) == 0 }

func (v *validator) group(g *Group) error {
	if !within(g.Shape(), maxCells) || g.Stride < 1 || g.Stride > MaxInputs {
		return fmt.Errorf("%d×%d cells at stride %d is not a placement", g.Height, g.Width, g.Stride)
	}
	taps := int64(len(g.Taps))
	if pool := g.Pool; pool != nil {
		if taps > 0 || g.Bias != 0 || g.Activation != Identity {
			return errors.New("a pool takes no taps, bias or activation")
		}
		if err := v.window(g, pool.Source, pool.Height, pool.Width); err != nil {
			return err
		}
		taps = int64(pool.Height * pool.Width)
	}
	for _, tap := range g.Taps {
		if err := v.window(g, tap.Source, 1, 1); err != nil {
			return err
		}
	}
	if err := v.countCells(int64(g.Shape().Len()), taps); err != nil {
		return err
	}
	if v.cellConnections > maxGroupConnections {
		return fmt.Errorf("the groups have over %d connections", maxGroupConnections)
	}
	if err := v.sum(g.Activation, g.Bias, g.Taps); err != nil {
		return err
	}
	return v.declare(g.ID, owner{shape: g.Shape()})
}

func (v *validator) countCells(cells, fanIn int64) error {
	v.cells += cells
	v.cellConnections += cells * fanIn
	if v.cells > maxCells || v.cellConnections > maxCellConnections {
		return fmt.Errorf("the network has over %d cells or over %d connections of cells", maxCells, maxCellConnections)
	}
	return nil
}

// window checks that what the first cell reads at a corner stays inside its
// source all the way to the last cell.
func (v *validator) window(g *Group, corner Source, height, width int) error {
	shape := v.network.Shape
	if corner.Owner != Features {
		shape = v.owners[corner.Owner].shape
	}
	if corner.Index < 0 || int(corner.Index) >= shape.Len() {
		return fmt.Errorf("it reads %s, which is in neither the image nor an earlier group", corner.describe())
	}
	fits := func(start, window, cells, side int) bool {
		return window >= 1 && int64(window) <= int64(side-start)-int64(cells-1)*int64(g.Stride)
	}
	row, column, _ := shape.Position(int(corner.Index))
	if !fits(row, height, g.Height, shape.Height) || !fits(column, width, g.Width, shape.Width) {
		return fmt.Errorf("sliding from %s, it leaves its source of %d×%d", corner.describe(), shape.Height, shape.Width)
	}
	return nil
}
