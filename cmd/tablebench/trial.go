package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/coppice/coppice/evolve"
	"github.com/coppice/coppice/evolve/run"
	"github.com/coppice/coppice/fitness"
	"github.com/coppice/coppice/fitness/dataset"
	"github.com/coppice/coppice/network"
	"github.com/coppice/coppice/persist"
)

// trial is the results on one split.
type trial struct {
	name, measure string
	peer          peerResult
	// later is the pick after the longer search.
	pick, later pick
}

type pick struct {
	score float64
	size  network.Size
	// best is the highest score of any member of the front.
	best float64
}

func try(set *dataset.Set, seed uint64, o options) (t trial, err error) {
	data, err := set.Split(seed)
	if err != nil {
		return t, err
	}
	t.name, t.measure = data.Name, measures[data.Schema.Task]
	if o.rival != noRival {
		t.peer, err = fitPeer(data, o)
		if err != nil {
			return t, err
		}
	}
	folder, err := os.MkdirTemp("", "tablebench")
	if err != nil {
		return t, err
	}
	defer os.RemoveAll(folder)
	settings := evolve.DefaultSettings()
	settings.Seed, settings.Objective.Metric = seed, fitness.Metric(o.metric)
	if o.bytes > 0 {
		settings.SizeBy, settings.Sizes = network.ByBytes, []int{o.bytes / 4, o.bytes / 2, o.bytes}
	}
	path, plan := filepath.Join(folder, "search.coppice"), run.Plan{Data: data, Settings: &settings, Budget: o.budget}
	t.pick, err = search(path, plan, o)
	if err == nil && o.longer > 1 {
		plan.Budget.Time *= time.Duration(o.longer - 1)
		plan.Budget.Work *= float64(o.longer)
		t.later, err = search(path, plan, o)
	}
	return t, err
}

func search(path string, plan run.Plan, o options) (pick, error) {
	snapshot, err := run.Search(context.Background(), path, plan)
	if err != nil {
		return pick{}, err
	}
	front := snapshot.Front()
	chosen := front.Pick()
	if chosen == nil {
		return pick{}, fmt.Errorf("%s: the search found no network in its budget; raise --time or --work", plan.Data.Name)
	}
	p := pick{score: o.score(chosen), size: chosen.Size, best: o.score(chosen)}
	for i := range front {
		p.best = max(p.best, o.score(&front[i]))
	}
	return p, nil
}

func (o options) score(champion *persist.Champion) float64 {
	score := champion.Test.Score
	if o.tuning {
		score = champion.Validation
	}
	if score.Task == network.Regress {
		return score.R2
	}
	return score.Accuracy
}
