package columns

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/coppice/coppice/fitness/dataset/internal/cell"
	"github.com/coppice/coppice/fitness/dataset/internal/input"
	"github.com/coppice/coppice/fitness/dataset/internal/split"
	"github.com/coppice/coppice/network"
)

// bind finds a model's columns by name, or where there is no header by their places in the model's own data.
func (t *sampler) bind(whole bool) (err error) {
	if !t.src.Named {
		t.index = input.NewIndex(t.src.Path, t.namesByPlace())
	}
	t.target, t.clock = t.index.ByName(t.model.Target), t.index.ByName(t.layout.Clock)
	if t.reading.Target != "" {
		t.target, err = t.src.Find("--target", t.reading.Target)
	}
	ignored, ignoreErr := t.src.FindAll("--ignore", t.reading.Ignore)
	for _, name := range t.layout.Unsampled {
		ignored = append(ignored, t.index.ByName(name))
	}
	for _, name := range t.layout.Groups {
		if place := t.index.ByName(name); place != input.Absent {
			t.groups = append(t.groups, place)
		}
	}
	if whole {
		t.samples = slices.DeleteFunc(split.Sequence[int](len(t.src.Names)), func(place int) bool { return place == t.target || slices.Contains(ignored, place) })
		return cmp.Or(err, ignoreErr)
	}
	for _, channel := range t.model.Channels {
		place := t.index.ByName(channel.Name)
		if place == input.Absent {
			return fmt.Errorf("%s: the channel %s is not there; %s", t.src.Path, cell.Quote(channel.Name), t.src.Suggest(channel.Name))
		}
		t.samples = append(t.samples, place)
	}
	return cmp.Or(err, ignoreErr)
}

// namesByPlace allows for rows of another length, and for the target being left out.
func (t *sampler) namesByPlace() []string {
	names, width := slices.Clone(t.layout.Columns), len(t.src.Names)
	was := slices.Index(names, t.model.Target)
	if was >= 0 {
		names = slices.Delete(names, was, was+1)
	}
	place := min(was, width-1)
	if len(t.layout.Columns) == 0 {
		place = 0
	} else if was == len(names) {
		place = width - 1
	}
	for len(names) < width {
		names = append(names, fmt.Sprint("sample ", len(names)))
	}
	hasTarget := t.scoring || width == len(t.layout.Columns)
	if t.model.Task == network.Classify && !t.scoring && place >= 0 {
		classes := t.style.Parser(network.Column{Kind: network.Category, Categories: t.model.Classes}, &cell.Tally{})
		for _, entry := range t.sample(place).Entries {
			_, _ = classes.Parse(entry.Text) // A category is never an error, only unknown.
		}
		hasTarget = classes.Unknown == 0
	}
	if hasTarget && place >= 0 {
		names = slices.Insert(names, place, t.model.Target)
	}
	return names[:width]
}
