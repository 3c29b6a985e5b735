package report

import (
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/pelletier/go-toml/v2"

	"github.com/coppice/coppice/cmd/internal/words"
	"github.com/coppice/coppice/evolve"
	"github.com/coppice/coppice/evolve/compare"
	"github.com/coppice/coppice/fitness/dataset"
)

// reproduction is how to get the same run again.
type reproduction struct {
	// Settings is the text of the file named File, which Command reads.
	File, Settings, Command string
	Notes                   []string
	Facts                   []fact
}

func searchReproduction(s Subject) (reproduction, error) {
	r := reproduction{File: s.Name + ".toml", Facts: recordOf(s)}
	r.Command = fmt.Sprintf("coppice search --config %s --run %s", words.Shell(r.File), words.Shell(s.Name+".again.coppice"))
	config := struct {
		Data    string          `toml:"data"`
		Reading dataset.Reading `toml:"reading,omitempty"`
		Search  evolve.Settings `toml:"search"`
	}{s.Source, s.Reading, s.Settings}
	if seed := s.Settings.Seed; seed > math.MaxInt64 {
		// TOML's integers are signed.
		config.Search.Seed, r.Command = 0, fmt.Sprint(r.Command, " --seed ", seed)
	}
	if s.From != "" {
		r.Command += " --from " + words.Shell(s.From)
		r.Notes = append(r.Notes, "The file after --from must be as it was when this run began.")
	}
	if s.Source == "" || s.Loss != "" {
		r.Notes = append(r.Notes, "A Go program gave this run its own data or loss, so only that program can repeat it.")
	}
	if s.State != nil {
		if s.State.Generation > 0 {
			r.Command += fmt.Sprint(" --generations ", s.State.Generation)
		}
		r.Facts = append(r.Facts, fact{"digest", s.State.Digest()})
	}
	settings, err := toml.Marshal(config)
	r.Settings = string(settings)
	return r, err
}

func studyReproduction(s Subject, read *compare.Study) (reproduction, error) {
	r := reproduction{Command: s.Command, Facts: append(recordOf(s), fact{"digest", read.Digest()})}
	if slices.ContainsFunc(read.Cells, func(c *compare.Cell) bool { return c.Key.Reinit }) {
		r.Command += " --reinit"
	}
	if against := read.Settings.Against; against != "" {
		r.Command, r.Notes = "", []string{"This study is of a search: give coppice compare the run whose digest is " + against + "."}
	}
	settings, err := json.MarshalIndent(read.Settings, "", "  ")
	r.Settings = string(settings)
	return r, err
}

func recordOf(s Subject) []fact {
	span := func(seconds float64) string {
		return time.Duration(seconds * float64(time.Second)).Round(100 * time.Millisecond).String()
	}
	return []fact{
		{"time", span(s.Seconds) + ", using " + span(s.CPUSeconds) + " of CPU"},
		{"version", s.Program},
		{"kernels", s.Kernel},
		{"data hash", s.Split.DataHash},
	}
}
