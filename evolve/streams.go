package evolve

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"math/rand/v2"
)

// derive returns the seed of the random stream for one purpose at one place in
// a search. Nothing stores a generator's state.
func derive(seed uint64, purpose string, place ...int) uint64 {
	sum := sha256.Sum256(fmt.Append(nil, seed, purpose, place))
	return binary.LittleEndian.Uint64(sum[:])
}

func newRandom(seed uint64) *rand.Rand { return rand.New(rand.NewPCG(seed, 1)) }
