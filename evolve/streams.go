package evolve

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	eaoptrand "math/rand"
	"math/rand/v2"
)

// derive returns the seed of the random stream for one purpose at one place in
// a search. Nothing stores a generator's state.
func derive(seed uint64, purpose string, place ...int) uint64 {
	sum := sha256.Sum256(fmt.Append(nil, seed, purpose, place))
	return binary.LittleEndian.Uint64(sum[:])
}

func newRandom(seed uint64) *rand.Rand { return rand.New(rand.NewPCG(seed, 1)) }

// newEaoptRandom returns the older kind of generator that eaopt takes. The
// standard source for it keeps only 31 bits of a seed, and is slow to set up.
func newEaoptRandom(seed uint64) *eaoptrand.Rand {
	return eaoptrand.New(eaoptSource{newRandom(seed)})
}

type eaoptSource struct{ *rand.Rand }

func (s eaoptSource) Int63() int64 { return s.Int64() }
func (eaoptSource) Seed(int64)     {}
