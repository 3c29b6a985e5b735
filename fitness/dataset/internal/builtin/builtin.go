// Package builtin holds the data sets that need no file. Each always has the
// same rows.
package builtin

import "github.com/coppice/coppice/fitness/dataset/internal/arrays"

// Sets makes each set, by name.
var Sets = map[string]func() *arrays.Source{
	"digits":  digits,
	"edges":   edges,
	"parity":  func() *arrays.Source { return parity("parity", 6) },
	"spirals": spirals,
	"xor":     func() *arrays.Source { return parity("xor", 2) },
}
