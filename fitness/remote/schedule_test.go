package remote

import (
	"context"
	"errors"
	"math"
	"slices"
	"sync"
	"testing"

	"github.com/coppice/coppice/fitness"
	"github.com/coppice/coppice/fitness/dataset"
)

func (r *rig) awaitWaiting(count int) {
	eventually(r.t, "jobs to wait", func() bool {
		r.Coordinator.mutex.Lock()
		defer r.Coordinator.mutex.Unlock()
		return len(r.waiting) == count
	})
}

func TestUrgentJobsLeaveFirst(t *testing.T) {
	t.Parallel()
	r, data := newRig(t, Options{}), load(t, "spirals", 1)
	var jobs []fitness.Job
	for seed, urgency := range []float64{2, 5, 1, 4, 3} {
		jobs = append(jobs, newJob(data, 4, uint64(seed)))
		jobs[seed].Urgency = urgency
	}
	var evaluating sync.WaitGroup
	evaluating.Go(func() { r.expectAsLocal(data, jobs...) })
	r.awaitWaiting(len(jobs))
	var order []float64
	h := r.startWorker("w", func(h *testWorker) {
		train := h.evaluate
		h.evaluate = func(ctx context.Context, data *dataset.Data, job fitness.Job) (fitness.Result, error) {
			order = append(order, job.Urgency)
			return train(ctx, data, job)
		}
	})
	evaluating.Wait()
	h.quit()
	if !slices.Equal(slices.Compact(order), []float64{5, 4, 3, 2, 1}) {
		t.Errorf("the urgencies came in the order %v", order)
	}
	r.expectCounts(map[string]int{"w": 5})
	r.await(t, "worker w left")
}

func TestIdleLocalCoreOvertakesAStuckWorker(t *testing.T) {
	t.Parallel()
	r, data := newRig(t, Options{Cores: 1}), load(t, "spirals", 1)
	h := r.startWorker("stuck", stuck)
	h.await(t, "joined")
	endless := newJob(data, 4, 1)
	endless.Steps = math.MaxInt32
	ctx, free := context.WithCancel(t.Context())
	var evaluating sync.WaitGroup
	evaluating.Go(func() {
		if _, err := r.Evaluator(data).Evaluate(ctx, endless); !errors.Is(err, context.Canceled) {
			t.Errorf("a cancelled job gave %v", err)
		}
	})
	eventually(t, "the local core to be taken", func() bool {
		r.Coordinator.mutex.Lock()
		defer r.Coordinator.mutex.Unlock()
		return r.runningLocally == 1
	})
	evaluating.Go(func() { r.expectAsLocal(data, newJob(data, 4, 2)) })
	h.await(t, "took a job")
	free()
	evaluating.Wait()
	r.expectCounts(map[string]int{localName: 1})
	h.await(t, "dropped a job")
}

func TestIdleWorkerOvertakesAStuckOne(t *testing.T) {
	t.Parallel()
	r, data := newRig(t, Options{}), load(t, "spirals", 1)
	h := r.startWorker("stuck", stuck)
	var evaluating sync.WaitGroup
	evaluating.Go(func() { r.expectAsLocal(data, newJob(data, 4, 1)) })
	h.await(t, "took a job")
	r.startWorker("sound", nil)
	evaluating.Wait()
	r.expectCounts(map[string]int{"sound": 1})
	h.await(t, "dropped a job")
}

func TestJobThatKillsWorkersIsDoneAtHome(t *testing.T) {
	t.Parallel()
	r, data := newRig(t, Options{}), load(t, "spirals", 1)
	var deaths notes
	for _, name := range []string{"a", "b", "c", "d"} {
		r.startWorker(name, func(h *testWorker) {
			h.evaluate = func(ctx context.Context, _ *dataset.Data, _ fitness.Job) (fitness.Result, error) {
				deaths.add(name)
				h.stop()
				return fitness.Result{}, ctx.Err()
			}
		}).await(t, "joined")
	}
	r.expectAsLocal(data, newJob(data, 4, 1))
	r.expectCounts(map[string]int{localName: 1})
	if dead := deaths.count(""); dead != maxDeliveries {
		t.Errorf("the job killed %d workers", dead)
	}
}

