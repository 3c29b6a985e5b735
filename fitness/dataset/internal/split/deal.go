package split

import (
	"math/rand/v2"
	"slices"
)

// ampleGroups tell enough of how groups differ that a side with maxHeldOut rows needs no more.
const ampleGroups = 30

// dealGroups gives each group a side. It needs more groups than sides to fill.
// A class's last group stays in training; fair is false if one had to go anyway.
func (t *Table) dealGroups(groups [][]int32, strata []int32, random *rand.Rand) (sides []Side, fair bool) {
	sides, fair = make([]Side, len(groups)), true
	order := shuffleGroups(groups, strata, random)
	slices.Reverse(order)
	inTraining := t.countClasses(Sequence[int32](t.len()))
	count := func(group int32, change int) {
		for _, row := range groups[group] {
			inTraining[t.class(row)] += change
		}
	}
	take := func(group int32, side Side) bool {
		if sides[group] != Train {
			return false
		}
		count(group, -1)
		if slices.ContainsFunc(groups[group], func(row int32) bool { return inTraining[t.class(row)] == 0 }) {
			count(group, 1)
			return false
		}
		sides[group] = side
		return true
	}
	for _, side := range slices.Backward(t.HeldOut) {
		rows, taken := 0, 0
		for _, group := range order {
			// A group is taken if it brings the side nearer to its share.
			if size := len(groups[group]); rows+size/2 < t.len()/fewestRows && take(group, side) {
				rows, taken = rows+size, taken+1
			}
			if rows >= maxHeldOut && taken >= ampleGroups {
				break
			}
		}
		if taken > 0 {
			continue
		}
		smallest := slices.DeleteFunc(slices.Clone(order), func(group int32) bool { return sides[group] != Train })
		slices.SortStableFunc(smallest, func(a, b int32) int { return len(groups[a]) - len(groups[b]) })
		if !slices.ContainsFunc(smallest, func(group int32) bool { return take(group, side) }) {
			count(smallest[0], -1)
			sides[smallest[0]], fair = side, false
		}
	}
	return sides, fair
}

// canDeal reports whether groups can fill every side, with most classes both trained and held out.
func (t *Table) canDeal(groups [][]int32) bool {
	if len(groups) <= len(t.HeldOut) {
		return false
	}
	totals, alone := t.countClasses(Sequence[int32](t.len())), 0
	for _, group := range groups {
		if class := t.class(group[0]); len(group) >= totals[class] && t.countClasses(group)[class] == totals[class] {
			alone += totals[class]
		}
	}
	_, fair := t.dealGroups(groups, make([]int32, t.len()), stream(0, Train))
	return fair && 2*alone < t.len()
}

// unitsOf gives each row the number of its group.
func unitsOf(rows int, groups [][]int32) []int32 {
	units := make([]int32, rows)
	for unit, group := range groups {
		for _, row := range group {
			units[row] = int32(unit)
		}
	}
	return units
}
