package cli

import (
	"fmt"
	"io"
	"math"
	"os"
	"runtime"
	"strings"
	"time"

	"github.com/rs/zerolog"
	"golang.org/x/term"

	"github.com/coppice/coppice/evolve/run"
)

const (
	lookEvery  = 200 * time.Millisecond
	debugEvery = 10 * time.Second
	// Log lines thin out as a search goes on, between these two gaps.
	leastLogGap, mostLogGap = 2 * time.Second, 5 * time.Minute
	// stalledOutput is how long to wait for a terminal or a pipe that has stopped reading.
	stalledOutput = 500 * time.Millisecond
)

// progress shows a search as it goes: as a bar above the front on a terminal,
// and otherwise as log lines.
type progress struct {
	out      io.Writer
	log      zerolog.Logger
	terminal bool
	debug    bool
	// notices are lines about workers, which are listed only if some may join.
	notices      chan string
	listsWorkers bool
}

func newProgress(out io.Writer, debug bool) *progress {
	file, isFile := out.(*os.File)
	p := &progress{out: out, debug: debug, notices: make(chan string, noticeBacklog)}
	p.terminal = isFile && term.IsTerminal(int(file.Fd())) && os.Getenv("TERM") != "dumb" && !debug
	console := zerolog.ConsoleWriter{Out: out, NoColor: true, TimeFormat: time.DateTime}
	if p.terminal {
		console.PartsOrder = []string{zerolog.MessageFieldName}
	}
	p.log = zerolog.New(console).With().Timestamp().Logger()
	return p
}

// watch shows a session until stop is called. It only ever looks at the
// session, so output that blocks holds up neither the search nor its checkpoints.
func (p *progress) watch(session *run.Session, path string, budget run.Budget, began time.Time) (stop func()) {
	return inBackground(func(done <-chan struct{}) {
		if p.terminal {
			p.showBar(session, budget, began, done)
		} else {
			p.logUntil(done, session, path, began)
		}
	})
}

// inBackground runs show until stop is called, which waits for it unless its output has stalled.
func inBackground(show func(done <-chan struct{})) (stop func()) {
	done, finished := make(chan struct{}), make(chan struct{})
	go func() {
		defer close(finished)
		show(done)
	}()
	return func() {
		close(done)
		select {
		case <-finished:
		case <-time.After(stalledOutput):
		}
	}
}

func (p *progress) logUntil(done <-chan struct{}, session *run.Session, path string, began time.Time) {
	looks := time.NewTicker(lookEvery)
	defer looks.Stop()
	var (
		logged, debugged time.Duration
		costs            run.Costs
		hadFront         bool
	)
	for {
		select {
		case <-done:
			return
		case notice := <-p.notices:
			p.log.Info().Msg(notice)
			continue
		case <-looks.C:
		}
		now, elapsed := session.Snapshot(), time.Since(began)
		if hasFront := now.State != nil; hasFront != hadFront || elapsed-logged >= min(max(elapsed/10, leastLogGap), mostLogGap) {
			p.logFront(now)
			logged, hadFront = elapsed, hasFront
		}
		if p.debug && elapsed-debugged >= debugEvery {
			costs, debugged = p.logCosts(session, path, costs), elapsed
		}
	}
}

func (p *progress) logFront(now *run.Snapshot) {
	event := p.log.Info()
	if p.listsWorkers {
		event.Str("workers", describeWorkers(now.Workers))
	}
	if now.State == nil {
		event.Int("evaluations", len(now.Journal)).Msg("training the founders")
		return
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
