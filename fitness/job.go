package fitness

import (
	"context"

	"github.com/coppice/coppice/network"
)

// Evaluator trains and scores candidates. A result is a pure function of the
// job and the data, so an evaluator may cache it or have it computed elsewhere.
// The error is for a job that was not done, as when ctx ends; a candidate
// that fails has a Result with a Failure.
type Evaluator interface {
	Evaluate(ctx context.Context, job Job) (Result, error)
}

// Job is one cycle of training: warm up, cut back to the limit by learned
// thresholds, then fine-tune.
type Job struct {
	// Seed drives the job's randomness and names it: no two jobs of a run share one.
	Seed      uint64
	Network   *network.Network
	Genes     Genes
	Objective Objective
	Limit     Limit
	// The cycle lasts Steps steps or Work nominal seconds, whichever is less.
	// Zero leaves one of them open.
	Steps int
	Work  float64
	// KeepOff keeps the weights at zero off in a job that has no Limit.
	KeepOff bool
	// Teacher, unless nil, is the wire form of a network that labels the distorted images.
	Teacher []byte
	// LearnValidation trains on the validation rows too. The network then keeps its gain, and its scores mean nothing.
	LearnValidation bool
	// JudgeByFit has the loss of the training rows count towards the Selection.
	JudgeByFit bool
	// Piece, unless zero, makes the job one piece of a longer cycle.
	Piece Piece
	// Regrowth, unless zero, moves connections in place of pruning them.
	Regrowth Regrowth
	// Checkpoints, unless zero, is how often to score the network once its wiring
	// is final. The job then returns the best of those, and not the last.
	Checkpoints int
	// Urgency is the work that waits on this job. A pool starts the most
	// urgent job first; the result does not depend on it.
	Urgency float64
}

// Piece is a stretch of a cycle, in shares of its length. The rates follow that
// stretch, so a chain of jobs can warm up and anneal just once.
type Piece struct{ From, To float64 }

// Limit is the size that a cycle cuts its network back to. Zero is no limit.
type Limit struct {
	Measure network.Measure
	Size    int
	// These, unless zero, also cap a network that is measured in bytes.
	Connections, Flash, RAM int
}

// Admits reports whether a size is within the limit.
func (l Limit) Admits(size network.Size) bool {
	within := func(size, limit int) bool { return limit == 0 || size <= limit }
	return within(size.By(l.Measure), l.Size) && within(size.Connections, l.Connections) && within(size.Flash, l.Flash) && within(size.RAM, l.RAM)
}

// Goal is the size that a network like this one should be cut to.
func (l Limit) Goal(size network.Size) int {
	goal := l.Size
	if l.Flash > 0 {
		goal = min(goal, l.Flash-(size.Flash-size.Bytes))
	}
	if l.RAM > 0 && size.RAM > l.RAM {
		goal = min(goal, int(int64(size.Bytes)*int64(l.RAM)/int64(size.RAM)))
	}
	return goal
}

// Objective is what training aims at. It is the same for every job of a run.
type Objective struct {
	// Metric ranks the trained networks. ByBalanced implies ClassWeights, and
	// ByMAE trains on the absolute error.
	Metric Metric `toml:"metric" json:"metric,omitzero"`
	// ClassWeights makes every class count equally in the loss, however rare.
	ClassWeights bool `toml:"class_weights" json:"class_weights"`
	// Augment shifts training images at random by up to this many pixels.
	Augment int `toml:"augment" json:"augment"`
}

// Result is a trained candidate. Test rows play no part in it.
type Result struct {
	// Network is trimmed and within the job's limit, or nil after a Failure.
	Network    *network.Network `cbor:"-"`
	Size       network.Size     `cbor:"size"`
	Validation Score            `cbor:"validation"`
	// Selection is the loss on those validation rows that may steer a search.
	// The others are kept for judging what the search found.
	Selection float64 `cbor:"selection"`
	// Failure says why there is no network: divergence, say, or a panic.
	Failure string `cbor:"failure"`
	Steps   int    `cbor:"steps"`
	// Work is in nominal core-seconds: operations counted, at fixed prices.
	Work float64 `cbor:"work"`
	// CPUSeconds is measured, as is StepSeconds, its part spent on training steps.
	CPUSeconds  float64 `cbor:"cpu_seconds"`
	StepSeconds float64 `cbor:"step_seconds"`
}
