package remote

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"github.com/coppice/coppice/fitness"
	"github.com/coppice/coppice/fitness/dataset"
)

// limitedAccount returns the URL of an account with limits.
func limitedAccount(t *testing.T, limits string) string {
	return "nats://me:secret@" + startUsersServer(t, fmt.Sprintf("accounts {A {%s\nusers: [{user: me, password: secret}]}}", limits)).address
}

func TestTheStreamFitsTheAccount(t *testing.T) {
	t.Parallel()
	data := load(t, "digits", 1)
	for limits, want := range map[string]int64{
		"max_bytes_required: true":                              64 << 20,
		"max_bytes_required: true, disk_max_stream_bytes: 5MiB": 4 << 20,
		"max_file: 1MiB, max_streams: 1, max_consumers: 1":      1 << 20,
	} {
		r := openRig(t, Options{}, connectTo(limitedAccount(t, "jetstream {"+limits+"}")))
		r.startWorker("w", nil)
		// The job alone is larger than the smallest account.
		r.expectAsLocal(data, newJob(data, 700, 1))
		r.expectCounts(map[string]int{"w": 1})
		if got := r.stream.CachedInfo().Config.MaxBytes; got != want {
			t.Errorf("%s: the stream has %d bytes, want %d", limits, got, want)
		}
	}
}

func TestAnAccountThatIsTooSmallIsAnError(t *testing.T) {
	t.Parallel()
	for limits, want := range map[string]string{
		"jetstream {max_file: 100KiB}":                      "1 MiB of file storage",
		"jetstream: disabled":                               "needs JetStream",
		"jetstream: enabled, limits {max_subscriptions: 1}": "four subscriptions",
	} {
		if got := connectError(t, limitedAccount(t, limits)); !strings.Contains(got, want) {
			t.Errorf("%s gave %q", limits, got)
		}
	}
}

func TestACapOnPendingJobsIsKeptAndPointedOut(t *testing.T) {
	t.Parallel()
	r, data := openRig(t, Options{}, connectTo(limitedAccount(t, "jetstream {max_ack_pending: 2}"))), load(t, "spirals", 1)
	r.startWorker("w", func(h *testWorker) {
		h.Cores, h.self.Cores = 3, 3
		train := h.evaluate
		h.evaluate = func(ctx context.Context, data *dataset.Data, job fitness.Job) (fitness.Result, error) {
			r.Coordinator.mutex.Lock()
			if r.offersOut > 2 {
				t.Errorf("%d jobs are out", r.offersOut)
			}
			r.Coordinator.mutex.Unlock()
			return train(ctx, data, job)
		}
	})
	r.await(t, "hold 2 jobs at once, too few for their 3 cores")
	r.expectAsLocal(data, newJob(data, 4, 1), newJob(data, 4, 2), newJob(data, 4, 3), newJob(data, 4, 4))
	r.expectCounts(map[string]int{"w": 4})
}
