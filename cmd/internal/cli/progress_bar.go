package cli

import (
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/mattn/go-runewidth"
	"github.com/vbauerster/mpb/v8"
	"github.com/vbauerster/mpb/v8/decor"

	"github.com/coppice/coppice/evolve/run"
)

// showBar draws a progress bar with the front under it until done, then rubs both out.
func showBar(out io.Writer, session *run.Session, budget run.Budget, began time.Time, done <-chan struct{}) {
	const notches = 1000
	first := session.Snapshot()
	share := func() float64 { return spent(budget, time.Since(began), first, session.Snapshot()) }
	front := mpb.BarFillerFunc(func(w io.Writer, view decor.Statistics) error {
		now := session.Snapshot()
		if now.State == nil {
			return nil
		}
		for line := range strings.Lines("\n" + frontTable(now)) {
			// A line that wrapped would throw out the redrawing.
			fmt.Fprintln(w, runewidth.Truncate(strings.TrimSuffix(line, "\n"), view.AvailableWidth-1, "…"))
		}
		return nil
	})
	screen := mpb.New(mpb.WithOutput(out), mpb.WithRefreshRate(lookEvery))
	bar := screen.New(notches+1, mpb.BarStyle().Lbound("").Filler("█").Tip("█").Padding("░").Rbound(""),
		mpb.BarWidth(24), mpb.BarExtender(front, false),
		mpb.PrependDecorators(decor.Any(func(decor.Statistics) string { return timeLeft(share(), time.Since(began)) }, decor.WC{W: 11})),
		mpb.AppendDecorators(decor.Any(func(decor.Statistics) string { return describeProgress(session.Snapshot()) })),
	)
	looks := time.NewTicker(lookEvery)
	defer looks.Stop()
	for {
		select {
		case <-looks.C:
			bar.SetCurrent(int64(notches * share()))
		case <-done:
			bar.Abort(true)
			screen.Wait()
			return
		}
	}
}

// spent returns how much of this invocation has passed, by whichever limit is nearest.
func spent(budget run.Budget, elapsed time.Duration, first, now *run.Snapshot) float64 {
	counts := func(s *run.Snapshot) (generations, work float64) {
		if s.State == nil {
			return 0, 0
		}
		return float64(s.State.Generation + 1), s.State.Work
	}
	share := 0.0
	towards := func(start, current, limit float64) {
		if limit > start {
			share = max(share, (current-start)/(limit-start))
		}
	}
	firstGenerations, firstWork := counts(first)
	generations, work := counts(now)
	towards(0, elapsed.Seconds(), budget.Time.Seconds())
	towards(firstWork, work, budget.Work)
	if budget.Generations > 0 {
		towards(firstGenerations, generations, float64(budget.Generations+1))
	}
	return min(share, 1)
}

// timeLeft gives the time so far instead where nothing says how long is left.
func timeLeft(share float64, elapsed time.Duration) string {
	if share == 0 {
		return roughly(elapsed) + " so far"
	}
	const longest = 1000 * time.Hour
	return roughly(time.Duration(min(float64(elapsed)*(1-share)/share, float64(longest)))) + " left"
}
