package persist

import (
	"cmp"
	"slices"

	"github.com/coppice/coppice/fitness"
	"github.com/coppice/coppice/network"
	"github.com/coppice/coppice/network/wire"
)

// State is a search at the end of a generation: all that the next one needs.
// Generation 0 is the founders. Neither a state nor its networks change once made.
type State struct {
	Generation int `cbor:"generation"`
	// Rungs holds each rung's population, from the smallest size limit up.
	Rungs [][]Candidate `cbor:"-"`
	// Archive holds the best candidate ever seen for each rung and family.
	Archive []Champion `cbor:"-"`
	// Trainees are on a course beside the rungs. Teacher, unless nil, labels distorted images.
	Trainees []Candidate `cbor:"-"`
	Teacher  *Candidate  `cbor:"-"`
	// Improved is the last generation that changed the archive.
	Improved int `cbor:"improved"`
	// Failures counts those of the Evaluations that diverged or panicked.
	Evaluations int     `cbor:"evaluations"`
	Failures    int     `cbor:"failures"`
	Work        float64 `cbor:"work"`
	// Reasons says why evaluations failed.
	Reasons Reasons `cbor:"reasons"`
	// Mutations says how the children of each mutation fared, by its name.
	Mutations map[string]Tally `cbor:"operators"`
}

// Beside lists the trainees, and then any teacher.
func (s *State) Beside() []Candidate {
	if s.Teacher == nil {
		return s.Trainees
	}
	return append(slices.Clip(s.Trainees), *s.Teacher)
}

// Course is one long cycle of training, of which a trainee has Done some of the Steps.
type Course struct {
	// Rung is the one whose leader takes it, or TeachersRung.
	Rung  int `cbor:"rung"`
	Steps int `cbor:"steps"`
	Done  int `cbor:"done"`
}

// TeachersRung marks the teacher's course.
const TeachersRung = -1

// Candidate is a trained network with the genes that trained it.
type Candidate struct {
	ID         string           `cbor:"id"`
	Network    *network.Network `cbor:"-"`
	Genes      fitness.Genes    `cbor:"genes"`
	Size       network.Size     `cbor:"size"`
	Validation fitness.Score    `cbor:"validation"`
	Selection  float64          `cbor:"selection"`
	// Born is the generation that made it.
	Born int `cbor:"born"`
	// Trend is the selection loss averaged over its recent ancestors.
	Trend float64 `cbor:"trend"`
	// Grace is the generation until which its lineage cannot be replaced.
	Grace int `cbor:"grace"`
	// HeldOut, where the training rows count towards Selection, is a trend of the validation loss alone.
	HeldOut float64 `cbor:"held_out,omitzero"`
	// Course is a trainee's.
	Course Course `cbor:"course,omitzero"`
}

// Outlook is the trend of the loss on rows that the candidate has not learned from.
func (c Candidate) Outlook() float64 { return cmp.Or(c.HeldOut, c.Trend) }

// Champion is a member of the archive, with what readers need without the data.
type Champion struct {
	Candidate
	// Test is always by the standard loss, whatever the run trains for.
	Test fitness.Assessment `cbor:"test"`
	// Ranges holds the least and greatest value of each cell that is read and each unit.
	Ranges []network.Range `cbor:"ranges"`
	// Importance is measured on the validation rows. A champion of the first release has none until its run resumes.
	Importance []fitness.Effect `cbor:"importance,omitzero"`
	// Chosen, unless empty, is the wire form of the network that was chosen and that has the
	// Validation score. Network has since learned from the validation rows too.
	Chosen []byte `cbor:"chosen,omitempty"`
}

// Finish replaces the network by one that has learned from the validation rows.
func (c *Champion) Finish(net *network.Network) {
	if !c.LearnedValidation() {
		c.Chosen = wire.Append(wire.Marshal(nil), c.Network)
	}
	c.Network = net
}

// LearnedValidation reports whether the network has trained on the validation rows.
func (c *Champion) LearnedValidation() bool { return len(c.Chosen) > 0 }

// Unfinished returns the candidate as it was chosen.
func (c *Champion) Unfinished() (candidate Candidate, err error) {
	candidate = c.Candidate
	if c.LearnedValidation() {
		candidate.Network, err = wire.Decode(c.Chosen, new(any))
		err = cmp.Or(err, candidate.Network.Validate())
	}
	return candidate, err
}

// Baseline is a simple model's score on a run's split, to set the front against.
type Baseline struct {
	// Name is "commonest class", "mean" or "linear model".
	Name        string        `json:"name"`
	Connections int           `json:"connections"`
	Validation  fitness.Score `json:"validation"`
	Test        fitness.Score `json:"test"`
}

// Tally counts the children of one mutation.
type Tally struct {
	// Tried children Survived if they replaced their parent, and Improved if they beat it.
	Tried    int `cbor:"tried"`
	Survived int `cbor:"survived"`
	Improved int `cbor:"improved"`
}