func TestUnsoundResultsAreRedoneAndTheirWorkerTurnedAway(t *testing.T) {
	t.Parallel()
	r, data := newRig(t, Options{}), load(t, "spirals", 1)
	h := r.startWorker("faulty", func(h *testWorker) {
		h.evaluate = func(_ context.Context, _ *dataset.Data, job fitness.Job) (fitness.Result, error) {
			if job.Seed == 0 {
				return fitness.Result{Network: newJob(data, 20_000, 0).Network}, nil
			}
			return fitness.Result{Network: job.Network}, nil
		}
	})
	for seed := range uint64(maxFaults) {
		r.expectAsLocal(data, newJob(data, 4, seed))
	}
	r.expectCounts(map[string]int{localName: maxFaults})
	r.await(t, "far larger than its job")
	expectRefusal(t, h, "unsound")
}

func TestJobThatTheQueueLostIsSentAgain(t *testing.T) {
	if testing.Short() {
		t.Skip("waits for the longest timeout")
	}
	t.Parallel()
	r, data := newRig(t, Options{}), load(t, "spirals", 1)
	// A worker that announces itself but takes nothing draws the job into the queue.
	r.admit(heartbeat{ID: "idle", Name: "idle", Build: r.build, Cores: 1})
	var evaluating sync.WaitGroup
	evaluating.Go(func() { r.expectAsLocal(data, newJob(data, 4, 1)) })
	r.await(t, "idle fell silent")
	check(t, r.stream.Purge(t.Context()))
	r.startWorker("w", nil)
	evaluating.Wait()
	r.expectCounts(map[string]int{"w": 1})
}

func TestDuplicateResultIsIgnored(t *testing.T) {
	t.Parallel()
	r, data := newRig(t, Options{}), load(t, "spirals", 1)
	h, job := r.startWorker("w", nil), newJob(data, 4, 1)
	r.expectAsLocal(data, job)
	result, err := fitness.Local{Data: data}.Evaluate(t.Context(), job)
	check(t, err)
	_, err = r.conn.Request(r.results(), encode(resultMessage{Task: 1, Worker: h.self.ID, Result: payload{Inline: encodeResult(result)}}), requestTimeout)
	check(t, err)
	r.expectAsLocal(data, newJob(data, 4, 2))
	r.expectCounts(map[string]int{"w": 2})
}

func TestAResultThatNeverArrivesIsNotHeldAgainstItsWorker(t *testing.T) {
	t.Parallel()
	r, data := newRig(t, Options{}), load(t, "spirals", 1)
	h := r.startWorker("w", stuck)
	var evaluating sync.WaitGroup
	for task := range uint64(maxFaults) {
		evaluating.Go(func() { r.expectAsLocal(data, newJob(data, 4, task)) })
		eventually(t, "the worker to take the job", func() bool { return h.count("took a job") > int(task) })
		must(r.request(t.Context(), r.results(), resultMessage{Task: task + 1, Worker: h.self.ID, Result: payload{Len: 1}}, requestTimeout))
		evaluating.Wait()
	}
	if r.count("did not arrive") == 0 || r.count("turned away") > 0 {
		t.Errorf("the coordinator said %q", r.lines)
	}
}

func TestNarrowGenerationIsPointedOut(t *testing.T) {
	t.Parallel()
	r := newRig(t, Options{Cores: 1, Width: 2})
	r.startWorker("first", nil).await(t, "joined")
	if r.count("too narrow") > 0 {
		t.Error("two cores are too many for a width of two")
	}
	r.startWorker("second", nil)
	r.await(t, "2 wide, too narrow for the 3 cores")
}

func TestCloseEndsTheWait(t *testing.T) {
	t.Parallel()
	r, data := newRig(t, Options{}), load(t, "spirals", 1)
	var evaluating sync.WaitGroup
	evaluating.Go(func() {
		if _, err := r.Evaluator(data).Evaluate(t.Context(), newJob(data, 4, 1)); !errors.Is(err, errClosed) {
			t.Errorf("got %v", err)
		}
	})
	r.awaitWaiting(1)
	r.close()
	evaluating.Wait()
}
