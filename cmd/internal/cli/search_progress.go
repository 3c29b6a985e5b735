package cli

import (
	"fmt"
	"math"
	"os"
	"runtime"
	"strings"
	"time"

	"github.com/coppice/coppice/evolve/run"
)

const debugEvery = 10 * time.Second

// announceSearch says what is about to happen. saved is nil for a new run.
func (p *progress) announceSearch(path string, plan run.Plan, saved, now *run.Snapshot) {
	p.announceRun(plan.Data, saved, now)
	switch {
	case saved == nil:
		p.say("Starting %s, at %s", path, describeLadder(now))
	case saved.State == nil:
		p.say("Continuing %s from its founders", path)
	default:
		p.say("Continuing %s from generation %d", path, saved.State.Generation)
	}
	for _, notice := range now.Settings.Notices(plan.Data) {
		p.say("%s", notice)
	}
	if width := now.Settings.Width(); plan.Budget.Workers > width {
		p.warn("A generation of this run keeps only %d workers busy; a run with more --members would use the rest", width)
	}
}

// watchSearch shows a search and its front until stop is called.
func (p *progress) watchSearch(session *run.Session, path string, budget run.Budget, began time.Time) (stop func()) {
	first := session.Snapshot()
	draw := func() string {
		now, elapsed := session.Snapshot(), time.Since(began)
		share := spent(budget, elapsed, first, now)
		view := fmt.Sprintf("%s %s, %s\n", bar(share), timeLeft(share, elapsed), describeProgress(now))
		if now.State != nil {
			view += "\n" + frontTable(now)
		}
		return view + p.workerTable(now.Workers)
	}
	costs, debugged, hadFront := run.Costs{}, began, false
	return p.watch(draw, func(due bool) {
		if now := session.Snapshot(); due || now.State != nil && !hadFront {
			p.logFront(now)
			hadFront = now.State != nil
		}
		if p.debug && time.Since(debugged) >= debugEvery {
			costs, debugged = p.logCosts(session, path, costs), time.Now()
		}
	})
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

func (p *progress) logFront(now *run.Snapshot) {
	event := p.lineWithWorkers(now.Workers)
	if now.State == nil {
		event.Int("evaluations", len(now.Journal)).Msg("training the founders")
		return
	}
	if now.State.Failures > 0 {
		event.Str("failures", describeFailures(now.State))
	}
	var front []string
	for _, champion := range now.Front() {
		front = append(front, fmt.Sprintf("%d:%s", champion.Size.By(now.Settings.SizeBy), headline(champion.Validation)))
	}
	event.Int("evaluations", now.State.Evaluations+len(now.Journal)).Str("front", strings.Join(front, " ")).
		Msgf("generation %d", now.State.Generation)
}

// logCosts logs the mean cost of the checkpoints since before, and returns the totals.
func (p *progress) logCosts(session *run.Session, path string, before run.Costs) run.Costs {
	runtime.GC()
	var memory runtime.MemStats
	runtime.ReadMemStats(&memory)
	now, costs := session.Snapshot(), session.Costs()
	rounded := func(x float64) float64 { return math.Round(100*x) / 100 }
	event := p.log.Debug().
		Float64("checkpoint_ms", rounded(1000*(costs.Seconds-before.Seconds)/float64(max(costs.Checkpoints-before.Checkpoints, 1)))).
		Float64("checkpoint_percent", rounded(100*costs.Seconds/costs.AllSeconds)).
		Float64("live_mb", rounded(float64(memory.HeapAlloc)/1e6))
	if info, err := os.Stat(path); err == nil {
		event.Float64("file_mb", rounded(float64(info.Size())/1e6))
	}
	if now.State != nil {
		event.Int("generation", now.State.Generation)
	}
	event.Msg("costs")
	return costs
}
