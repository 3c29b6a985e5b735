package dataset

import (
	"github.com/coppice/coppice/network"
	"github.com/coppice/coppice/network/kernel"
)

// Data is a data set that is split, encoded and laid out for training. Nothing
// changes it once it is loaded, so workers share it.
type Data struct {
	Name   string
	Schema network.Schema
	Split  network.Split
	// Exhaustive marks a truth table, whose three parts all hold every row.
	Exhaustive              bool
	Train, Validation, Test Part
	// Notes say what was left out or dropped, a line each.
	Notes []string
}

// Part is a set of rows in a shuffled order.
type Part struct {
	Rows  int
	Tiles []Tile
	// Groups numbers the group or the stretch of each held-out row, from 0. It is nil
	// where rows have nothing to do with each other.
	Groups []int32
}

// Tile is up to kernel.Rows rows with their targets. Only a part's last tile
// may be short, and its padding is zero.
type Tile struct {
	network.Tile
	Rows int
	// Targets are class indices, or values standardised as the schema says.
	Targets kernel.Lane
}
