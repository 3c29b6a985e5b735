package persist

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"

	"github.com/coppice/coppice/network/wire"
)

// Digest hashes the generation, the populations and the archive. It leaves out
// all that may differ between two runs with the same result, and all that
// depends on the test rows.
func (s *State) Digest() string {
	digest := sha256.New()
	add := func(candidate Candidate) {
		net := candidate.Network
		candidate.Network = nil
		digest.Write(wire.Append(encode(candidate), net))
	}
	fmt.Fprintln(digest, "generation", s.Generation)
	for _, members := range s.Rungs {
		fmt.Fprintln(digest, "rung", len(members))
		for _, member := range members {
			add(member)
		}
	}
	fmt.Fprintln(digest, "archive", len(s.Archive))
	for _, champion := range s.Archive {
		add(champion.Candidate)
	}
	return hex.EncodeToString(digest.Sum(nil)[:16])
}
