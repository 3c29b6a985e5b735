package dataset

import "github.com/coppice/coppice/network"

// Reading says how to read a source. The zero value works everything out.
type Reading struct {
	// Test is a second source that holds the test rows.
	Test string `toml:"test,omitempty" json:"test,omitempty"`
	// Target is the column to predict, by name or by number from 1.
	Target string `toml:"target,omitempty" json:"target,omitempty"`
	// Ignore lists columns to leave out, by name or by number from 1.
	Ignore []string     `toml:"ignore,omitempty" json:"ignore,omitempty"`
	Task   network.Task `toml:"task,omitempty" json:"task,omitempty"`
	// Shape makes each row an image: HEIGHTxWIDTH or HEIGHTxWIDTHxCHANNELS.
	Shape string `toml:"shape,omitempty" json:"shape,omitempty"`
}
