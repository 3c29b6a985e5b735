package evolve

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/coppice/coppice/evolve/internal/mutate"
	"github.com/coppice/coppice/evolve/wiring"
	"github.com/coppice/coppice/fitness/dataset"
	"github.com/coppice/coppice/network"
)

// The limits of a search, far above real use.
const (
	maxSize    = 10_000_000
	maxRungs   = 64
	maxMembers = 1024
	maxSteps   = 10_000_000
)

// Resolve checks the settings and fills in from the data all that was left open.
func (s Settings) Resolve(data *dataset.Data) (Settings, error) {
	if err := s.validate(); err != nil {
		return s, err
	}
	schema := &data.Schema
	if schema.IsImage() {
		s.Geometry = cmp.Or(s.Geometry, On)
	}
	s.Geometry, s.Tying, s.Migration = cmp.Or(s.Geometry, Off), cmp.Or(s.Tying, On), cmp.Or(s.Migration, On)
	if schema.IsSignal() {
		s.SizeBy = cmp.Or(s.SizeBy, network.ByBytes) // Only such a search has stacks.
	}
	s.SizeBy = cmp.Or(s.SizeBy, network.ByConnections)
	s.resolveFreshRows(data)
	s.Families = slices.Compact(slices.Sorted(slices.Values(s.Families)))
	if err := s.resolveBits(data); err != nil {
		return s, err
	}
	if err := s.checkBudget(s.leastSchema(schema)); err != nil {
		if hint := s.poorHop(schema); hint != "" {
			err = fmt.Errorf("%w. Also, %s", err, hint)
		}
		return s, err
	}
	least := s.measure(wiring.Empty(s.leastSchema(schema)), schema).Bytes
	if len(s.Sizes) == 0 {
		s.Sizes = s.ladder(data, least)
	}
	s.Sizes = slices.Compact(slices.Sorted(slices.Values(s.Sizes)))
	s.Rungs = len(s.Sizes)
	if s.distortsImages(schema) {
		s.Members = cmp.Or(s.Members, 2) // With fresh rows a longer lineage gains more than another would.
	}
	s.Members = cmp.Or(s.Members, max(2, (leastWidth+s.Rungs-1)/s.Rungs))
	leastSteps := 400
	if s.AutoAugment == On && schema.IsSignal() {
		leastSteps = 2000 // Distorted rows are not soon used up.
	}
	s.CycleSteps = cmp.Or(s.CycleSteps, min(max(4*len(data.Train.Tiles), leastSteps), 4000))
	if data.Exhaustive {
		s.Start = cmp.Or(s.Start, Minimal)
	}
	s.Start = cmp.Or(s.Start, Pruned)
	chances := mutate.DefaultChances()
	maps.Copy(chances, s.Mutations)
	s.Mutations = chances
	if s.SizeBy == network.ByBytes {
		// The cap on connections leaves convolutions no room to overgrow.
		s.Overgrowth = cmp.Or(s.Overgrowth, 1)
		s.MaxConnections = cmp.Or(s.MaxConnections, s.defaultMaxConnections())
	}
	s.Overgrowth = cmp.Or(s.Overgrowth, 2.5)
	switch {
	case s.SizeBy == network.ByBytes && s.Sizes[0] < least:
		return s, fmt.Errorf("no network for this data fits in %d bytes: one with no connections takes %d; raise --sizes", s.Sizes[0], least)
	case s.onlySwitchNets() && s.noSwitchNet(s.leastSchema(schema)) != "":
		return s, fmt.Errorf("%s; raise --sizes or add graph to --families", s.noSwitchNet(s.leastSchema(schema)))
	case slices.Equal(s.Families, []network.Family{network.Stack}) && s.noStack(schema) != "":
		return s, fmt.Errorf("%s; raise them or add graph to --families", s.noStack(schema))
	case s.Geometry == On && !schema.IsImage():
		return s, errors.New("geometry is on, but the data is not images; give --shape or leave --geometry out")
	case s.Objective.Augment > 0 && schema.IsSignal():
		return s, errors.New("--augment with a number shifts images; for signals use auto, or 0 for no distortions")
	case s.Objective.Augment > 0 && s.Geometry == Off:
		return s, errors.New("--augment shifts images, so it needs images and geometry on")
	case s.Objective.Augment >= max(schema.Shape.Height, schema.Shape.Width, 1):
		return s, fmt.Errorf("a shift of %d pixels leaves nothing of the image; lower --augment", s.Objective.Augment)
	case s.Objective.ClassWeights && schema.Task != network.Classify:
		return s, errors.New("--class-weights needs classes, but the task is regression")
	case s.Tying == Off && s.Training.Sharing.Values > 0:
		return s, errors.New("training.sharing.values ties weights, but tying is off; change one of them")
	}
	if s.Objective.Metric == "" {
		s.Objective.Metric = s.defaultMetric(data)
	}
	return s, s.Objective.Metric.Check(data)
}

// leastWidth is the narrowest that a generation is by default.
const leastWidth = 4

// Width is how many evaluations a resolved search can run at once.
func (s Settings) Width() int { return len(s.Sizes) * s.Members }

// Notices returns what a user should know about a resolved search, a line each.
func (s Settings) Notices(data *dataset.Data) []string {
	notices := []string{s.balancedNotice(data), s.poorHop(&data.Schema), s.noSwitchNet(s.leastSchema(&data.Schema))}
	return slices.DeleteFunc(notices, func(notice string) bool { return notice == "" })
}

