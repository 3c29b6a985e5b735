package run

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/coppice/coppice/evolve"
	"github.com/coppice/coppice/network"
	"github.com/coppice/coppice/persist"
)

// Salvage writes what still verifies in a damaged run file to a new one. If
// whole is true the new file holds one complete checkpoint, and continues as
// the old would have. Otherwise the gaps in a search are filled from the
// networks that are left, and a study starts its unfinished parts again.
func Salvage(damaged, path string) (_ *Snapshot, whole bool, _ error) {
	remains, err := persist.Salvage(damaged)
	if err != nil {
		return nil, false, err
	}
	contents := remains.Contents
	if !remains.Whole {
		contents.Searches = map[string]persist.Search{}
		if settings, _ := searchSettings(contents.Header); len(settings.Sizes) > 0 {
			contents.Searches[mainSearch] = repair(remains, settings)
		}
	}
	settings, err := verify(damaged, contents)
	if err != nil {
		return nil, false, err
	}
	if contents.Progress.Program == "" {
		// The index is lost, and with it the data's path, but not how to read it.
		contents.Progress.Reading = contents.Header.Split.Reading
	}
	contents.Progress.Stop, contents.Progress.Failure = persist.Salvaged, ""

	writer, existing, err := persist.OpenWriter(path)
	if err != nil {
		return nil, false, err
	}
	defer writer.Close()
	if existing.Header != nil {
		return nil, false, fmt.Errorf("%s holds a run, which nothing overwrites; name a new file", path)
	}
	return newSnapshot(contents, settings, false), remains.Whole, writer.Commit(contents)
}

func repair(remains *persist.Remains, settings evolve.Settings) persist.Search {
	search := remains.Searches[mainSearch]
	survivors := slices.Clone(remains.Members)
	for _, champion := range remains.Champions {
		survivors = append(survivors, champion.Candidate)
	}
	if len(survivors) == 0 {
		return persist.Search{Journal: search.Journal}
	}
	slices.SortStableFunc(survivors, func(a, b persist.Candidate) int { return a.Validation.Compare(b.Validation) })
	latest := slices.MaxFunc(survivors, func(a, b persist.Candidate) int { return a.Born - b.Born }).Born
	if search.State == nil || len(search.State.Rungs) != len(settings.Sizes) {
		search.State = &persist.State{Improved: latest, Rungs: make([][]persist.Candidate, len(settings.Sizes))}
	}
	// Candidates are named by their generation, so none that is known may come again.
	search.State.Generation = max(search.State.Generation, latest)
	// The journal's results are children of the populations as they were.
	search.Journal = nil
	search.State.Archive = latestChampions(remains.Champions, settings)
	for rung, members := range search.State.Rungs {
		spares := sparesFor(survivors, settings.SizeBy, settings.Sizes[rung])
		for next := 0; len(members) < settings.Members; next++ {
			members = append(members, spares[next%len(spares)])
		}
		search.State.Rungs[rung] = members
	}
	return search
}

// sparesFor returns the survivors that fit a limit. In a season none may, and
// then the smallest serves, since its children are cut down.
func sparesFor(survivors []persist.Candidate, measure network.Measure, limit int) []persist.Candidate {
	smallest := slices.MinFunc(survivors, func(a, b persist.Candidate) int { return a.Size.By(measure) - b.Size.By(measure) })
	limit = max(limit, smallest.Size.By(measure))
	return slices.DeleteFunc(slices.Clone(survivors), func(c persist.Candidate) bool { return c.Size.By(measure) > limit })
}

// latestChampions rebuilds an archive: of each rung and family, the last champion to be admitted.
func latestChampions(found []persist.Champion, settings evolve.Settings) []persist.Champion {
	order := func(a, b persist.Champion) int {
		rung := func(c persist.Champion) int {
			rung, _ := slices.BinarySearch(settings.Sizes, c.Size.By(settings.SizeBy))
			return rung
		}
		return cmp.Or(rung(a)-rung(b), cmp.Compare(a.Network.Family(), b.Network.Family()))
	}
	slices.SortFunc(found, func(a, b persist.Champion) int { return cmp.Or(order(a, b), b.Born-a.Born) })
	return slices.CompactFunc(found, func(a, b persist.Champion) bool { return order(a, b) == 0 })
}
