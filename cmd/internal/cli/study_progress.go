package cli

import (
	"fmt"
	"strings"
	"time"

	"github.com/vbauerster/cupwriter"

	"github.com/coppice/coppice/evolve/compare"
	"github.com/coppice/coppice/evolve/run"
)

// announceStudy says what is about to happen. saved is nil for a new study.
func (p *progress) announceStudy(path string, plan compare.Plan, saved, now *run.Snapshot, runner *compare.Runner, cores int) {
	say := func(format string, args ...any) { p.log.Info().Msg(printable(fmt.Sprintf(format, args...))) }
	say("%s: %s", now.Name, describeData(now.Header))
	for _, note := range plan.Data.Notes {
		say("%s", note)
	}
	cells, work := runner.Left()
	if cells == 0 {
		return
	}
	verb := "Starting"
	if saved != nil {
		verb = "Continuing"
	}
	cores = min(max(cores, 1), cells)
	say("%s %s: %s to do, which will take about %s on %s", verb, path, plural(cells, "cell"), workTime(work, cores), plural(cores, "core"))
	if saved != nil && !saved.SameArithmetic() {
		p.log.Warn().Msg("The study was last on another version or CPU, so bits may differ from an unbroken study's")
	}
}

// watchStudy shows a study until stop is called: as a bar on a terminal, and otherwise as log lines.
func (p *progress) watchStudy(runner *compare.Runner) (stop func()) {
	_, allWork := runner.Left()
	began, logged := time.Now(), time.Duration(0)
	return inBackground(func(done <-chan struct{}) {
		screen := cupwriter.New(p.out, false)
		defer screen.Flush(0)
		for looks := time.Tick(lookEvery); ; {
			select {
			case <-done:
				return
			case <-looks:
			}
			cells, work := runner.Left()
			share, elapsed := min(max(1-work/max(allWork, 1e-9), 0), 1), time.Since(began)
			line := fmt.Sprintf("%s, %s to do", timeLeft(share, elapsed), plural(cells, "cell"))
			if p.terminal {
				for len(p.notices) > 0 {
					fmt.Fprintln(screen, <-p.notices)
				}
				filled := int(share * barWidth)
				_ = screen.Flush(writeFitting(screen, strings.Repeat("█", filled)+strings.Repeat("░", barWidth-filled)+" "+line))
				continue
			}
			for len(p.notices) > 0 {
				p.log.Info().Msg(<-p.notices)
			}
			if elapsed-logged >= min(max(elapsed/10, leastLogGap), mostLogGap) {
				p.log.Info().Msg(line)
				logged = elapsed
			}
		}
	})
}
