package run

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/coppice/coppice/fitness"
	"github.com/coppice/coppice/fitness/dataset"
	"github.com/coppice/coppice/network"
	"github.com/coppice/coppice/network/kernel"
	"github.com/coppice/coppice/persist"
)

// Task is what a run of any kind is asked to do.
type Task struct {
	Kind   persist.Kind
	Data   *dataset.Data
	Origin persist.Origin
	// Loss names a loss of the user's own.
	Loss      string
	Ancestors []*network.Model
	From      string
	// These are the settings as the user gave them, as they would be if the user
	// had given none, and with all that is automatic filled in: three values of
	// one type that JSON can hold. With Given nil, a run that exists keeps its own.
	Given, Defaults, Resolved any
}

// Begin creates the run or, if it exists, checks that the task is the same
// one. Nothing is written until Run, so whatever fails before that leaves the
// file as it was, or absent.
func (s *Session) Begin(task Task) error {
	if s.contents.Header == nil {
		if err := s.create(task); err != nil {
			return err
		}
	} else if err := s.check(task); err != nil {
		return fmt.Errorf("%s: %w", s.path, err)
	}
	s.data = task.Data
	s.change(func(c *persist.Contents) {
		progress := &c.Progress
		if progress.Program != Version() || progress.Fingerprint == "" {
			// Another version may mean another job by the same seed.
			for name, search := range c.Searches {
				search.Journal = nil
				c.Searches[name] = search
			}
		}
		if task.Origin.Source != "" {
			progress.Origin = task.Origin
		}
		if progress.Workers == nil {
			progress.Workers = map[string]int{}
		}
		progress.Program, progress.Kernel, progress.Fingerprint = Version(), kernel.Name(), fitness.Fingerprint()
		progress.Stop, progress.Failure = "", ""
	})
	return nil
}

func (s *Session) create(task Task) error {
	data := task.Data
	resolved, err := json.Marshal(task.Resolved)
	if err != nil {
		return err
	}
	var ancestors []*network.Network
	for _, model := range task.Ancestors {
		if err := checkAncestor(model, data); err != nil {
			return fmt.Errorf("%s: %w", cmp.Or(task.From, "an ancestor"), err)
		}
		ancestors = append(ancestors, model.Judgeable())
	}
	s.contents.Ancestors = ancestors
	s.contents.Header = &persist.Header{
		Kind: task.Kind, Name: data.Name, Schema: data.Schema, Split: data.Split, Exhaustive: data.Exhaustive,
		TrainRows: data.Train.Rows, ValidationRows: data.Validation.Rows, TestRows: data.Test.Rows,
		Loss: task.Loss, From: task.From, Resolved: resolved, Asked: task.asked(), Examples: persist.ExamplesOf(data),
	}
	s.settings, err = verify(s.path, s.contents)
	return err
}

// checkAncestor keeps the rows that an ancestor trained on out of the validation and test rows.
func checkAncestor(model *network.Model, data *dataset.Data) error {
	switch {
	case model.Split.Reading.FirstRelease != data.Split.Reading.FirstRelease:
		return otherRules(model.Split)
	case model.Split.DataHash != data.Split.DataHash:
		return errors.New("it was trained on other data, so rows that it has seen could pass for test rows; give the same data, read the same way")
	case model.Split.Seed != data.Split.Seed:
		return fmt.Errorf("its data was split by seed %d, so rows that it has seen could pass for test rows; split by that seed", model.Split.Seed)
	case !sameLayout(&model.Schema, &data.Schema):
		return errors.New("its inputs are not the ones that this data gives; search without it")
	}
	return model.Validate()
}

func otherRules(split network.Split) error {
	return fmt.Errorf("its data was split and scaled by another release's rules; load the data with Reading.FirstRelease set to %v", split.Reading.FirstRelease)
}

// sameLayout reports whether one network fits both schemas. Fitted means may
// differ in their last bits from one machine to another.
func sameLayout(a, b *network.Schema) bool {
	return a.Outputs() == b.Outputs() && slices.EqualFunc(a.Encodings(), b.Encodings(), func(x, y network.Encoding) bool {
		return x.Column == y.Column && x.Form == y.Form
	})
}

func (s *Session) check(task Task) error {
	const wayOut = "or start another with --run NEW"
	header, data := s.contents.Header, task.Data
	switch {
	case header.Kind != task.Kind:
		return fmt.Errorf("this run is a %s, not a %s; name another run file", header.Kind, task.Kind)
	case header.Loss != task.Loss:
		return fmt.Errorf("this run trains for %s, not %s; continue it from code that supplies the same, %s",
			describeLoss(header.Loss), describeLoss(task.Loss), wayOut)
	case header.Split.Reading.FirstRelease != data.Split.Reading.FirstRelease:
		return otherRules(header.Split)
	case header.Split.DataHash != data.Split.DataHash:
		changes := changedKeys(flatten(s.contents.Progress.Reading), flatten(task.Origin.Reading))
		return fmt.Errorf("the data has changed since this run began (%s); give it the original data, %s",
			cmp.Or(strings.Join(changes, "; "), "its content differs"), wayOut)
	case task.From != "" && task.From != header.From:
		return fmt.Errorf("this run was not founded from %s; leave that out to continue it, %s", task.From, wayOut)
	}
	if changes := task.changesFrom(header); len(changes) > 0 {
		return fmt.Errorf("the settings have changed since this run began (%s); continue it unchanged with coppice resume, %s", strings.Join(changes, "; "), wayOut)
	}
	switch {
	case header.Split.Seed != data.Split.Seed:
		return fmt.Errorf("this run split its data by seed %d, not %d; do the same, %s", header.Split.Seed, data.Split.Seed, wayOut)
	case !sameLayout(&header.Schema, &data.Schema):
		return fmt.Errorf("this program encodes the data in another way than version %s did; use that version, %s", s.contents.Progress.Program, wayOut)
	}
	return nil
}

func describeLoss(name string) string {
	if name == "" {
		return "the standard loss"
	}
	return fmt.Sprintf("the loss %q", name)
}
