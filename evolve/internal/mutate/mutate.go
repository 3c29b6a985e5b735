package mutate

import (
	"math/rand/v2"
	"slices"

	"github.com/coppice/coppice/fitness"
	"github.com/coppice/coppice/network"
)

// Child is a candidate between its parent and its training.
type Child struct {
	Network *network.Network
	Genes   fitness.Genes
	// Size is the parent's, or that after the last change to the banks or the bits.
	Size network.Size
	// Applied names the mutations that changed the child.
	Applied []string
	// Disrupted says that one cycle is too soon to judge the child by.
	Disrupted bool
	// Reshaped says that a stack's banks, or its bits, have changed.
	Reshaped bool
}

// Rules say which mutations a child may undergo.
type Rules struct {
	Schema   *network.Schema
	Limit    fitness.Limit
	Geometry bool
	// Stacks says that the search has a use for banks.
	Stacks bool
	// Companions, if not nil, stands in for geometry.
	Companions [][]int32
	// Usual holds the genes that suit the limit, which mutations stay near.
	Usual fitness.Genes
	// Chances holds each mutation's chance by its name.
	Chances map[string]float64
	// Exploration scales the chances of all but the routine mutations.
	Exploration float64
	// MayDisrupt allows the mutations that take generations to judge.
	MayDisrupt bool
}

// Crossover is the name under which Cross has its chance and is tallied.
const Crossover = "crossover"

type kind int

const (
	routine kind = iota
	structural
	disruptive
)

// mutation is one way to change a child. apply reports whether it could.
type mutation struct {
	name   string
	chance float64
	kind   kind
	apply  func(*editor) bool
}

// mutations are tried in this order, each with its own chance.
var mutations = slices.Concat(signalMutations, mixerMutations, stackMutations, unitMutations, geneMutations, growthMutations)

var unitMutations = []mutation{
	{"depth", 1, routine, (*editor).changeDepths},
	{"remove_unit", 0.02, structural, (*editor).removeUnit},
	{"activation", 0.03, structural, (*editor).changeActivation},
	{"add_unit", 0.4, structural, (*editor).addUnits},
	{"thresholds", 0.01, routine, (*editor).perturbThresholds},
}

var growthMutations = []mutation{
	{"grow_local", 0.9, routine, (*editor).growLocally},
	{"grow_random", 1, routine, (*editor).growAtRandom},
}

// Retired names the mutations that the first release had and that earned nothing.
var Retired = []string{"copy_unit", "grow_gradient", "pool", "split_unit", "untie"}

// DefaultChances returns each mutation's chance by its name.
func DefaultChances() map[string]float64 {
	chances := map[string]float64{Crossover: 0.2}
	for _, m := range mutations {
		chances[m.name] = m.chance
	}
	return chances
}

// editor is a child being mutated.
type editor struct {
	*Child
	Rules
	random *rand.Rand
	// room is how many connections the mutations may still add.
	room int
}

// Mutate changes the child at random, and leaves its network valid.
func (c *Child) Mutate(rules Rules, random *rand.Rand) {
	// A child starts with every connection on and no threshold in its way.
	for _, weight := range c.Network.Weights() {
		weight.Threshold = 0
	}
	e := editor{Child: c, Rules: rules, random: random}
	e.room = e.drawRoom()
	for _, m := range mutations {
		if !e.suits(m) {
			continue
		}
		chance := rules.Chances[m.name]
		if m.kind != routine {
			chance *= rules.Exploration
		}
		if m.kind == disruptive && (c.Disrupted || !rules.MayDisrupt) {
			continue
		}
		if random.Float64() < chance && m.apply(&e) {
			c.Applied = append(c.Applied, m.name)
			c.Disrupted = c.Disrupted || m.kind == disruptive
			c.Reshaped = c.Reshaped || m.kind == structural && slices.ContainsFunc(stackMutations, func(other mutation) bool { return other.name == m.name })
		}
	}
	c.Network.Sort()
}

// drawRoom draws how far the child may outgrow its limit, in connections.
func (e *editor) drawRoom() int {
	const leastGrowth, mostGrowth, stackGrowth, leastRoom = 0.5, 1.8, 0.5, 8
	present := 0
	for unit := range e.Network.Units() {
		present += len(unit.Connections)
	}
	spare := e.Limit.Goal(e.Size) - e.Size.By(e.Limit.Measure)
	if e.Limit.Measure == network.ByBytes {
		spare /= 2
	}
	if e.Network.Family() == network.Stack {
		// A stack's graph mostly reads all that there is, and its spare bytes are those that no channel could take.
		return int(e.random.Float64() * (stackGrowth*float64(present+leastRoom) + float64(min(max(spare, 0), present))))
	}
	// A network far below its limit at most doubles, and one above it grows less.
	spare = min(spare, present+leastRoom)
	growth := leastGrowth + (mostGrowth-leastGrowth)*e.random.Float64()
	return max(spare+int(growth*float64(max(present+spare, 0))), leastRoom)
}

// take claims a share of the room that is left.
func (e *editor) take(share float64) int {
	claimed := int(share*float64(e.room) + 0.5)
	e.room -= claimed
	return claimed
}

func pick[T any](random *rand.Rand, choices []T) T { return choices[random.IntN(len(choices))] }
