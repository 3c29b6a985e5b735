package cli

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"github.com/mattn/go-runewidth"
	"github.com/vbauerster/cupwriter"

	"github.com/coppice/coppice/evolve/run"
)

const barWidth = 24

// showBar draws a progress bar with the front under it until done, then rubs both out.
func (p *progress) showBar(session *run.Session, budget run.Budget, began time.Time, done <-chan struct{}) {
	screen, first := cupwriter.New(p.out, false), session.Snapshot()
	defer screen.Flush(0)
	looks := time.NewTicker(lookEvery)
	defer looks.Stop()
	for {
		now, elapsed := session.Snapshot(), time.Since(began)
		share := spent(budget, elapsed, first, now)
		filled := int(share * barWidth)
		view := fmt.Sprintf("\n%s%s %s, %s\n",
			strings.Repeat("█", filled), strings.Repeat("░", barWidth-filled), timeLeft(share, elapsed), describeProgress(now))
		if now.State != nil {
			view += "\n" + frontTable(now)
		}
		if p.listsWorkers && len(now.Workers) > 0 {
			view += "\n" + workerTable(now.Workers)
		}
		for len(p.notices) > 0 {
			fmt.Fprintln(screen, <-p.notices) // It is not counted, so it stays.
		}
		if screen.Flush(writeFitting(screen, view)) != nil {
			return // the terminal has gone
		}
		select {
		case <-looks.C:
		case <-done:
			return
		}
	}
}

// writeFitting writes what fits on the screen and counts its lines. One that
// wrapped or scrolled away could not be drawn over.
func writeFitting(screen *cupwriter.Writer, view string) (lines int) {
	width, height, _ := screen.GetTermSize()
	width, height = cmp.Or(max(width, 0), 80), cmp.Or(max(height, 0), 24)
	for line := range strings.Lines(view) {
		if lines < height-1 {
			fmt.Fprintln(screen, runewidth.Truncate(strings.TrimSuffix(line, "\n"), width-1, "…"))
			lines++
		}
	}
	return lines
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