// connectionsIn is about how many connections a size has room for.
func (s Settings) connectionsIn(size int) int {
	if s.SizeBy == network.ByBytes {
		return min(size/2, s.MaxConnections)
	}
	return size
}

// ladder spreads the rungs geometrically, from a network that can hardly tell
// the classes apart to one with room to spare.
func (s Settings) ladder(data *dataset.Data, leastBytes int) []int {
	// A front end and a stack take a signal of any length at about one size.
	const mostSamples = 128
	inputs, schema := data.Schema.PlainInputs(), s.leastSchema(&data.Schema)
	if s.choosesFrontEnds(schema) {
		inputs = min(inputs, mostSamples)
	}
	scale := math.Sqrt(float64(inputs * max(data.Schema.Outputs(), 2)))
	outputs := float64(data.Schema.Outputs())
	low, high := max(1.5*scale, outputs), max(48*scale, 20*outputs, 6*math.Sqrt(float64(data.Train.Rows)))
	if s.onlySwitchNets() {
		least := s.leastSwitchNet(schema)
		low, high, leastBytes = max(low, 1.25*float64(least.Connections)), max(high, 8*float64(least.Connections)), least.Bytes
	}
	if s.SizeBy == network.ByBytes {
		low, high = 2*float64(leastBytes)+3*low, 2*float64(leastBytes)+3*high
	}
	// A chip's budget is the top of the ladder, whatever the data suggests.
	useful := s.leastUseful(schema)
	top := s.Flash - (useful.Flash - useful.Bytes)
	if s.Flash > 0 {
		low, high = min(max(low, float64(top)/8), float64(top)), float64(top)
	}
	sizes := make([]int, s.Rungs)
	for rung := range sizes {
		sizes[rung] = roundNumber(high * math.Pow(low/high, float64(rung)/float64(max(s.Rungs-1, 1))))
		if s.Flash > 0 && (rung == 0 || sizes[rung] > top) {
			sizes[rung] = top
		}
	}
	return sizes
}

// roundNumber returns the nearest number that reads well on a ladder.
func roundNumber(x float64) int {
	decade := math.Pow(10, math.Floor(math.Log10(x)))
	leading := slices.MinFunc([]float64{1, 1.2, 1.5, 2, 2.5, 3, 4, 5, 6, 8, 10}, func(a, b float64) int {
		return cmp.Compare(math.Abs(math.Log(a*decade/x)), math.Abs(math.Log(b*decade/x)))
	})
	return int(math.Round(leading * decade))
}

func (s Settings) validate() error {
	checks := []error{
		oneOf("size_by", cmp.Or(s.SizeBy, network.ByBytes), network.ByConnections, network.ByBytes),
		oneOf("geometry", cmp.Or(s.Geometry, On), On, Off),
		oneOf("tying", cmp.Or(s.Tying, On), On, Off),
		oneOf("migration", cmp.Or(s.Migration, On), On, Off),
		oneOf("auto_augment", cmp.Or(s.AutoAugment, On), On, Off),
		oneOf("teacher", cmp.Or(s.Teacher, On), On, Off),
		oneOf("learn_validation", cmp.Or(s.LearnValidation, On), On, Off),
		oneOf("start", cmp.Or(s.Start, Pruned), Pruned, Minimal),
		within("rungs", cmp.Or(len(s.Sizes), s.Rungs), 1, maxRungs),
		within("members", cmp.Or(s.Members, 1), 1, maxMembers),
		within("max_connections", s.MaxConnections, 0, maxSize),
		within("flash", s.Flash, 0, maxSize),
		within("ram", s.RAM, 0, maxSize),
		within("bits", cmp.Or(s.Bits, network.LeastBits), network.LeastBits, network.MostBits),
		within("cycle_steps", cmp.Or(s.CycleSteps, 50), 50, maxSteps),
		within("exploration", s.Exploration, 0, 10),
		within("overgrowth", cmp.Or(s.Overgrowth, 1), 1, 10),
		within("augment", s.Objective.Augment, 0, 100),
		within("the number of families", len(s.Families), 1, len(families)),
		s.Training.Validate(),
	}
	for _, size := range s.Sizes {
		checks = append(checks, within("a size", size, 1, maxSize))
	}
	for _, family := range s.Families {
		checks = append(checks, oneOf("a family", family, slices.Sorted(maps.Keys(families))...))
	}
	known, _ := Mutations()
	for _, name := range slices.Sorted(maps.Keys(s.Mutations)) {
		checks = append(checks, oneOf("a mutation", name, known...), within("mutations."+name, s.Mutations[name], 0, 1))
	}
	return cmp.Or(checks...)
}

func oneOf[T ~string](name string, value T, choices ...T) error {
	if slices.Contains(choices, value) {
		return nil
	}
	var words []string
	for _, choice := range choices {
		words = append(words, string(choice))
	}
	return fmt.Errorf("%s is %q; use one of %s", name, value, strings.Join(words, ", "))
}

func within[T int | float64](name string, value, low, high T) error {
	if value >= low && value <= high {
		return nil
	}
	return fmt.Errorf("%s is %v; use a value from %v to %v", name, value, low, high)
}
