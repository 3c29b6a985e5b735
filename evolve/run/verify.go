package run

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/coppice/coppice/evolve"
	"github.com/coppice/coppice/network"
	"github.com/coppice/coppice/persist"
)

// verify returns the settings of a search, once its records are seen to fit
// together. Checksums find damage, but not a file that another program made.
func verify(path string, contents persist.Contents) (evolve.Settings, error) {
	if contents.Header == nil {
		return evolve.Settings{}, nil
	}
	settings, err := searchSettings(contents.Header)
	err = cmp.Or(err, checkRungs(contents.Searches[mainSearch], len(settings.Sizes)), checkNetworks(contents))
	if err != nil {
		return settings, fmt.Errorf("%s: the run cannot be used (%w); use the version of Coppice that wrote it", path, err)
	}
	return settings, nil
}

func searchSettings(header *persist.Header) (settings evolve.Settings, err error) {
	if header.Kind == persist.SearchRun {
		err = json.Unmarshal(header.Resolved, &settings)
	}
	return settings, err
}

func checkRungs(search persist.Search, rungs int) error {
	misfit := slices.ContainsFunc(search.History, func(point *persist.Point) bool { return len(point.Rungs) != rungs })
	if misfit || search.State != nil && (rungs == 0 || len(search.State.Rungs) != rungs) {
		return errors.New("its rungs are not those of its sizes")
	}
	return nil
}

func checkNetworks(contents persist.Contents) (err error) {
	checked := map[*network.Network]bool{}
	check := func(net *network.Network) {
		if err == nil && !checked[net] {
			checked[net], err = true, (&network.Model{Schema: contents.Header.Schema, Network: net}).Validate()
		}
	}
	for _, net := range contents.Ancestors {
		check(net)
	}
	for _, cell := range contents.Cells {
		if cell.Network != nil {
			check(cell.Network)
		}
	}
	for _, search := range contents.Searches {
		for _, result := range search.Journal {
			if result.Failure == "" {
				check(result.Network)
			}
		}
		if search.State == nil {
			continue
		}
		for _, champion := range search.State.Archive {
			chosen, decodeErr := champion.Unfinished()
			check(champion.Network)
			check(chosen.Network)
			err = cmp.Or(err, decodeErr, checkConfusion(champion.Test.Confusion, len(contents.Header.Schema.Classes)))
		}
		for _, trainee := range search.State.Beside() {
			check(trainee.Network)
			if course := trainee.Course; course.Done < 0 || course.Done > course.Steps || course.Steps == 0 {
				return errors.New("a network in it is outside its course of training")
			}
		}
		for _, members := range search.State.Rungs {
			for _, member := range members {
				check(member.Network)
			}
			if len(members) == 0 || slices.ContainsFunc(members, func(c persist.Candidate) bool { return c.Genes.Sharing.Values > math.MaxUint16 }) {
				return errors.New("a rung has no members, or one with more shared values than a network can hold")
			}
		}
	}
	return err
}

func checkConfusion(counts [][]int, classes int) error {
	if len(counts) > 0 && len(counts) != classes || slices.ContainsFunc(counts, func(row []int) bool { return len(row) != classes }) {
		return errors.New("a confusion matrix does not fit the classes")
	}
	return nil
}
