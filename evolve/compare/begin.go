package compare

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/coppice/coppice/evolve/compare/method"
	"github.com/coppice/coppice/evolve/run"
	"github.com/coppice/coppice/fitness"
	"github.com/coppice/coppice/fitness/dataset"
	"github.com/coppice/coppice/persist"
)

// Plan describes a study. Only Data is required.
type Plan struct {
	Data   *dataset.Data
	Origin persist.Origin
	// Settings start from DefaultSettings. Nil takes those of the study being
	// continued, or the defaults for a new one.
	Settings *Settings
	// Reinit also retrains each cell's wiring from fresh weights.
	Reinit bool
	// search, unless nil, stands for Evolved.
	search *run.Snapshot
}

// Against returns a plan, lacking its data, that sets a search's front against
// rivals, or the usual ones if that is nil. Each has one seed, and at each size a rung's share of the search's work.
func Against(search *run.Snapshot, rivals []method.Name) (Plan, error) {
	if search.State == nil {
		return Plan{}, errors.New("the search has no front yet; resume it first")
	}
	if rivals != nil && !slices.Contains(rivals, Evolved) {
		rivals = append(slices.Clone(rivals), Evolved)
	}
	settings := Settings{
		Methods: rivals, Seeds: 1, Search: search.Settings,
		Work: search.State.Work / float64(len(search.Settings.Sizes)), Against: search.State.Digest(),
	}
	return Plan{Origin: search.Origin, Settings: &settings, search: search}, nil
}

// Begin creates a study in a session or, if it exists, checks that the plan is the same one.
func Begin(session *run.Session, plan Plan) (*Runner, error) {
	task := run.Task{Kind: persist.StudyRun, Data: plan.Data, Origin: plan.Origin}
	if plan.search != nil {
		task.From = plan.search.From
	}
	if plan.Settings == nil && session.Snapshot() == nil {
		plan.Settings = new(DefaultSettings())
	}
	if plan.Settings != nil {
		resolved, err := plan.Settings.resolve(plan.Data)
		if err != nil {
			return nil, err
		}
		task.Given, task.Defaults, task.Resolved = plan.Settings, DefaultSettings(), resolved
	}
	if err := session.Begin(task); err != nil {
		return nil, err
	}
	if plan.Reinit {
		session.Finish(reinitMark, &persist.Cell{})
	}
	saved := session.Snapshot()
	settings, err := settingsOf(saved)
	if err != nil {
		return nil, err
	}
	cells, err := readCells(settings, saved.Cells)
	if err != nil {
		return nil, err
	}
	r := &Runner{session: session, data: plan.Data, settings: settings, saved: saved.Searches, cells: cells, left: map[Key]float64{}}
	for _, cell := range r.cells {
		if err := r.prepare(cell, plan.search); err != nil {
			return nil, err
		}
	}
	return r, nil
}

func settingsOf(snapshot *run.Snapshot) (settings Settings, err error) {
	if snapshot.Kind != persist.StudyRun {
		return settings, errors.New("the run is a search, not a study")
	}
	err = json.Unmarshal(snapshot.Resolved, &settings)
	if err := cmp.Or(err, settings.validate()); err != nil {
		return settings, fmt.Errorf("the study's settings cannot be read (%w); use the version of Coppice that wrote it", err)
	}
	return settings, nil
}

// prepare finishes a cell that takes no work, so that the work left is known from the start.
func (r *Runner) prepare(cell *Cell, search *run.Snapshot) error {
	switch key := cell.Key; {
	case cell.Done:
		return nil
	case !r.fits(key):
		cell.Absent = "none fits"
	case key.Method != Evolved || key.Reinit || r.settings.Against == "":
		r.left[key] = max(r.settings.workOf(key)-cell.Work, 0)
		return nil
	case search == nil:
		return errors.New("the study has lost its copy of the search's front; run coppice compare on that search again")
	default:
		cell.Work, cell.CPUSeconds = r.settings.Work, search.CPUSeconds/float64(len(search.Settings.Sizes))
		r.adopt(cell, search.Front())
		if err := r.unfinish(&cell.Champion); err != nil {
			return err
		}
	}
	return r.finish(cell)
}

// unfinish takes back what a search's champion has learned from the validation rows, which no rival may see.
func (r *Runner) unfinish(c *persist.Champion) (err error) {
	if c.LearnedValidation() {
		c.Candidate, err = c.Unfinished()
		c.Chosen, c.Ranges = nil, fitness.Ranges(c.Network, r.data.Train)
		c.Validation, c.Test = fitness.Conclude(c.Network, c.Validation, r.data)
	}
	return err
}

func (r *Runner) fits(key Key) bool {
	key.Reinit = false // A retraining has no limit of its own.
	if isSearch(key.Method) {
		_, err := r.settings.searchOf(key, r.data)
		return err == nil
	}
	if key.Method != method.Narrow && !key.Method.IsStack() {
		return true
	}
	problem := r.problem(key)
	_, err := problem.Build(problem.Usual(key.Method, "", 0))
	return err == nil
}

func (r *Runner) adopt(cell *Cell, front persist.Front) {
	if champion := front.AtMost(r.settings.Search.SizeBy, cell.Key.Size); champion != nil {
		cell.Champion = *champion
	} else {
		cell.Absent = "none found"
	}
}
