package cli

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/coppice/coppice/evolve/grace"
	"github.com/coppice/coppice/evolve/run"
	"github.com/coppice/coppice/fitness/dataset"
	"github.com/coppice/coppice/persist"
)

// dataArgument returns the source that a command's optional argument names.
func dataArgument(args []string) (string, error) {
	switch {
	case len(args) == 0:
		return dataset.BuiltInPrefix + "digits", nil
	case args[0] == "":
		return "", badInputf("DATA is empty; name a file, a folder or a built-in set")
	}
	return args[0], nil
}

// openWithData locks a run and loads its data, and makes the origin mean the same from any folder.
// It gives up when ctx ends, or soon after the time limit.
func openWithData(ctx context.Context, path string, limit timeLimit, origin *persist.Origin, splitSeed uint64) (*run.Session, *dataset.Data, error) {
	// The lock comes before the data, so that a refusal never waits for a long read.
	session, err := run.Open(path)
	if err != nil {
		return nil, nil, badInput(err)
	}
	if saved := session.Snapshot(); saved != nil {
		splitSeed, origin.Reading.FirstRelease = saved.Split.Seed, saved.Split.Reading.FirstRelease
	}
	// A built-in set is slow only while it is downloaded, which would have to start again.
	if !dataset.IsBuiltIn(origin.Source) {
		var cancel context.CancelFunc
		ctx, cancel = limit.bound(ctx, origin.Source+": the time was up before the data was read")
		defer cancel()
	}
	source, reading := origin.Source, origin.Reading
	origin.Source = absoluteSource(source)
	for _, apart := range origin.Reading.Apart {
		*apart = absoluteSource(*apart)
	}
	data, err := grace.Wait(ctx, 0, func() (*dataset.Data, error) {
		data, err := dataset.Load(source, reading, splitSeed)
		return data, badInput(err)
	})
	if err != nil {
		session.Close()
	}
	return session, data, err
}

// locateData returns where a saved run's data is now.
func locateData(path string, saved *run.Snapshot, moved persist.Origin) (persist.Origin, error) {
	if saved.Loss != "" {
		return moved, badInputf("%s trains for the loss %q; continue it from the Go code that supplies that loss", path, saved.Loss)
	}
	origin := overOrigin(saved.Origin, moved)
	gone := func(source string) bool { return !dataset.IsBuiltIn(source) && isMissing(source) }
	switch {
	case origin.Source == "":
		return origin, badInputf("%s has no path for its data, which was in memory or was lost in a salvage; say where it is with coppice resume --data", path)
	case gone(origin.Source):
		return origin, badInputf("%s: its data is not at %s; say where it is with coppice resume --data", path, origin.Source)
	}
	for flag, source := range origin.Reading.Apart {
		if gone(*source) {
			return origin, badInputf("%s: its %s data is not at %s; say where it is with coppice resume --%[2]s", path, flag, *source)
		}
	}
	return origin, nil
}

// overOrigin returns a run's origin with whatever given sets.
func overOrigin(saved, given persist.Origin) persist.Origin {
	// A run holds absolute paths, so a name is a built-in set's, even if a file here has it too.
	for _, source := range []*string{&saved.Source, &saved.Reading.Validation, &saved.Reading.Test} {
		if name := dataset.BuiltInPrefix + *source; dataset.IsBuiltIn(name) {
			*source = name
		}
	}
	return persist.Origin{Source: cmp.Or(given.Source, saved.Source), Reading: given.Reading.Over(saved.Reading)}
}

// absoluteSource makes a source mean the same from any folder.
func absoluteSource(source string) string {
	if dataset.IsBuiltIn(source) {
		return strings.TrimPrefix(source, dataset.BuiltInPrefix)
	}
	return absolutePath(source)
}

func absolutePath(path string) string {
	if absolute, err := filepath.Abs(path); err == nil {
		return absolute
	}
	return path
}

func isMissing(path string) bool {
	_, err := os.Stat(path)
	return errors.Is(err, fs.ErrNotExist)
}
