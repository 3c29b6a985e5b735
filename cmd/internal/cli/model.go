package cli

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/coppice/coppice/evolve/run"
	"github.com/coppice/coppice/network"
	"github.com/coppice/coppice/persist"
)

// choice names one network of a run. With neither an id nor a size, that is the default pick.
type choice struct {
	flags   *pflag.FlagSet
	id      string
	maxSize int
}

func addChoiceFlags(cmd *cobra.Command) *choice {
	c := &choice{flags: cmd.Flags()}
	c.flags.StringVar(&c.id, "pick", "", "the network with this `ID` in coppice status, not the default pick")
	c.flags.IntVar(&c.maxSize, "max-size", 0, "the best network of at most `N` connections, or bytes if the run counts those")
	return c
}

// load reads a JSON model, or the chosen network of a run.
func (c choice) load(path string) (*network.Model, error) {
	if err := checkApart(c.flags, "pick", "max-size"); err != nil {
		return nil, err
	}
	switch {
	case c.flags.Changed("max-size") && c.maxSize < 1:
		return nil, badInputf("--max-size is %d; use a size of at least 1", c.maxSize)
	case c.flags.Changed("pick") && c.id == "":
		return nil, badInputf("--pick is empty; give an id from coppice status, or leave it out")
	}
	if !isRun(path) {
		if c.id != "" || c.maxSize != 0 {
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
