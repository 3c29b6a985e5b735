package evolve

import (
	"encoding/json"
	"maps"
	"slices"

	"github.com/coppice/coppice/evolve/internal/mutate"
	"github.com/coppice/coppice/fitness"
	"github.com/coppice/coppice/network"
)

// Settings decide a search's result, and so are fixed for the life of a run.
// Resolve works out from the data those that are left at zero.
type Settings struct {
	Seed uint64 `toml:"seed" json:"seed"`
	// Sizes is the ladder: each rung's size limit, measured by SizeBy.
	// That is bytes for signals, and otherwise connections.
	Sizes  []int           `toml:"sizes" json:"sizes"`
	SizeBy network.Measure `toml:"size_by" json:"size_by"`
	// Rungs is how many sizes to work out when Sizes is empty.
	Rungs int `toml:"rungs" json:"rungs"`
	// Flash and RAM, unless zero, are limits in bytes on what the integer C needs
	// of a Cortex-M0. Either makes the search one by bytes.
	Flash int `toml:"flash" json:"flash,omitempty"`
	RAM   int `toml:"ram" json:"ram,omitempty"`
	// Bits is the width that the weights of a founder's graph start at, in a search by bytes.
	Bits int `toml:"bits" json:"bits,omitempty"`
	// MaxConnections keeps candidates affordable when size is in bytes.
	MaxConnections int              `toml:"max_connections" json:"max_connections"`
	Families       []network.Family `toml:"families" json:"families"`
	// Geometry lets mutations know where each pixel of an image lies.
	Geometry Switch `toml:"geometry" json:"geometry"`
	// Tying allows convolutions.
	Tying Switch `toml:"tying" json:"tying"`
	// Migration moves the best networks between neighbouring rungs.
	Migration Switch `toml:"migration" json:"migration"`
	// AutoAugment lets genes choose how to distort training images and signals, and Teacher
	// lets a large network label the distorted images.
	AutoAugment Switch `toml:"auto_augment" json:"auto_augment,omitempty"`
	Teacher     Switch `toml:"teacher" json:"teacher,omitempty"`
	// LearnValidation has each champion train on the validation rows too, once it has been chosen.
	LearnValidation Switch `toml:"learn_validation" json:"learn_validation,omitempty"`
	// Members is the population of each rung. A generation is Members times
	// the number of rungs wide: that many evaluations can run at once.
	Members int   `toml:"members" json:"members"`
	Start   Start `toml:"start" json:"start"`
	// CycleSteps is about how many training steps a child gets.
	CycleSteps int `toml:"cycle_steps" json:"cycle_steps"`
	// Overgrowth is how many times its limit a graph may reach as a season starts.
	Overgrowth float64 `toml:"overgrowth" json:"overgrowth"`
	// Drift accepts every child and draws parents blindly, to show what selection adds.
	Drift bool `toml:"drift" json:"drift"`
	// RandomSearch changes no design, but goes on drawing new ones, to show what evolution adds to that.
	RandomSearch bool `toml:"random_search" json:"random_search,omitempty"`
	// Exploration scales the chance of every mutation that changes more than connections.
	Exploration float64 `toml:"exploration" json:"exploration"`
	// Mutations holds the chance, per child, of each mutation by name.
	Mutations map[string]float64 `toml:"mutations" json:"mutations"`
	Objective fitness.Objective  `toml:"objective" json:"objective"`
	// Training holds the founders' genes.
	Training fitness.Genes `toml:"training" json:"training"`
}

// Mutations returns the names that Settings.Mutations may hold, and those that only an earlier release knew.
func Mutations() (known, retired []string) {
	return slices.Sorted(maps.Keys(mutate.DefaultChances())), slices.Clone(mutate.Retired)
}

// UnmarshalJSON reads a run's settings. The run goes on without the mutations that have been retired since.
func (s *Settings) UnmarshalJSON(text []byte) error {
	type fields Settings
	err := json.Unmarshal(text, (*fields)(s))
	for _, name := range mutate.Retired {
		delete(s.Mutations, name)
	}
	return err
}

// Switch is a setting that is on or off, or empty to follow from the data.
type Switch string

// The positions of a Switch.
const (
	On  Switch = "on"
	Off Switch = "off"
)

// Start says how the founders are made.
type Start string

// The starts.
const (
	// Pruned founders are cut from a dense network.
	Pruned Start = "pruned"
	// Minimal founders have no hidden unit.
	Minimal Start = "minimal"
)

// DefaultSettings returns the settings of a search that was given none.
func DefaultSettings() Settings {
	return Settings{
		Seed:        1,
		Rungs:       6,
		Families:    []network.Family{network.Graph, network.Stack, network.SwitchNet},
		Tying:       On,
		Exploration: 1,
		Training:    fitness.DefaultGenes(fitness.Adam),
	}
}

// limit returns a rung's size limit.
func (s Settings) limit(rung int) fitness.Limit {
	limit := fitness.Limit{Measure: s.SizeBy, Size: s.Sizes[rung]}
	if limit.Measure == network.ByBytes {
		limit.Connections, limit.Flash, limit.RAM = s.MaxConnections, s.Flash, s.RAM
	}
	return limit
}
