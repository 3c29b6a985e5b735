package compare

import (
	"cmp"
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"fmt"
	"slices"

	"github.com/coppice/coppice/evolve"
	"github.com/coppice/coppice/evolve/compare/method"
	"github.com/coppice/coppice/fitness"
	"github.com/coppice/coppice/fitness/dataset"
	"github.com/coppice/coppice/network"
)

// The methods that are searches. In a study, method.SwitchNet is one too: the
// search with that family alone.
const (
	Evolved method.Name = "evolved"
	// Drift accepts every child and draws parents blindly.
	Drift method.Name = "drift"
	// RandomSearch draws designs by the founders' rule and trains the best for longer, but changes none.
	RandomSearch method.Name = "random-search"
)

// Methods lists what a study can compare, in the order that it shows them.
// The first that a study has is the one that the others are rivals to.
var Methods = []method.Name{
	Evolved, method.Threshold, method.Magnitude, method.RigL, method.Narrow, method.Random, Drift, RandomSearch, method.SwitchNet,
	method.Convnet, method.PrunedConvnet, method.Dense,
}

var usualMethods = []method.Name{Evolved, method.Threshold, method.Magnitude, method.Narrow}

func isSearch(name method.Name) bool {
	return name == Evolved || name == Drift || name == RandomSearch || name == method.SwitchNet
}

// Settings decide a study's result, and so are fixed for its life.
type Settings struct {
	// Methods is nil for the usual ones, which include the convnets where a search
	// has stacks. It gains method.Dense, as a reference, if it has method.Narrow.
	Methods []method.Name `json:"methods"`
	Seeds   int           `json:"seeds"`
	// Work is each cell's budget, in nominal core-seconds.
	Work float64 `json:"work"`
	// Search holds the sizes, their measure, the seed and the objective of all
	// methods, and the other settings of those that search.
	Search evolve.Settings `json:"search"`
	// Against is the digest of the search whose front stands for Evolved, if any does.
	Against string `json:"against,omitempty"`
}

// DefaultSettings returns the settings of a study that was given none.
func DefaultSettings() Settings {
	search := evolve.DefaultSettings()
	search.Rungs = 3
	return Settings{Seeds: 5, Work: 10, Search: search}
}

// The limits of a study, far above real use.
const (
	maxSeeds = 1000
	maxWork  = 1e7
)

func (s Settings) validate() error {
	unknown := slices.IndexFunc(s.Methods, func(name method.Name) bool { return !slices.Contains(Methods, name) })
	switch {
	case unknown >= 0:
		return fmt.Errorf("there is no method %q; use some of %v", s.Methods[unknown], Methods)
	case len(s.Methods) == 0:
		return errors.New("a study needs a method; name some with --methods")
	case s.Seeds < 1 || s.Seeds > maxSeeds:
		return fmt.Errorf("--seeds is %d; use from 1 to %d", s.Seeds, maxSeeds)
	case !(s.Work > 0 && s.Work <= maxWork):
		return fmt.Errorf("--work is %v; use a number of seconds above 0 and up to %.0f", s.Work, maxWork)
	}
	return nil
}

// resolve checks the settings and fills in the methods and what they all share. What else the searches
// leave open may depend on the size, so it is worked out for each cell.
func (s Settings) resolve(data *dataset.Data) (Settings, error) {
	search, err := s.Search.Resolve(data)
	if s.Methods == nil {
		s.Methods = usualMethods
		if slices.Contains(search.Families, network.Stack) {
			s.Methods = slices.Concat(s.Methods, []method.Name{method.Convnet, method.PrunedConvnet})
		}
	}
	if err := cmp.Or(err, s.validate()); err != nil {
		return s, err
	}
	if data.Test.Rows == 0 {
		return s, errors.New("the data has no test rows to compare on; give more rows, or --test")
	}
	asked := s.Methods
	s.Search.Sizes = search.Sizes
	if s.Against == "" {
		s.Search.Objective, s.Search.SizeBy, s.Search.Bits = search.Objective, search.SizeBy, search.Bits
		s.Search.AutoAugment = search.AutoAugment
	}
	if err := method.NewProblem(data, s.Search, 0).CheckStacks(); err != nil && slices.ContainsFunc(asked, method.Name.IsStack) {
		if !slices.Equal(asked, Methods) {
			return s, err
		}
		// All methods means all that suit.
		asked = slices.DeleteFunc(slices.Clone(asked), method.Name.IsStack)
	}
	s.Methods = slices.DeleteFunc(slices.Clone(Methods), func(name method.Name) bool {
		return !slices.Contains(asked, name) && (name != method.Dense || !slices.Contains(asked, method.Narrow))
	})
	return s, nil
}

// Key names a cell.
type Key struct {
	Method method.Name
	// Size is zero for method.Dense, which has no limit.
	Size int
	// Seed counts from 1.
	Seed int
	// Reinit marks the retraining of that cell's wiring from fresh weights.
	Reinit bool
}

func (k Key) String() string {
	name := fmt.Sprintf("%s/%d/%d", k.Method, k.Size, k.Seed)
	if k.Reinit {
		name += "/reinit"
	}
	return name
}

// keys lists the cells seed by seed, so that a study cut short has whole comparisons.
func (s Settings) keys(reinit bool) (keys []Key) {
	for seed := 1; seed <= s.Seeds; seed++ {
		for i, size := range s.Search.Sizes {
			for _, name := range s.Methods {
				if name != method.Dense {
					keys = append(keys, Key{Method: name, Size: size, Seed: seed, Reinit: reinit})
				} else if i == len(s.Search.Sizes)-1 && !reinit {
					keys = append(keys, Key{Method: name, Seed: seed})
				}
			}
		}
	}
	return keys
}

// seedOf gives each cell random streams of its own, and so its jobs distinct names.
func (s Settings) seedOf(key Key) uint64 {
	sum := sha256.Sum256(fmt.Append(nil, s.Search.Seed, key))
	return binary.LittleEndian.Uint64(sum[:])
}

// reinitShare is enough for a wiring that needs no finding.
const reinitShare = 0.25

func (s Settings) workOf(key Key) float64 {
	if key.Reinit {
		return reinitShare * s.Work
	}
	return s.Work
}

// searchOf returns the resolved settings of a search at a cell's size.
func (s Settings) searchOf(key Key, data *dataset.Data) (evolve.Settings, error) {
	search := s.Search
	search.Seed, search.Sizes, search.Drift = s.seedOf(key), []int{key.Size}, key.Method == Drift
	search.RandomSearch = key.Method == RandomSearch
	// A study of the first release has no metric, and goes by the loss.
	search.Objective.Metric = cmp.Or(search.Objective.Metric, fitness.ByLoss)
	// It has no distortions either. No rival has a teacher or learns from the validation rows, so no search may.
	search.AutoAugment, search.Teacher, search.LearnValidation = cmp.Or(search.AutoAugment, evolve.Off), evolve.Off, evolve.Off
	if key.Method == method.SwitchNet {
		search.Families = []network.Family{network.SwitchNet}
	}
	return search.Resolve(data)
}
