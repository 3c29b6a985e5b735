package dataset

import (
	"github.com/coppice/coppice/fitness/dataset/internal/encode"
	"github.com/coppice/coppice/network"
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

// Tile is up to 64 rows with their targets.
type Tile = encode.Tile

// Span is where a signal lies among the samples of its part.
type Span = encode.Span
