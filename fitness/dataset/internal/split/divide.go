package split

import (
	"encoding/binary"
	"hash"
	"math/rand/v2"
	"slices"

	"github.com/coppice/coppice/fitness/internal/radix"
	"github.com/coppice/coppice/network"
)

const (
	// fewestRows leaves a row each for validation and test, which take one in so many, up to maxHeldOut.
	fewestRows = 5
	maxHeldOut = 6000
	// A regression is stratified by this many quantiles of its target.
	regressionStrata = 10
)

// Plan is how a table is to be divided.
type Plan struct {
	network.Division
	// Exhaustive marks a truth table, whose sides all hold every row.
	Exhaustive bool
	// LeftOut gives the reason for each column that must be no input.
	LeftOut map[int]string
	Notes   []string

	table *Table
	// groups are the rows that stay on one side: in a random split, the copies of each row.
	groups [][]int32
	// sides are set where no seed has a say in them.
	sides []Side
	// units numbers the groups or blocks of rows that an interval counts as one.
	units []int32
}

// Part lists rows in a shuffled order, with the unit of each if they are not independent.
type Part struct{ Rows, Units []int32 }

// heldOut is how many of so many rows go to validation, and how many to test.
func heldOut(rows int) int { return min((rows+fewestRows/2)/fewestRows, maxHeldOut) }

// Digest adds what decides the sides, besides the seed and the raw rows, to the data's hash.
func (p *Plan) Digest(content hash.Hash) {
	// Neither a hash nor a list of fixed-size numbers can make this fail.
	_ = binary.Write(content, binary.LittleEndian, p.units)
	_ = binary.Write(content, binary.LittleEndian, p.sides)
}

// Divide returns the rows of each side.
func (p *Plan) Divide(seed uint64) (parts [inGap]Part) {
	t := p.table
	if p.Exhaustive {
		all := Part{Rows: Shuffle(t.Targets, t.Classes, Train, seed)}
		return [...]Part{all, all, all}
	}
	random, strata := stream(seed, Train), strataOf(t.Targets, t.Classes)
	var rows [inGap + 1][]int32
	switch {
	case p.sides != nil:
		for row, side := range p.sides {
			rows[side] = append(rows[side], int32(row))
		}
	case p.units != nil:
		sides, _ := t.dealGroups(p.groups, strata, random)
		for group, side := range sides {
			rows[side] = append(rows[side], p.groups[group]...)
		}
	default:
		rows = t.dealCopies(p.groups, strata, random)
	}
	for side := range inGap {
		part := &parts[side]
		part.Rows = shuffleEvenly(rows[side], strata, random)
		if side == Train || p.units == nil {
			continue
		}
		part.Rows = part.Rows[:min(len(part.Rows), maxHeldOut)]
		part.Units = Number(part.Rows, func(row int32) float64 { return float64(p.units[row]) })
	}
	return parts
}

// Shuffle orders the rows of a set that is one side by itself.
func Shuffle(targets []float32, classes int, side Side, seed uint64) []int32 {
	return shuffleEvenly(Sequence[int32](len(targets)), strataOf(targets, classes), stream(seed, side))
}

// stream gives each side its own numbers, so that one given apart cannot influence the others.
func stream(seed uint64, side Side) *rand.Rand {
	return rand.New(rand.NewPCG(seed, [...]uint64{Train: 1, Test: 2, Validation: 3}[side]))
}

// dealCopies deals rows out at random, each along with its copies.
func (t *Table) dealCopies(groups [][]int32, strata []int32, random *rand.Rand) (rows [inGap + 1][]int32) {
	// Holding out from the far end leaves each class's first row for training.
	for _, i := range slices.Backward(shuffleGroups(groups, strata, random)) {
		side := Train
		for _, held := range t.HeldOut {
			if len(rows[held])+len(groups[i]) <= heldOut(t.len()) {
				side = held
			}
		}
		rows[side] = append(rows[side], groups[i]...)
	}
	return rows
}

// shuffleGroups orders groups evenly by the stratum of their first row.
func shuffleGroups(groups [][]int32, strata []int32, random *rand.Rand) []int32 {
	groupStrata := make([]int32, len(groups))
	for i, group := range groups {
		groupStrata[i] = strata[group[0]]
	}
	return shuffleEvenly(Sequence[int32](len(groups)), groupStrata, random)
}

// strataOf gives each row its class, or the quantile of its value.
func strataOf(targets []float32, classes int) []int32 {
	strata := make([]int32, len(targets))
	if classes > 0 {
		for row, class := range targets {
			strata[row] = int32(class)
		}
		return strata
	}
	sorted := slices.Clone(targets)
	radix.Sort(sorted)
	for row, value := range targets {
		rank, _ := slices.BinarySearch(sorted, value)
		strata[row] = int32(rank * regressionStrata / len(sorted))
	}
	return strata
}

// shuffleEvenly uses up items, and returns them shuffled so that each stratum is spread evenly
// along them, which makes every stretch of the result a stratified sample.
func shuffleEvenly(items, strata []int32, random *rand.Rand) []int32 {
	random.Shuffle(len(items), func(i, j int) { items[i], items[j] = items[j], items[i] })
	count := 0
	for _, item := range items {
		count = max(count, int(strata[item])+1)
	}
	total, seen, places := make([]int, count), make([]int, count), make([]float64, len(items))
	for _, item := range items {
		total[strata[item]]++
	}
	for i, item := range items {
		stratum := strata[item]
		// Whole numbers up to the division, so that every processor rounds alike.
		const jitter = 1 << 20
		places[i] = float64(seen[stratum]*2*jitter+random.IntN(jitter)) / float64(total[stratum])
		seen[stratum]++
	}
	order := radix.Order(places)
	// The few items that share a place go in their own order.
	for i := range order {
		for k := i; k > 0 && places[order[k]] == places[order[k-1]] && items[order[k]] < items[order[k-1]]; k-- {
			order[k], order[k-1] = order[k-1], order[k]
		}
	}
	for i, from := range order {
		order[i] = items[from]
	}
	return order
}
