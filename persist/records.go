package persist

import (
	"github.com/coppice/coppice/fitness"
	"github.com/coppice/coppice/network"
)

// State is a search at the end of a generation: all that the next one needs.
// Generation 0 is the founders. Neither a state nor its networks change once made.
type State struct {
	Generation int
	// Rungs holds each rung's population, from the smallest size limit up.
	Rungs [][]Candidate
	// Archive holds the best candidate ever seen for each rung and family.
	Archive []Champion
	// Improved is the last generation that changed the archive.
	Improved int
	// Failures counts those of the Evaluations that diverged or panicked.
	Evaluations, Failures int
	Work                  float64
	// Reasons says why evaluations failed.
	Reasons Reasons
	// Operators says how the children of each mutation fared, by its name.
	Operators map[string]Tally
}

// Candidate is a trained network with the genes that trained it.
type Candidate struct {
	ID         string
	Network    *network.Network
	Genes      fitness.Genes
	Size       network.Size
	Validation fitness.Score
	Selection  float64
	// Born is the generation that made it.
	Born int
	// Trend is the selection loss averaged over its recent ancestors.
	Trend float64
	// Grace is the generation until which its lineage cannot be replaced.
	Grace int
}

// Champion is a member of the archive, with what readers need without the data.
type Champion struct {
	Candidate
	// Test is always by the standard loss, whatever the run trains for.
	Test fitness.Assessment
	// Ranges holds the least and greatest value of each node of Network.Expand.
	Ranges []network.Range
}

// Tally counts the children of one mutation.
type Tally struct {
	// Tried children Survived if they replaced their parent, and Improved if they beat it.
	Tried, Survived, Improved int
}
