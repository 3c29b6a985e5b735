package fitness

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/coppice/coppice/fitness/dataset"
	"github.com/coppice/coppice/network"
	"github.com/coppice/coppice/network/pack"
)

// Local evaluates jobs on the calling goroutine. It is safe for concurrent use.
type Local struct {
	Data *dataset.Data
	// Loss replaces the standard loss, unless it is nil.
	Loss *Loss
}

// Evaluate trains the job's network and scores it on the validation rows.
func (l Local) Evaluate(ctx context.Context, job Job) (result Result, err error) {
	seconds := SecondsOf(func() { result, err = l.evaluate(ctx, job) })
	if ctx.Err() != nil {
		return Result{}, ctx.Err()
	}
	if err != nil {
		result = Result{Failure: err.Error(), Steps: result.Steps, Work: result.Work}
	}
	result.CPUSeconds = seconds
	return result, nil
}

func (l Local) evaluate(ctx context.Context, job Job) (result Result, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic: %v", cause)
		}
	}()
	if job.Steps <= 0 && job.Work <= 0 {
		return result, errors.New("the job has neither steps nor work")
	}
	loss := newCriterion(&l.Data.Schema, l.Loss)
	loss.aim(job.Objective, l.Data.Train)
	t := newTrainer(job, l.Data, loss)
	err = t.cycle(ctx)
	result = Result{Steps: t.steps, Work: t.work + frontEndWork(job.Network, l.Data), StepSeconds: t.stepSeconds}
	if err != nil {
		return result, err
	}
	return result, t.score(&result)
}

// score fills in the result for the trained network.
func (t *trainer) score(result *Result) error {
	engine := network.Compile(t.net)
	validation := predict(engine, t.validation(), t.loss)
	rows := selectionRows(t.data)
	if !t.job.LearnValidation {
		t.net.Gain = validation.fitGain(rows)
	}
	// The decision threshold is fitted to noise too, so lineages are judged without it.
	result.Selection = t.fit.blend(stat.Mean(validation.losses(t.net.Gain, rows), nil))
	if t.moveDecision(validation.fitDecision()) {
		validation = predict(network.Compile(t.net), t.validation(), t.loss)
		result.Work += scoreWork(engine, t.data)
	}

	result.Network = t.net
	result.Size = pack.Measure(t.net, &t.data.Schema)
	result.Validation = validation.assess(t.net.Gain).Score
	result.Work += scoreWork(engine, t.data)
	switch total := result.Validation.Loss + result.Validation.LossError; {
	case math.IsNaN(total), math.IsInf(total, 0), slices.ContainsFunc(engine.Parameters, notFinite):
		return errDiverged
	case !t.job.Limit.Admits(result.Size):
		return errNoFit
	}
	// A run that held an invalid network could not be read.
	return t.net.Validate()
}

// selectionRows is how many of the validation rows may steer a search.
// Thousands of comparisons on the same rows fit a lineage to their noise; the
// rows held back show the archive when that has happened.
func selectionRows(data *dataset.Data) int {
	if data.Exhaustive {
		return data.Validation.Rows
	}
	return (data.Validation.Rows + 1) / 2
}
