package fitness

import (
	"context"
	"errors"

	"github.com/coppice/coppice/network"
	"github.com/coppice/coppice/network/pack"
)

// The phases of a cycle end at these shares of it.
const (
	warmUpEnd  = 0.08
	pruningEnd = 0.7
	settlingAt = 0.75
	sharingAt  = 0.88
)

const (
	// The pressure is set this often in steps, and at least minPresses times.
	pressSteps = 64
	minPresses = 24
	// checkSteps is how often training looks for divergence and cancellation.
	checkSteps = 8
)

var (
	errDiverged = errors.New("training diverged")
	errNoFit    = errors.New("the network cannot be cut to its size limit")
)

// cycle trains t.net as the job says, and leaves it trimmed.
func (t *trainer) cycle(ctx context.Context) error {
	sharing := t.job.Genes.Sharing
	if sharing.Values > 0 {
		t.net.Untie()
	}
	if t.job.Regrowth.Every > 0 {
		if err := t.rewire(ctx); err != nil {
			return err
		}
	}
	if t.job.Limit.Size == 0 && t.job.KeepOff {
		t.load(frozen)
	} else if t.job.Limit.Size == 0 {
		t.load(open)
	} else if err := t.prune(ctx); err != nil {
		return err
	}
	if sharing.Values > 0 {
		if err := t.train(ctx, sharingAt, 0); err != nil {
			return err
		}
		t.store()
		t.net.Trim()
		sharing.tie(t.net)
		t.load(frozen)
	}
	if err := t.finish(ctx); err != nil {
		return err
	}
	t.store()
	t.net.Trim()
	if t.job.Limit.Measure == network.ByBytes {
		pack.Round(t.net)
	}
	return nil
}

// prune warms up with every connection on, which protects the new ones, and
// then takes the size down to the limit along a cubic.
func (t *trainer) prune(ctx context.Context) error {
	t.load(learning)
	if err := t.train(ctx, warmUpEnd, 0); err != nil {
		return err
	}
	gates := newGates(t)
	start := float64(gates.size)
	const span = pruningEnd - warmUpEnd
	for t.progress() < pruningEnd {
		if err := t.train(ctx, min(t.progress()+span/minPresses, pruningEnd), pressSteps); err != nil {
			return err
		}
		left, limit := max(pruningEnd-t.progress(), 0)/span, float64(gates.goal)
		if start > limit {
			gates.press(limit + (start-limit)*left*left*left)
		}
	}
	return gates.freeze()
}

// train steps until the cycle reaches a share of its length or, unless steps
// is zero, for that many steps.
func (t *trainer) train(ctx context.Context, until float64, steps int) error {
	began := threadSeconds()
	for done := 0; t.progress() < until && (steps == 0 || done < steps); done++ {
		t.step(rateShare(t.position()))
		if done%checkSteps == 0 && (ctx.Err() != nil || t.diverged()) {
			break
		}
	}
	t.stepSeconds += threadSeconds() - began
	if ctx.Err() == nil && t.diverged() {
		return errDiverged
	}
	return ctx.Err()
}

// progress is the share of the cycle that is done.
func (t *trainer) progress() float64 {
	switch job := &t.job; {
	case job.Work == 0:
		return float64(t.steps) / float64(job.Steps)
	case job.Steps == 0:
		return t.work / job.Work
	default:
		return max(float64(t.steps)/float64(job.Steps), t.work/job.Work)
	}
}

// position is the share that is done of the whole cycle, of which the job may be a piece.
func (t *trainer) position() float64 {
	piece := t.job.Piece
	if piece.To == 0 {
		return t.progress()
	}
	return piece.From + float64(t.progress()*(piece.To-piece.From))
}

// settling reports whether the cycle is in its last quarter and its last epoch.
// Those go without dropout or warped images: long enough to fit the weights to plain rows, and
// too short to learn the rows by heart.
func (t *trainer) settling() bool {
	if t.steps == 0 || t.position() < settlingAt {
		return false
	}
	stepsPerShare := float64(t.steps) / (t.position() - t.job.Piece.From)
	return (1-t.position())*stepsPerShare <= float64(len(t.data.Train.Tiles))
}

// rateShare rises through the warm-up and then falls to zero.
func rateShare(progress float64) float64 {
	return min(progress/warmUpEnd, (1-progress)/(1-warmUpEnd))
}
