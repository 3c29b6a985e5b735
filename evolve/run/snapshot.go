package run

import (
	"cmp"

	"github.com/coppice/coppice/evolve"
	"github.com/coppice/coppice/fitness"
	"github.com/coppice/coppice/network"
	"github.com/coppice/coppice/network/kernel"
	"github.com/coppice/coppice/persist"
)

// Snapshot is a run at one moment, with all that is needed to show and to use
// its results without the data. Treat it as read-only.
type Snapshot struct {
	*persist.Header
	persist.Progress
	// Running is true while a process is at work on the run. Otherwise Stop says why none is.
	Running bool

	// Settings and Search, with its State and History, are those of a search.
	// State is nil until the founders are trained.
	Settings evolve.Settings
	persist.Search

	// Searches and Cells are the work in progress and the results of a study,
	// whose settings are in Resolved.
	Searches map[string]persist.Search
	Cells    map[string]*persist.Cell
}

// Read returns the last checkpoint of a run file, verified in full.
func Read(path string) (*Snapshot, error) {
	// Asking before and after keeps a search that starts or ends meanwhile from seeming killed.
	inUse := persist.InUse(path)
	contents, err := persist.Read(path)
	if err != nil {
		return nil, err
	}
	settings, err := verify(path, contents)
	if err != nil {
		return nil, err
	}
	return newSnapshot(contents, settings, inUse || persist.InUse(path)), nil
}

func newSnapshot(contents persist.Contents, settings evolve.Settings, inUse bool) *Snapshot {
	s := &Snapshot{Header: contents.Header, Progress: contents.Progress, Settings: settings}
	if s.Kind == persist.SearchRun {
		s.Search = contents.Searches[mainSearch]
	} else {
		s.Searches, s.Cells = contents.Searches, contents.Cells
	}
	s.Running = s.Stop == "" && inUse
	if s.Stop == "" && !inUse {
		s.Stop = persist.Killed
	}
	return s
}

// Front returns a search's front, which is empty until the founders are trained.
func (s *Snapshot) Front() persist.Front {
	if s.State == nil {
		return nil
	}
	return s.State.Front(s.Settings.SizeBy)
}

// Model returns a champion of the run as a model of its own, ready to predict or to be written.
func (s *Snapshot) Model(champion *persist.Champion) *network.Model {
	model := &network.Model{Schema: s.Schema, Split: s.Split, Network: champion.Network.Clone(), Ranges: champion.Ranges}
	if champion.LearnedValidation() {
		chosen, _ := champion.Unfinished() // It was verified as the run was read.
		model.Chosen = chosen.Network
	}
	return model
}

// Unlike names what the last process to work on the run had that this one has
// not. It is empty if this one is sure to continue the run bit for bit.
func (s *Snapshot) Unlike() string {
	switch {
	case s.Program != Version():
		return "version " + cmp.Or(s.Program, "unknown")
	case s.Kernel != kernel.Name():
		return "the " + s.Kernel + " kernels"
	case s.Fingerprint != fitness.Fingerprint():
		return "a processor or a build with other arithmetic"
	}
	return ""
}
