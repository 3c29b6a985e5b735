package persist

import (
	"encoding/json"
	"maps"

	"github.com/coppice/coppice/fitness"
	"github.com/coppice/coppice/fitness/dataset"
	"github.com/coppice/coppice/network"
)

// Contents is all that a run file holds.
type Contents struct {
	Header   *Header
	Progress Progress
	// Ancestors are the earlier winners that the founders are made from, if any.
	Ancestors []*network.Network
	// Searches holds the work in progress by name. A study may have several.
	Searches map[string]Search
	// Cells holds the parts of a study by name.
	Cells map[string]*Cell
}

// NewContents returns those of a run that has not begun.
func NewContents() Contents {
	return Contents{Searches: map[string]Search{}, Cells: map[string]*Cell{}}
}

// Clone returns a copy with maps of its own. The records in them are shared.
func (c Contents) Clone() Contents {
	c.Progress.Workers = maps.Clone(c.Progress.Workers)
	c.Cells = maps.Clone(c.Cells)
	c.Searches = maps.Clone(c.Searches)
	for name, search := range c.Searches {
		search.Journal = maps.Clone(search.Journal)
		c.Searches[name] = search
	}
	return c
}

// Kind tells a search from a study.
type Kind string

// The kinds of run.
const (
	SearchRun Kind = "search"
	StudyRun  Kind = "study"
)

// Header is what stays the same for the life of a run.
type Header struct {
	Kind Kind `cbor:"kind"`
	// Name is the data's short name.
	Name   string         `cbor:"name"`
	Schema network.Schema `cbor:"schema"`
	Split  network.Split  `cbor:"split"`
	// Exhaustive marks a truth table, which is not split.
	Exhaustive     bool `cbor:"exhaustive"`
	TrainRows      int  `cbor:"train_rows"`
	ValidationRows int  `cbor:"validation_rows"`
	TestRows       int  `cbor:"test_rows"`
	// Loss names a library user's own loss, and is empty for the standard one.
	Loss string `cbor:"loss"`
	// From says where the ancestors came from.
	From string `cbor:"from"`
	// Resolved holds every setting of the run, as the JSON of its kind's settings.
	Resolved json.RawMessage `cbor:"resolved"`
	// Asked holds the settings that the user chose, as JSON values by dotted key.
	Asked map[string]string `cbor:"asked"`
	// Examples are there for signals alone.
	Examples []Example `cbor:"examples,omitempty"`
}

// Progress describes how a run has been carried out. It has no bearing on the result.
type Progress struct {
	Origin
	// Program, Kernel and Fingerprint describe the last process to work on the run.
	Program     string `cbor:"program"`
	Kernel      string `cbor:"kernel"`
	Fingerprint string `cbor:"fingerprint"`
	// Seconds and CPUSeconds are summed over all those processes.
	Seconds    float64 `cbor:"seconds"`
	CPUSeconds float64 `cbor:"cpu_seconds"`
	// Workers counts the evaluations that each worker did.
	Workers map[string]int `cbor:"workers"`
	// Baselines are there for a search that has got past its founders.
	Baselines []Baseline `cbor:"baselines,omitzero"`
	// Stop is empty while a process is at work, and stays so if it is killed.
	Stop Stop `cbor:"stop"`
	// Failure is the error behind a Stop of Failed.
	Failure string `cbor:"failure"`
}

// Origin says where the data was last found, and how to read it. Source is a
// built-in name or an absolute path, and empty for data that came from memory.
type Origin struct {
	Source  string          `cbor:"source"`
	Reading dataset.Reading `cbor:"reading"`
}

// Stop is the reason why a run stopped.
type Stop string

// The reasons.
const (
	OutOfTime      Stop = "time"
	AllGenerations Stop = "generations"
	OutOfWork      Stop = "work"
	TargetReached  Stop = "target"
	OutOfPatience  Stop = "patience"
	Solved         Stop = "solved"
	Complete       Stop = "complete"
	Interrupted    Stop = "interrupted"
	Failed         Stop = "failed"
	Killed         Stop = "killed"
	Salvaged       Stop = "salvaged"
)

// Search is the checkpoint of one search.
type Search struct {
	// State is the latest whole generation, and nil until the founders are trained.
	State *State
	// Journal holds the evaluations finished since, by the seeds of their jobs.
	Journal map[uint64]*fitness.Result
	History History
}

// Cell is a part of a study, finished or as far as it has come.
type Cell struct {
	// Champion is the network that it found. Its Network is nil if there was none.
	Champion
	// Detail is whatever else the study keeps about it.
	Detail json.RawMessage `cbor:"detail"`
}
