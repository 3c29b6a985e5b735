package network

import "github.com/coppice/coppice/network/kernel"

// Tile holds the inputs of kernel.Rows rows, input by input. One of Floats and
// Bytes is set: images stay bytes, to be multiplied by Scale when loaded.
type Tile struct {
	Floats []kernel.Lane
	Bytes  [][kernel.Rows]uint8
	Scale  float32
}
