package cli

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/coppice/coppice/evolve/run"
	"github.com/coppice/coppice/network"
	"github.com/coppice/coppice/persist"
)

// loadModel reads a JSON model, or a run's default pick.
func loadModel(path string) (*network.Model, error) { return choice{}.load(path) }

// choice names one network of a run. The zero value is the default pick.
type choice struct {
	id      string
	maxSize int
}

func (c choice) load(path string) (*network.Model, error) {
	if !isRun(path) {
		if c != (choice{}) {
			return nil, badInputf("%s is not a run, so there is nothing to choose from; drop --pick and --max-size", path)
		}
		model, err := network.LoadModel(path)
		if errors.Is(err, os.ErrNotExist) {
			return nil, badInputf("%s: no such model or run; check the path", path)
		}
		return model, badInput(err)
	}
	snapshot, err := run.Read(path)
	if err != nil {
		return nil, badInput(err)
	}
	champion, err := c.from(snapshot)
	if err != nil {
		return nil, badInputf("%s: %w", path, err)
	}
	model := snapshot.Model(champion)
	if err := model.Validate(); err != nil {
		return nil, badInputf("%s: network %s is unsound: %w; try coppice salvage", path, champion.ID, err)
	}
	return model, nil
}

func (c choice) from(snapshot *run.Snapshot) (*persist.Champion, error) {
	front, measure := snapshot.Front(), snapshot.Settings.SizeBy
	switch {
	case snapshot.Kind != persist.SearchRun:
		return nil, errors.New("a study has no front to pick from; use the run of a search")
	case len(front) == 0:
		return nil, errors.New("the run has no network yet; let the search go on, or resume it")
	case c.id != "":
		for i, champion := range snapshot.State.Archive {
			if champion.ID == c.id {
				return &snapshot.State.Archive[i], nil
			}
		}
		var ids []string
		for _, champion := range front {
			ids = append(ids, champion.ID)
		}
		return nil, fmt.Errorf("no network has the id %q; the front now holds %s", c.id, strings.Join(ids, ", "))
	case c.maxSize != 0:
		if champion := front.AtMost(measure, c.maxSize); champion != nil {
			return champion, nil
		}
		return nil, fmt.Errorf("its smallest network has %d %s; raise --max-size", front[0].Size.By(measure), measure)
	}
	return front.Pick(), nil
}

// originOf says where a run's data is. It is empty for anything but a sound run.
func originOf(path string) persist.Origin {
	snapshot, err := run.Read(path)
	if err != nil {
		return persist.Origin{}
	}
	return snapshot.Origin
}

// isRun also goes by the name, since a damaged run may show nothing else.
func isRun(path string) bool { return persist.IsRunFile(path) || filepath.Ext(path) == ".coppice" }
