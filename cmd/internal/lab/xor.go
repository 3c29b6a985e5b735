package lab

import (
	"context"
	"fmt"
	"math"
	"runtime"
	"sync/atomic"

	"golang.org/x/sync/errgroup"
	"gonum.org/v1/gonum/stat"

	"github.com/coppice/coppice/evolve"
	"github.com/coppice/coppice/fitness"
	"github.com/coppice/coppice/fitness/dataset"
	"github.com/coppice/coppice/network"
	"github.com/coppice/coppice/persist"
)

const (
	xorSeeds       = 100
	xorGenerations = 200
	// Below this mean loss, each of the four rows favours its right answer.
	// Accuracy will not do: a linear network that ties on every row can get
	// them all right by rounding.
	solvedLoss = math.Ln2 / 4
)

// xorSizes is a short ladder around NEAT's result.
var xorSizes = []int{5, 7}

// NEAT's means, from Stanley and Miikkulainen (2002). Each of its evaluations
// is one pass over the four rows, and its connections include those from its bias unit.
const (
	neatEvaluations = 4755
	neatUnits       = 2.35
	neatConnections = 7.48
)

// xorSearch counts what one search spends, and keeps what it found.
type xorSearch struct {
	fitness.Evaluator
	evaluations, passes atomic.Int64
	// solver is the smallest network of the first front to get every row right.
	solver *network.Network
}

// Evaluate counts a pass over the four rows for each training step, and one for the score.
func (x *xorSearch) Evaluate(ctx context.Context, job fitness.Job) (fitness.Result, error) {
	result, err := x.Evaluator.Evaluate(ctx, job)
	x.evaluations.Add(1)
	x.passes.Add(int64(result.Steps) + 1)
	return result, err
}

func (x *xorSearch) run(ctx context.Context, data *dataset.Data, seed uint64) error {
	settings := evolve.DefaultSettings()
	settings.Seed, settings.Sizes, settings.Families = seed, xorSizes, []network.Family{network.Graph}
	settings, err := settings.Resolve(data)
	if err != nil {
		return err
	}
	x.Evaluator = fitness.Local{Data: data}
	search := evolve.Search{Settings: settings, Data: data, Evaluator: x}
	return search.Evolve(ctx, nil, func(state *persist.State) bool {
		for _, champion := range state.Front(settings.SizeBy) {
			if champion.Validation.Loss < solvedLoss {
				x.solver = champion.Network
				return true
			}
		}
		return state.Generation == xorGenerations
	})
}

func evolveXOR(ctx context.Context, _ Options) (*Result, error) { return evolveXORFrom(ctx, xorSeeds) }

func evolveXORFrom(ctx context.Context, seeds int) (*Result, error) {
	data, err := dataset.Load(dataset.BuiltInPrefix+"xor", dataset.Reading{}, 1)
	if err != nil {
		return nil, err
	}
	searches := make([]xorSearch, seeds)
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i := range searches {
		group.Go(func() error { return searches[i].run(ctx, data, uint64(i+1)) })
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	return judgeXOR(searches), nil
}

func judgeXOR(searches []xorSearch) *Result {
	var evaluations, passes, units, connections []float64
	for i := range searches {
		x := &searches[i]
		evaluations, passes = append(evaluations, float64(x.evaluations.Load())), append(passes, float64(x.passes.Load()))
		if x.solver != nil {
			units = append(units, float64(len(x.solver.Hidden)))
			connections = append(connections, float64(x.solver.Connections()+len(x.solver.Biases())))
		}
	}
	r, solved := &Result{}, len(units) == len(searches)
	r.claim("Starting with no hidden unit, the search solves XOR from every seed.", solved,
		"%d of %d seeds within %d generations", len(units), len(searches), xorGenerations)
	r.row("mean over the seeds", "Coppice", "NEAT")
	beside := func(claim, name, format string, values []float64, neat float64) {
		mean := stat.Mean(values, nil)
		r.claim(claim, solved && mean < neat, format+" on average, against "+format, mean, neat)
		r.row(name, fmt.Sprintf(format, mean), fmt.Sprintf(format, neat))
	}
	beside("It needs fewer evaluations than NEAT.", "evaluations", "%.0f", evaluations, neatEvaluations)
	beside("It needs fewer forward passes over the four rows than NEAT.", "forward passes", "%.0f", passes, neatEvaluations)
	beside("It ends with fewer hidden units than NEAT.", "hidden units", "%.2f", units, neatUnits)
	beside("It ends with fewer connections than NEAT, counting biases as NEAT does.", "connections and biases", "%.2f", connections, neatConnections)
	return r
}
