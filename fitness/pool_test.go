package fitness_test

import (
	"context"
	"errors"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"github.com/coppice/coppice/fitness"
)

// sleeper takes a second for each job, and notes the order that they began in.
type sleeper struct{ began chan float64 }

func (s sleeper) Evaluate(_ context.Context, job fitness.Job) (fitness.Result, error) {
	s.began <- job.Urgency
	time.Sleep(time.Second)
	return fitness.Result{}, nil
}

func TestPoolRunsTheMostUrgentFirst(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		evaluator := sleeper{make(chan float64, 10)}
		pool := fitness.NewPool(evaluator, 1)
		for _, urgency := range []float64{1, 2, 5, 3} {
			go func() { _, _ = pool.Evaluate(t.Context(), fitness.Job{Urgency: urgency}) }()
			synctest.Wait()
		}
		impatient, cancel := context.WithTimeout(t.Context(), time.Millisecond)
		defer cancel()
		if _, err := pool.Evaluate(impatient, fitness.Job{Urgency: 9}); !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("a job that gave up waiting returned %v", err)
		}
		if len(evaluator.began) != 1 {
			t.Errorf("%d jobs run on one worker", len(evaluator.began))
		}
		order := []float64{<-evaluator.began, <-evaluator.began, <-evaluator.began, <-evaluator.began}
		if !slices.Equal(order, []float64{1, 5, 3, 2}) {
			t.Errorf("order %v", order)
		}
		time.Sleep(time.Second)
	})
}
