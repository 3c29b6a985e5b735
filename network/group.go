package network

import (
	"slices"

	"github.com/coppice/coppice/network/internal/program"
)

// Shape is the Height, Width and Channels of an image, or of a grid of cells.
// Values are numbered row by row, with the channels of one position side by side.
type Shape = program.Shape

// Group is a convolution: one unit repeated over a grid of cells. Where the
// first cell reads a source at (row, column), the cell at (r, c) reads the
// same owner at (row + r·Stride, column + c·Stride). There is no padding, so
// every such position must exist. Only cells that are read are computed.
type Group struct {
	ID         ID         `json:"id"`
	Height     int        `json:"height"`
	Width      int        `json:"width"`
	Stride     int        `json:"stride"`
	Activation Activation `json:"activation"`
	Bias       float32    `json:"bias"`
	// Taps are the first cell's connections, to the image or to earlier groups.
	Taps []Connection `json:"taps,omitempty"`
	// Pool takes the place of Taps in a group that averages. Such a group has
	// no bias and no activation.
	Pool *Pool `json:"pool,omitempty"`
}

// Pool is the window that the first cell of an averaging group covers. The
// source is its top left corner.
type Pool struct {
	Source
	Height int `json:"height"`
	Width  int `json:"width"`
}

// Shape is the grid of the group's cells.
func (g *Group) Shape() Shape { return Shape{Height: g.Height, Width: g.Width, Channels: 1} }

// Clone returns a copy that shares no memory with g.
func (g *Group) Clone() Group {
	clone := *g
	clone.Taps = slices.Clone(g.Taps)
	if g.Pool != nil {
		pool := *g.Pool
		clone.Pool = &pool
	}
	return clone
}

// ShapeOf returns the geometry of the image, a bank or a group, and the zero Shape
// for any other owner.
func (n *Network) ShapeOf(owner ID) Shape {
	if owner == Features {
		return n.Shape
	}
	grid := n.Shape
	for i := range n.Banks {
		grid = n.Banks[i].Over(grid)
		if n.Banks[i].ID == owner {
			return grid
		}
	}
	for i := range n.Groups {
		if n.Groups[i].ID == owner {
			return n.Groups[i].Shape()
		}
	}
	return Shape{}
}

// Kernel returns the connections of a group's first cell, spelling out those
// that a pool implies.
func (n *Network) Kernel(g *Group) []Connection {
	if g.Pool == nil {
		return g.Taps
	}
	shape := n.ShapeOf(g.Pool.Owner)
	share := Weight{Value: 1 / float32(g.Pool.Height*g.Pool.Width)}
	kernel := make([]Connection, 0, g.Pool.Height*g.Pool.Width)
	for row := range g.Pool.Height {
		for column := range g.Pool.Width {
			index := g.Pool.Index + int32(shape.Index(row, column, 0))
			kernel = append(kernel, Connection{Source: Source{g.Pool.Owner, index}, Weight: share})
		}
	}
	return kernel
}
