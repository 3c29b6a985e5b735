package cli

import (
	"cmp"

	"github.com/coppice/coppice/evolve/compare"
	"github.com/coppice/coppice/evolve/compare/method"
	"github.com/coppice/coppice/evolve/run"
	"github.com/coppice/coppice/fitness"
	"github.com/coppice/coppice/network"
	"github.com/coppice/coppice/network/inspect"
)

type studyJSON struct {
	statusJSON
	Complete  bool              `json:"complete"`
	Results   []cellJSON        `json:"results"`
	Reinit    []cellJSON        `json:"reinit,omitempty"`
	Summaries []compare.Summary `json:"summaries"`
	Verdicts  []compare.Verdict `json:"verdicts"`
	Notes     []string          `json:"notes"`
}

type cellJSON struct {
	Method method.Name `json:"method"`
	// Limit is the dense reference's own size.
	Limit int `json:"size"`
	Seed  int `json:"seed"`
	network.Size
	Work       float64           `json:"work"`
	CPUSeconds float64           `json:"cpu_seconds"`
	Validation fitness.Score     `json:"validation"`
	Test       fitness.Score     `json:"test"`
	Topology   inspect.Topology  `json:"topology"`
	Geometry   *inspect.Geometry `json:"geometry,omitempty"`
	Trials     int               `json:"trials,omitempty"`
	Settings   *method.Recipe    `json:"settings,omitempty"`
}

func newStudyJSON(study *compare.Study, snapshot *run.Snapshot) studyJSON {
	report := studyJSON{
		statusJSON: newStatusJSON(snapshot), Complete: len(study.Cells) == study.Planned, Results: []cellJSON{},
		Summaries: study.Summaries, Verdicts: append([]compare.Verdict{}, study.Verdicts...), Notes: append([]string{}, study.Notes...),
	}
	report.Digest = study.Digest()
	for _, count := range snapshot.Workers {
		report.Evaluations += count
	}
	for _, cell := range study.Cells {
		champion := cell.Champion
		report.Work += cell.Work
		if champion.Network == nil {
			continue
		}
		result := cellJSON{
			Method: cell.Key.Method, Limit: cmp.Or(cell.Key.Size, champion.Size.By(study.Settings.Search.SizeBy)), Seed: cell.Key.Seed,
			Size: champion.Size, Work: cell.Work, CPUSeconds: cell.CPUSeconds, Validation: champion.Validation, Test: champion.Test.Score,
			Topology: cell.Topology, Geometry: cell.Geometry,
		}
		if cell.Tuning != nil {
			result.Trials, result.Settings = cell.Tuning.Trials, &cell.Tuning.Recipe
		}
		if cell.Key.Reinit {
			report.Reinit = append(report.Reinit, result)
		} else {
			report.Results = append(report.Results, result)
		}
	}
	return report
}
