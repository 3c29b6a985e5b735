package report

import (
	"fmt"
	"strings"

	"github.com/coppice/coppice/cmd/internal/report/chart"
	"github.com/coppice/coppice/evolve/compare"
	"github.com/coppice/coppice/evolve/run"
	"github.com/coppice/coppice/persist"
)

// Subject is a run, with what the command line has to say about it.
type Subject struct {
	*run.Snapshot
	// Path is the run file as the user named it.
	Path string
	// Data describes the rows, Reached says how far a search has come, and Ending why the run is not going on.
	Data, Reached, Ending string
	// Command repeats a study, which has no config file.
	Command string
	// Chosen is the network to show first, or nil for the default pick.
	Chosen *persist.Champion
}

// Report is all that a page shows.
type Report struct {
	Subject
	// Live makes the page ask its server for news.
	Live bool
	// One of Findings and Study is set, unless the run has no result yet.
	Findings     *findings
	Study        *study
	Reproduction reproduction
}

// fact is a figure with its name.
type fact struct{ Name, Value string }

// Build gathers the report of a run.
func Build(subject Subject) (r *Report, err error) {
	r = &Report{Subject: subject}
	if subject.Kind == persist.StudyRun {
		read, err := compare.Read(subject.Snapshot)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", subject.Path, err)
		}
		r.Study = studyOf(subject, read)
		r.Reproduction, err = studyReproduction(subject, read)
		return r, err
	}
	if len(subject.Front()) > 0 {
		r.Findings = findingsOf(subject)
	}
	r.Reproduction, err = searchReproduction(subject)
	return r, err
}

// Views returns the figures of the run and of the network that is shown first.
func (r *Report) Views() (views []chart.View) {
	for _, f := range r.figures(false) {
		views = append(views, f.View)
	}
	return views
}

func (r *Report) figures(everyNetwork bool) []*figure {
	switch {
	case r.Findings != nil:
		return r.Findings.figures(everyNetwork)
	case r.Study != nil:
		return r.Study.figures()
	}
	return nil
}

func capitalised(text string) string {
	first := min(len(text), 1)
	return strings.ToUpper(text[:first]) + text[first:]
}

// evenly returns at most that many of the items, the first and the last among them.
func evenly[T any](items []T, most int) (some []T) {
	count := min(len(items), most)
	for i := range count {
		some = append(some, items[i*(len(items)-1)/max(count-1, 1)])
	}
	return some
}
