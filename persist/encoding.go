package persist

import (
	"encoding/binary"
	"math"

	"github.com/fxamacker/cbor/v2"
)

var (
	le = binary.LittleEndian

	// Nil and empty are written alike, so that a digest survives a round trip.
	encoder = must(cbor.EncOptions{Sort: cbor.SortCoreDeterministic, NilContainers: cbor.NilContainerAsEmpty}.EncMode())
	// Paths need not be UTF-8.
	decoder = must(cbor.DecOptions{
		UTF8: cbor.UTF8DecodeInvalid, MaxArrayElements: math.MaxInt32, MaxMapPairs: math.MaxInt32,
	}.DecMode())
)

// must is for errors that only a fault in this package's own types could cause.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func encode(value any) []byte { return must(encoder.Marshal(value)) }
