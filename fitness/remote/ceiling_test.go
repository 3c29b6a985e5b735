package remote

import (
	"context"
	"fmt"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/coppice/coppice/fitness"
	"github.com/coppice/coppice/fitness/dataset"
)

// BenchmarkCeiling has 64 simulated workers, which sleep instead of training,
// answer jobs of 128 lineages. They have a TLS connection each and every result
// is checked. They share this process, so their costs count against the ceiling.
func BenchmarkCeiling(b *testing.B) {
	const workers, lineages = 64, 128
	data := load(b, "digits", 1)
	for _, hidden := range []int{7, 41, 405} {
		job := newJob(data, hidden, 1)
		result, err := fitness.Local{Data: data}.Evaluate(b.Context(), job)
		check(b, err)
		for _, nap := range []time.Duration{time.Millisecond, 200 * time.Millisecond} {
			b.Run(fmt.Sprintf("connections=%d/sleep=%v", result.Size.Connections, nap), func(b *testing.B) {
				r, job := newRig(b, Options{}), job
				job.Steps, job.Work = 0, nap.Seconds()
				for i := range workers {
					r.startWorker(fmt.Sprint(i), func(h *testWorker) {
						h.evaluate = func(ctx context.Context, _ *dataset.Data, _ fitness.Job) (fitness.Result, error) {
							sleep(ctx, nap)
							return result, ctx.Err()
						}
					}).await(b, "joined")
				}
				evaluator := r.Evaluator(data)
				evaluate := func(jobs int) {
					var (
						started atomic.Int64
						all     sync.WaitGroup
					)
					for range lineages {
						all.Go(func() {
							for started.Add(1) <= int64(jobs) {
								if _, err := evaluator.Evaluate(b.Context(), job); err != nil {
									b.Error(err)
								}
							}
						})
					}
					all.Wait()
				}
				evaluate(lineages) // Workers fetch the data.
				began := fitness.ProcessSeconds()
				b.ResetTimer()
				evaluate(b.N)
				b.StopTimer()
				rate := float64(b.N) / b.Elapsed().Seconds()
				b.ReportMetric(rate, "evaluations/s")
				b.ReportMetric(100*rate*nap.Seconds()/workers, "%busy")
				b.ReportMetric(1000*(fitness.ProcessSeconds()-began)/float64(b.N), "cpu-ms/op")
			})
		}
	}
}
