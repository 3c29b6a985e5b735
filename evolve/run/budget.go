package run

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/coppice/coppice/fitness/dataset"
	"github.com/coppice/coppice/network"
	"github.com/coppice/coppice/persist"
)

const (
	// defaultTime is how long a search lasts when its budget sets no stop.
	defaultTime = time.Minute
	// solvedFor is how many generations it then gives a truth table's smallest solution to be bettered.
	solvedFor = 30
	// MaxWorkers is far above any machine's cores, and keeps a slip from exhausting memory.
	MaxWorkers = 4096
)

// Budget says when a search stops: at the first limit that it meets. Zero is no
// limit. A budget has no bearing on the course of a search, so it may change
// whenever the run is resumed.
type Budget struct {
	// Time is for this call alone. The others count from the start of the run.
	Time        time.Duration `toml:"-"`
	Generations int           `toml:"generations"`
	// Work is in nominal core-seconds.
	Work float64 `toml:"work"`
	// StopAt is a headline validation score, such as accuracy or R², for any member of the archive to reach.
	StopAt float64 `toml:"stop_at"`
	// Patience is how many generations in a row may leave the archive unchanged.
	// That includes those of a season, in which networks are above their limits.
	Patience int `toml:"patience"`
	// Workers is how many evaluations run at once here. Zero uses every core.
	Workers int `toml:"workers"`

	untilSolved bool
}

// Validate names the first limit that makes no sense.
func (b Budget) Validate() error {
	switch {
	case b.Time < 0 || b.Generations < 0 || !(b.Work >= 0) || b.Patience < 0 || b.Workers < 0:
		return errors.New("time, generations, work, patience and workers cannot be negative")
	case b.Workers > MaxWorkers:
		return fmt.Errorf("workers is %d; use at most %d", b.Workers, MaxWorkers)
	case !(b.StopAt >= 0 && b.StopAt <= 1):
		return fmt.Errorf("the score to stop at is %v; use an accuracy or R² from 0 to 1, such as 0.97", b.StopAt)
	}
	return nil
}

// OrDefault gives defaultTime to a budget that would never stop. On a truth
// table it also ends once the smallest solution has stood for a while.
func (b Budget) OrDefault(data *dataset.Data) Budget {
	if b == (Budget{Workers: b.Workers}) {
		b.Time, b.untilSolved = defaultTime, data.Exhaustive
	}
	return b
}

// stopAfter returns the reason, if any, to go no further than a state.
func (b Budget) stopAfter(state *persist.State, measure network.Measure) persist.Stop {
	if state == nil {
		return ""
	}
	switch {
	case b.StopAt > 0 && slices.ContainsFunc(state.Archive, reaches(b.StopAt)):
		return persist.TargetReached
	case b.untilSolved && isSolved(state, measure):
		return persist.Solved
	case b.Generations > 0 && state.Generation >= b.Generations:
		return persist.AllGenerations
	case b.Work > 0 && state.Work >= b.Work:
		return persist.OutOfWork
	case b.Patience > 0 && state.Generation-state.Improved >= b.Patience:
		return persist.OutOfPatience
	}
	return ""
}

func isSolved(state *persist.State, measure network.Measure) bool {
	front := state.Front(measure)
	smallest := slices.IndexFunc(front, reaches(1))
	return smallest >= 0 && state.Generation-front[smallest].Born >= solvedFor
}

func reaches(score float64) func(persist.Champion) bool {
	return func(c persist.Champion) bool { return c.Validation.Headline() >= score && !guesses(c) }
}

// guesses reports whether a classifier's loss is that of even odds. Its scores
// are then all but tied, and on a few rows rounding can make every answer right.
func guesses(champion persist.Champion) bool {
	evenOdds := math.Log(float64(len(champion.Network.Outputs)))
	return champion.Validation.Task == network.Classify && math.Abs(champion.Validation.Loss/evenOdds-1) < 0.01
}
