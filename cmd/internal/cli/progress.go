package cli

import (
	"fmt"
	"io"
	"maps"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/rs/zerolog"
	"golang.org/x/term"

	"github.com/coppice/coppice/evolve/run"
	"github.com/coppice/coppice/fitness/dataset"
)

const (
	lookEvery = 200 * time.Millisecond
	// Log lines thin out as a search goes on, between these two gaps.
	leastLogGap, mostLogGap = 2 * time.Second, 5 * time.Minute
	// stalledOutput is how long to wait for a terminal or a pipe that has stopped reading.
	stalledOutput = 500 * time.Millisecond
	// noticeBacklog is how many lines may wait for it.
	noticeBacklog = 256
)

// progress shows a run as it goes: as a bar on a terminal, and otherwise as log lines.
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

func (p *progress) say(format string, args ...any) {
	p.log.Info().Msg(printable(fmt.Sprintf(format, args...)))
}

func (p *progress) warn(format string, args ...any) {
	p.log.Warn().Msg(printable(fmt.Sprintf(format, args...)))
}

// notify shows a line with the progress. It never blocks: a search does not wait for its output.
func (p *progress) notify(line string) {
	select {
	case p.notices <- printable(line):
	default:
	}
}

// announceRun says what the data is, and whether the run can go on bit for bit. saved is nil for a new run.
func (p *progress) announceRun(data *dataset.Data, saved, now *run.Snapshot) {
	p.say("%s: %s", now.Name, describeData(now.Header))
	if !data.Split.Division.IsRandom() {
		p.say("split %s", data.Split.Division)
	}
	for _, note := range data.Notes {
		p.say("%s", note)
	}
	if saved != nil && saved.Unlike() != "" {
		p.warn("The run was last on %s, so bits may differ from an unbroken run's", saved.Unlike())
	}
}

// watch shows a run until stop is called. On a terminal it keeps redrawing what
// draw returns. Otherwise it keeps calling log, which is told when a line is due.
// Output that blocks holds up neither the run, its checkpoints, nor stop.
func (p *progress) watch(draw func() string, log func(due bool)) (stop func()) {
	done, finished := make(chan struct{}), make(chan struct{})
	go func() {
		defer close(finished)
		if p.terminal {
			p.drawUntil(done, draw)
		} else {
			p.logUntil(done, log)
		}
	}()
	return func() {
		close(done)
		select {
		case <-finished:
		case <-time.After(stalledOutput):
		}
	}
}

func (p *progress) logUntil(done <-chan struct{}, log func(due bool)) {
	began := time.Now()
	for looks, logged := time.Tick(lookEvery), began; ; {
		select {
		case <-done:
			return
		case notice := <-p.notices:
			p.log.Info().Msg(notice)
		case now := <-looks:
			due := now.Sub(logged) >= min(max(now.Sub(began)/10, leastLogGap), mostLogGap)
			if log(due); due {
				logged = now
			}
		}
	}
}

// lineWithWorkers starts a log line that lists each worker with its evaluations.
func (p *progress) lineWithWorkers(evaluations map[string]int) *zerolog.Event {
	if !p.listsWorkers {
		return p.log.Info()
	}
	var workers []string
	for _, name := range slices.Sorted(maps.Keys(evaluations)) {
		workers = append(workers, fmt.Sprintf("%s:%d", printable(name), evaluations[name]))
	}
	return p.log.Info().Str("workers", strings.Join(workers, " "))
}
