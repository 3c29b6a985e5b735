package method

import (
	"context"
	"math"
	"math/rand/v2"

	"github.com/coppice/coppice/fitness"
	"github.com/coppice/coppice/network"
)

// A budget goes first to short trials, then to a longer one, and what is left to one more.
const (
	shortShare, shortUntil   = 0.04, 0.38
	longerShare, longerUntil = 0.18, 0.52
	// A trial of fewer steps says nothing about a longer one.
	leastTrialSteps = 1000
)

// Spent is the share of a budget past which the rest is too little to use.
const Spent = 0.98

// Tuning is the state of a search for a method's best settings. It climbs one
// setting at a time, by validation score, and repeats a move for as long as it helps.
type Tuning struct {
	// Recipe gave Best, the best trial so far. Until one succeeds it is the next to try.
	Recipe Recipe         `json:"recipe"`
	Best   fitness.Result `json:"-"`
	// Start, unless nil, is trained in place of the network that Recipe describes.
	Start *network.Network `json:"-"`

	Trials     int     `json:"trials"`
	Work       float64 `json:"work"`
	CPUSeconds float64 `json:"cpu_seconds"`
	// Shorter, unless zero, is the length of the next trial in an opening scan of lengths.
	Shorter int `json:"shorter"`
	// Move counts the moves that have been given up.
	Move int `json:"move"`
	// Pace is Best's steps per work. It was Starved if it ran out of work before steps.
	Pace    float64 `json:"pace"`
	Starved bool    `json:"starved"`
	// Overtrained counts the longer trials in a row that were no better.
	Overtrained int `json:"overtrained"`
}

// Few rows can be learned by heart within a small part of the usual length, and
// before pruning has ended, where no checkpoint helps.
const fewTiles, scanRatio, shortestScan = 400, 3, 30

// NewTuning returns a tuning that starts from a recipe. Where rows are few, it
// goes on to ever shorter trials before it makes any move.
func (p Problem) NewTuning(r Recipe) *Tuning {
	if len(p.Data.Train.Tiles) >= fewTiles {
		return &Tuning{Recipe: r}
	}
	return &Tuning{Recipe: r, Shorter: r.Steps / scanRatio}
}

func (t *Tuning) scanning() bool { return t.Best.Network != nil && t.Shorter >= shortestScan }

// Tune carries a tuning on until it has spent that much work, and calls save after each trial.
// If every trial fails, Best has the last Failure and no network.
func (p Problem) Tune(ctx context.Context, t *Tuning, seed uint64, work float64, save func() error) error {
	for t.Work < Spent*work && !t.hopeless() {
		allowed, short := work-t.Work, t.Work < shortUntil*work
		if short {
			net, err := p.start(t, t.Recipe)
			if err != nil {
				return err
			}
			allowed = min(allowed, max(shortShare*work, fitness.CycleWork(net, leastTrialSteps)))
		} else if t.Work < longerUntil*work {
			allowed = longerShare * work
		}
		var err error
		if short || t.scanning() || t.Best.Network == nil || !t.Starved && t.Overtrained >= 2 {
			err = p.tryMove(ctx, t, p.moves(t), seed, allowed)
		} else {
			err = p.tryLonger(ctx, t, seed, allowed)
		}
		if err == nil {
			err = save()
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// TryWirings makes that many trials of a recipe that differ only in their
// wiring, besides any scan of lengths.
func (p Problem) TryWirings(ctx context.Context, t *Tuning, seed uint64, trials int) error {
	moves := []move{redraw}
	if t.Recipe.Method == Narrow {
		moves = narrowMoves
	}
	for trials > 0 || t.scanning() {
		if !t.scanning() {
			trials--
		}
		if err := p.tryMove(ctx, t, moves, seed, 0); err != nil {
			return err
		}
	}
	return nil
}

// tryMove takes the moves in turn, each up in one round and down in the next.
func (p Problem) tryMove(ctx context.Context, t *Tuning, moves []move, seed uint64, work float64) error {
	recipe := t.Recipe
	if t.scanning() {
		recipe.Steps, t.Shorter = t.Shorter, t.Shorter/scanRatio
		_, err := p.try(ctx, t, recipe, seed, work)
		return err
	}
	if t.Best.Network != nil {
		for !moves[t.Move%len(moves)](&recipe, t.Move/len(moves)%2 == 0, t) {
			recipe = t.Recipe
			t.Move++
		}
	}
	afterMove := t.Best.Network != nil
	improved, err := p.try(ctx, t, recipe, seed, work)
	if afterMove && !improved && err == nil {
		t.Move++
	}
	return err
}

// tryLonger trains the best recipe for much longer. If that has failed before,
// it was by overfitting, which dropout and decay hold back.
func (p Problem) tryLonger(ctx context.Context, t *Tuning, seed uint64, work float64) error {
	recipe := t.Recipe
	recipe.Steps = min(int(math.Ceil(3*t.Pace*work)), mostSteps)
	if !t.Starved {
		recipe.Steps = min(recipe.Steps, 4*t.Recipe.Steps)
	} else if t.Overtrained == 0 {
		// A trial that is cut short favours haste, so only half of such a rise is trusted.
		genes, usual := &recipe.Genes, usualGenes(recipe.Method, recipe.Genes.Optimizer)
		genes.Rate = min(genes.Rate, math.Sqrt(genes.Rate*usual.Rate))
		genes.Decay = min(genes.Decay, math.Sqrt(genes.Decay*usual.Decay))
	}
	for range t.Overtrained {
		dropout(&recipe, true, t)
		recipe.Genes.Decay = min(1.5*recipe.Genes.Decay, mostDecay)
	}
	improved, err := p.try(ctx, t, recipe, seed, work)
	t.Overtrained++
	if improved {
		t.Overtrained = 0
	}
	return err
}

func (p Problem) try(ctx context.Context, t *Tuning, recipe Recipe, seed uint64, work float64) (improved bool, err error) {
	net, err := p.start(t, recipe)
	if err != nil {
		// A move that leads to no network is only a move that did not help.
		if t.Best.Network != nil {
			err = nil
		}
		return false, err
	}
	result, err := p.train(ctx, net, recipe, rand.NewPCG(seed, uint64(t.Trials)).Uint64(), work)
	if err != nil {
		return false, err
	}
	t.Trials, t.Work, t.CPUSeconds = t.Trials+1, t.Work+result.Work, t.CPUSeconds+result.CPUSeconds
	switch {
	case result.Network != nil && (t.Best.Network == nil || result.Validation.Compare(t.Best.Validation) < 0):
		t.Recipe, t.Best, t.Shorter = recipe, result, min(t.Shorter, result.Steps/scanRatio)
		t.Pace, t.Starved = float64(result.Steps+1)/result.Work, float64(result.Steps) < 0.9*float64(recipe.Steps)
		return true, nil
	case t.Best.Network != nil:
		return false, nil
	}
	t.Best.Failure, t.Recipe.Genes.Rate = result.Failure, t.Recipe.Genes.Rate/4
	return false, nil
}

// mostFailures is how many trials, at falling rates, may fail before a first success.
const mostFailures = 6

func (t *Tuning) hopeless() bool { return t.Best.Network == nil && t.Trials >= mostFailures }

func (p Problem) start(t *Tuning, recipe Recipe) (*network.Network, error) {
	if t.Start != nil {
		return Reinitialised(t.Start, recipe.Draw), nil
	}
	return p.Build(recipe)
}
