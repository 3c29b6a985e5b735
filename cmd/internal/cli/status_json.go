package cli

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"

	"github.com/coppice/coppice/evolve/run"
	"github.com/coppice/coppice/fitness"
	"github.com/coppice/coppice/network"
	"github.com/coppice/coppice/persist"
)

type statusJSON struct {
	Kind          persist.Kind     `json:"kind"`
	Data          string           `json:"data"`
	Split         network.Division `json:"split"`
	Running       bool             `json:"running"`
	Stop          persist.Stop     `json:"stop"`
	Failure       string           `json:"failure,omitempty"`
	Generation    int              `json:"generation"`
	Evaluations   int              `json:"evaluations"`
	Failures      int              `json:"failures"`
	FailureReason string           `json:"failure_reason,omitempty"`
	Work          float64          `json:"work"`
	// Gaining is null while it is too early to say.
	Gaining    *bool              `json:"gaining"`
	Digest     string             `json:"digest"`
	Version    string             `json:"version"`
	Kernel     string             `json:"kernel"`
	Seconds    float64            `json:"seconds"`
	CPUSeconds float64            `json:"cpu_seconds"`
	Workers    []workerJSON       `json:"workers"`
	Pick       string             `json:"pick"`
	Front      []championJSON     `json:"front"`
	Baselines  []persist.Baseline `json:"baselines"`
	Families   []championJSON     `json:"families"`
	Settings   json.RawMessage    `json:"settings"`
	History    []pointJSON        `json:"history"`
}

type workerJSON struct {
	Name        string `json:"name"`
	Evaluations int    `json:"evaluations"`
}

type championJSON struct {
	ID     string         `json:"id"`
	Family network.Family `json:"family"`
	network.Size
	Validation fitness.Score `json:"validation"`
	Test       fitness.Score `json:"test"`
	// LearnedValidation says that the network trained on the validation rows after they had scored it.
	LearnedValidation bool                `json:"learned_validation,omitempty"`
	Distortions       fitness.Distortions `json:"distortions,omitzero"`
}

type pointJSON struct {
	Generation  int     `json:"generation"`
	Evaluations int     `json:"evaluations"`
	Work        float64 `json:"work"`
	// Validation has the front's score at each of the sizes, or null.
	Validation []*fitness.Score `json:"validation"`
}

func newStatusJSON(s *run.Snapshot) statusJSON {
	front := s.Front()
	status := statusJSON{
		Kind: s.Kind, Data: s.Name, Running: s.Running, Stop: s.Stop, Failure: s.Failure,
		Version: s.Program, Kernel: s.Kernel, Seconds: s.Seconds, CPUSeconds: s.CPUSeconds,
		Evaluations: len(s.Journal), Front: championsJSON(s, front), Settings: s.Resolved,
		Workers: []workerJSON{}, Families: []championJSON{}, History: []pointJSON{},
	}
	status.Baselines = append([]persist.Baseline{}, s.Baselines...)
	status.Split = s.Split.Division
	status.Split.By = cmp.Or(status.Split.By, network.AtRandom)
	for _, name := range slices.Sorted(maps.Keys(s.Workers)) {
		status.Workers = append(status.Workers, workerJSON{name, s.Workers[name]})
	}
	if state := s.State; state != nil {
		status.Generation, status.Failures, status.Work = state.Generation, state.Failures, state.Work
		status.Evaluations += state.Evaluations
		status.FailureReason = state.Reasons.Commonest()
		status.Digest, status.Families = state.Digest(), championsJSON(s, familiesBest(s))
	}
	if gain, known := gainOf(s); known {
		status.Gaining = new(gain.gaining())
	}
	if pick := front.Pick(); pick != nil {
		status.Pick = pick.ID
	}
	for _, point := range s.History {
		scores := make([]*fitness.Score, len(point.Rungs))
		for i, rung := range point.Rungs {
			if rung.Best.Task != "" {
				scores[i] = &rung.Best
			}
		}
		status.History = append(status.History, pointJSON{point.Generation, point.Evaluations, point.Work, scores})
	}
	return status
}

func championsJSON(s *run.Snapshot, champions []persist.Champion) []championJSON {
	listed := []championJSON{}
	for _, c := range champions {
		listed = append(listed, championJSON{c.ID, c.Network.Family(), withMemory(c.Size, s.Model(&c)), c.Validation, c.Test.Score, c.LearnedValidation(), c.Genes.Distortions})
	}
	return listed
}
