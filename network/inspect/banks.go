package inspect

import (
	"github.com/coppice/coppice/network"
	"github.com/coppice/coppice/network/pack"
)

// Bank describes a layer of a stack.
type Bank struct {
	Kind    network.BankKind `json:"kind"`
	Rows    network.Slide    `json:"rows"`
	Columns network.Slide    `json:"columns"`
	// Shape is that of its cells.
	Shape network.Shape `json:"shape"`
	// Bits is zero for a pool. Bytes is its share of the packed table.
	Bits        int `json:"bits"`
	Bytes       int `json:"bytes"`
	Connections int `json:"connections"`
}

// Banks describes the banks of a trimmed network, from the image up.
func Banks(net *network.Network, schema *network.Schema) (banks []Bank) {
	if len(net.Banks) == 0 {
		return nil
	}
	lowered := net.Lower(schema)
	stack := pack.PackQuantised(lowered).Stack
	for i, b := range lowered.Banks {
		banks = append(banks, Bank{b.Kind, b.Rows, b.Columns, b.Out, b.Bits, stack.Bytes(i), b.Connections()})
	}
	return banks
}
