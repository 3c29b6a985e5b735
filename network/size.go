package network

// Size is how large a trimmed network is, by each measure.
type Size struct {
	// Connections is the multiply-adds of one prediction, plus the additions
	// of any transform.
	Connections int `json:"connections"`
	// Bytes is the length of the packed table; see package pack.
	Bytes int `json:"bytes"`
	// Parameters is the count of distinct trained numbers.
	Parameters int `json:"parameters"`
	// Flash and RAM are the bytes that the integer C needs on a Cortex-M0, code
	// included. A search knows them only for quantised networks.
	Flash int `json:"flash,omitzero"`
	RAM   int `json:"ram,omitzero"`
}

// Measure names the size that a search keeps down.
type Measure string

// The measures.
const (
	ByConnections Measure = "connections"
	ByBytes       Measure = "bytes"
)

// By returns the size under one measure.
func (s Size) By(measure Measure) int {
	if measure == ByBytes {
		return s.Bytes
	}
	return s.Connections
}

// Connections counts Size.Connections.
func (n *Network) Connections() int { return n.Lower(nil).Connections() }
