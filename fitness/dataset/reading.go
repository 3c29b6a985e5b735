package dataset

import "github.com/coppice/coppice/network"

// Reading says how to read a source. The zero value works everything out.
type Reading = network.Reading
