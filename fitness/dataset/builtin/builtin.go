// Package builtin holds the data sets that need no file. Each always has the
// same rows.
package builtin

import "github.com/coppice/coppice/network"

// Set is a classification, with Pixels if it has a Shape and otherwise Values.
type Set struct {
	Shape  network.Shape
	Pixels [][]uint8
	// Columns names the Values.
	Columns []string
	Values  [][]float32
	Labels  []string
}

// Sets makes each set, by name.
var Sets = map[string]func() Set{
	"digits":  digits,
	"edges":   edges,
	"parity":  func() Set { return parity(6) },
	"spirals": spirals,
	"xor":     func() Set { return parity(2) },
}
