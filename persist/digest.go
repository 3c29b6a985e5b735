package persist

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"

	"github.com/coppice/coppice/network/wire"
)

// Digest hashes the generation, the populations, the archive and the networks beside those. It leaves out
// all that may differ between two runs with the same result, and all that
// depends on the test rows.
func (s *State) Digest() string {
	digest := sha256.New()
	add := func(c Candidate) {
		// These keys are the digest's own, so that a run keeps its digest in every format.
		digest.Write(wire.Append(wire.Marshal(map[string]any{
			"ID": c.ID, "Network": nil, "Genes": c.Genes, "Size": c.Size, "Validation": c.Validation,
			"Selection": c.Selection, "Born": c.Born, "Trend": c.Trend, "Grace": c.Grace,
		}), c.Network))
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
		digest.Write(champion.Chosen)
	}
	for _, candidate := range s.Beside() {
		add(candidate)
	}
	return hex.EncodeToString(digest.Sum(nil)[:16])
}
