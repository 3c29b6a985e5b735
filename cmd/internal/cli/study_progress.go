package cli

import (
	"fmt"
	"time"

	"github.com/coppice/coppice/evolve/compare"
	"github.com/coppice/coppice/evolve/run"
)

// announceStudy says how long the rest of a study will take.
func (p *progress) announceStudy(path string, runner *compare.Runner, isNew bool, cores int) {
	cells, work := runner.Left()
	if cells == 0 {
		return
	}
	verb := "Continuing"
	if isNew {
		verb = "Starting"
	}
	const longest = 1e6 * float64(time.Hour)
	cores = min(max(cores, 1), cells)
	span := time.Duration(min(max(work/float64(cores), 1)*float64(time.Second), longest))
	p.say("%s %s: %s to do, which will take about %s on %s", verb, path, plural(cells, "cell"), roughly(span), plural(cores, "core"))
}

// watchStudy shows a study until stop is called.
func (p *progress) watchStudy(session *run.Session, runner *compare.Runner) (stop func()) {
	_, allWork := runner.Left()
	began := time.Now()
	look := func() (share float64, line string) {
		cells, work := runner.Left()
		share = min(max(1-work/max(allWork, 1e-9), 0), 1)
		return share, fmt.Sprintf("%s, %s to do", timeLeft(share, time.Since(began)), plural(cells, "cell"))
	}
	draw := func() string {
		share, line := look()
		return fmt.Sprintf("%s %s\n%s", bar(share), line, p.workerTable(session.Snapshot().Workers))
	}
	return p.watch(draw, func(due bool) {
		if _, line := look(); due {
			p.lineWithWorkers(session.Snapshot().Workers).Msg(line)
		}
	})
}
