package method

import (
	"context"
	"math"
	"math/rand/v2"

	"github.com/coppice/coppice/fitness"
	"github.com/coppice/coppice/network"
)

const (
	// longestJob is about the most work that an interruption can lose.
	longestJob  = 30.0
	checkpoints = 20
	// stepOverhead is the fixed cost of a step, in connections.
	stepOverhead = 600
)

// stage is one job of a chain.
type stage struct {
	limit fitness.Limit
	piece fitness.Piece
	// steps and work are in proportion to the other stages'.
	steps, work float64
}

// train follows a recipe for its steps or, unless that is zero, for that much
// work if it is less. The result's steps, work and times are those of all its jobs.
func (p Problem) train(ctx context.Context, net *network.Network, r Recipe, seed uint64, work float64) (fitness.Result, error) {
	stages, seeds := p.plan(net, r, work), rand.New(rand.NewPCG(seed, 4))
	allSteps, workLeft := totals(stages)
	var best, spent fitness.Result
	for i, s := range stages {
		// As in a search, a network that is pruned is rounded only once it is near its size.
		if !r.Method.prunes() || s.limit.Measure == network.ByBytes {
			net = r.quantised(net)
		}
		job := fitness.Job{
			Seed: seeds.Uint64(), Network: net, Genes: r.Genes, Objective: p.Objective, Limit: s.limit, Piece: s.piece, KeepOff: true,
			Steps: max(int(math.Round(float64(r.Steps)*s.steps/allSteps)), 1),
		}
		if work > 0 {
			job.Work = max(work-spent.Work, work/100) * s.work / workLeft
			workLeft -= s.work
		}
		last := i == len(stages)-1
		if last {
			job.Checkpoints = checkpoints
		} else {
			job.Genes.Sharing.Values = 0
		}
		if r.Method == RigL {
			job.Regrowth = fitness.Regrowth{Every: regrowthInterval(net, r, work), Share: r.Moved, Connections: net.Connections()}
		}
		result, err := p.Evaluator.Evaluate(ctx, job)
		if err != nil {
			return result, err
		}
		spent.Steps, spent.Work = spent.Steps+result.Steps, spent.Work+result.Work
		spent.CPUSeconds, spent.StepSeconds = spent.CPUSeconds+result.CPUSeconds, spent.StepSeconds+result.StepSeconds
		if result.Failure != "" {
			best.Failure = result.Failure
			break
		}
		finished := p.Limit.Admits(result.Size) && job.Genes == r.Genes && (r.Bits == 0 || net.Bits > 0)
		if finished && (best.Network == nil || result.Validation.Compare(best.Validation) < 0) {
			best = result
		}
		net = result.Network
	}
	if best.Network != nil {
		best.Failure = ""
	}
	best.Steps, best.Work, best.CPUSeconds, best.StepSeconds = spent.Steps, spent.Work, spent.CPUSeconds, spent.StepSeconds
	return best, nil
}

func totals(stages []stage) (steps, work float64) {
	for _, s := range stages {
		steps, work = steps+s.steps, work+s.work
	}
	return steps, work
}

// regrowthInterval leaves most of the work to training, however dear a dense gradient is.
func regrowthInterval(net *network.Network, r Recipe, work float64) int {
	const probed = 1000
	steps := float64(r.Steps)
	if work > 0 {
		steps = min(steps, probed*work/fitness.CycleWork(net, probed))
	}
	dear := 8 * net.Inputs * len(net.Hidden) / (net.Connections() + stepOverhead)
	return max(int(0.7*steps)/r.Regrowths, dear, 50)
}

// plan lays out the jobs. Pruning goes down in equal ratios, with more steps
// for the smaller networks, whose steps cost less.
func (p Problem) plan(net *network.Network, r Recipe, work float64) []stage {
	start, goal := float64(net.Connections()), float64(max(p.connectionsIn(p.Limit.Size), 1))
	count := 1.0
	if !r.Method.prunes() || goal > start {
		goal = start
	} else {
		count = max(math.Ceil(math.Log(start/goal)/math.Log(r.Cut)), 1)
	}
	sizeAt := func(done float64) float64 { return start * math.Pow(goal/start, done/count) }
	stages := make([]stage, int(count))
	for i := range stages {
		cost := sizeAt(float64(i)+0.5) + stepOverhead
		stages[i] = stage{limit: p.through(sizeAt(float64(i + 1))), steps: 1 / math.Sqrt(cost)}
		if i == len(stages)-1 {
			stages[i].limit, stages[i].steps = p.finalLimit(r), 2*stages[i].steps
		}
		stages[i].work = stages[i].steps * cost
	}
	allSteps, allWork := totals(stages)
	if work > 0 {
		work = min(work, fitness.CycleWork(net, r.Steps)*allWork/allSteps/(start+stepOverhead))
	}
	var jobs []stage
	stepsDone := 0.0
	for i, s := range stages {
		s.piece = fitness.Piece{To: 1}
		if !r.Rewind {
			s.piece = fitness.Piece{From: stepsDone / allSteps, To: (stepsDone + s.steps) / allSteps}
		}
		stepsDone += s.steps
		pieces := max(math.Ceil(work*s.work/allWork/longestJob), 1)
		for done := 1.0; done <= pieces; done++ {
			part := s.part(done, pieces)
			// Pruning ends halfway, as it about does in a job that is not split.
			if done < pieces/2 && goal < start {
				part.limit = p.through(sizeAt(float64(i) + 2*done/pieces))
			} else if done < pieces && p.Limit.Measure == network.ByBytes && !r.Method.IsStack() {
				part.limit = p.through(sizeAt(float64(i + 1)))
			}
			jobs = append(jobs, part)
		}
	}
	return jobs
}

// part returns one of a stage's equal pieces, counted from 1.
func (s stage) part(number, pieces float64) stage {
	from, length := s.piece.From, (s.piece.To-s.piece.From)/pieces
	return stage{s.limit, fitness.Piece{From: from + (number-1)*length, To: from + number*length}, s.steps / pieces, s.work / pieces}
}

// through is a limit on the way to the problem's own.
func (Problem) through(connections float64) fitness.Limit {
	return fitness.Limit{Measure: network.ByConnections, Size: int(math.Ceil(connections))}
}

// finalLimit spares the thresholds to a network that cannot be too large.
func (p Problem) finalLimit(r Recipe) fitness.Limit {
	if r.Method.prunes() || r.Method == SwitchNet || p.Limit.Measure == network.ByBytes {
		return p.Limit
	}
	return fitness.Limit{}
}
