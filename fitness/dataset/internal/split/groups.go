package split

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/coppice/coppice/fitness/dataset/internal/cell"
	"github.com/coppice/coppice/network"
)

const (
	// Fewer values than manyGroups are more likely a category.
	manyGroups = 6
	// These are the least correlations within groups. The less a name says, the more its rows must.
	tellsSome, tellsMuch, tellsMost = 0.2, 0.4, 0.7
)

// candidate is a column whose values may be groups.
type candidate struct {
	column int
	naming naming
	groups [][]int32
	reason string
	// doubtful marks a few words that are neither plainly names nor plainly kinds.
	doubtful bool
}

func (t *Table) groupsOf(column int, rows []int32) [][]int32 {
	return gather(rows, func(row int32) float64 { return t.value(row, column) })
}

// candidates lists the columns that say who or what was measured, the surest and then the coarsest first.
func (g *gauge) candidates() (found []candidate) {
	for column, c := range g.Columns {
		if c.Forced == network.Number || c.Kind == network.Date || c.Kind == network.Flag || !c.Input && c.Exact == nil && c.Kind != network.Number {
			continue
		}
		next := candidate{column: column, naming: namingOf(c.Name)}
		if next.naming == silent && c.Kind != network.Number && mostly(c.Texts, code.MatchString) || next.naming > silent && g.isWhole(column) {
			next.groups = g.groupsOf(column, g.all)
			g.judge(&next)
		}
		if next.reason == "" && g.holdsTwins(column) {
			next.groups, next.reason = g.groupsOf(column, g.all), "its rows are nearly alike"
		}
		if next.reason != "" {
			found = append(found, next)
		}
	}
	slices.SortStableFunc(found, func(a, b candidate) int { return cmp.Or(cmp.Compare(b.naming, a.naming), len(a.groups)-len(b.groups)) })
	return found
}

func (g *gauge) isWhole(column int) bool {
	c := g.Columns[column]
	if c.Kind == network.Number && c.Texts != nil {
		return !slices.ContainsFunc(c.Texts, fraction.MatchString)
	}
	return !slices.ContainsFunc(g.sample(g.all), func(row int32) bool { _, part := math.Modf(g.value(row, column)); return math.Abs(part) > 0 })
}

// judge gives a candidate its reason, if its name and its rows together make it one of groups.
func (g *gauge) judge(c *candidate) {
	column := g.Columns[c.column]
	if len(c.groups) < 2 || len(c.groups) == g.len() || mostly(column.Texts, isKind) {
		return
	}
	inWords := column.Texts != nil && !mostly(column.Texts, code.MatchString)
	// Subjects that are words may be those of a school, or of letters.
	if c.naming == person && (!inWords || wordsOf(column.Name)[0] != "subject") {
		c.reason = "it names who was measured"
		return
	}
	var alike [][]int32
	for _, group := range c.groups {
		if len(group) > 1 {
			alike = append(alike, gather(group, func(row int32) float64 { return float64(g.class(row)) })...)
		}
	}
	inputs, target := g.inputs.without(c.column).correlation(g.fellows(alike), g.classmate), g.targetCorrelation(g.fellows(c.groups))
	many, holds := len(c.groups) >= manyGroups, false
	switch {
	case c.naming >= thing:
		holds = max(inputs, target) >= tellsSome
	case column.Forced != "":
	case c.naming == identifier:
		holds = many && max(inputs, target) >= tellsMuch || !inWords && inputs >= tellsMost
	default:
		// Under a silent name, a code that decides the target alone is just a useful category.
		holds = many && inputs >= tellsMuch || min(inputs, target) >= tellsMost
	}
	if holds {
		c.reason, c.doubtful = "its rows resemble each other", c.naming == thing && inWords && !many
	}
}

// holdsTwins finds groups under any name or none, by rows that are nearly alike
// within a value and not from one value to the next, as a measurement's would be.
func (g *gauge) holdsTwins(column int) bool {
	c := g.Columns[column]
	if c.Forced != "" || c.Input && !slices.ContainsFunc(g.inputs, func(x axis) bool { return x.column == column }) || !c.Input && c.Exact == nil || !g.isWhole(column) {
		return false
	}
	others, groups := g.inputs.without(column), g.groupsOf(column, g.sample(g.all))
	if len(groups) < 2*manyGroups || len(others) < 2 {
		return false
	}
	reach, alike := g.nearlyAlike(others, g.fellows(groups))
	if !alike {
		return false
	}
	slices.SortFunc(groups, func(a, b []int32) int { return cmp.Compare(g.value(a[0], column), g.value(b[0], column)) })
	apart := 0
	for i, group := range groups[1:] {
		if others.distance(groups[i][0], group[0]) > 2*reach {
			apart++
		}
	}
	return 2*apart > len(groups)
}

// within reports whether every group of c lies in one of the other's.
func (t *Table) within(c, other candidate) bool {
	units := unitsOf(t.len(), other.groups)
	return !slices.ContainsFunc(c.groups, func(group []int32) bool {
		return slices.ContainsFunc(group, func(row int32) bool { return units[row] != units[group[0]] })
	})
}

// byGroup plans a split by the coarsest column of groups that can be split, if there is one.
// A coarser one counts only if it holds the finer: the first sessions of all subjects are no group.
func (g *gauge) byGroup(p *Plan) error {
	found := g.candidates()
	var best *candidate
	for i, c := range found {
		name := g.Columns[c.column].Name
		switch canDeal := g.canDeal(c.groups); {
		case canDeal && (best == nil || len(c.groups) < len(best.groups) && g.within(*best, c)):
			best = &found[i]
		case canDeal || c.doubtful:
		case g.Classes > 0 && g.targetCorrelation(g.fellows(c.groups)) > 0.9:
			p.LeftOut[c.column] = "a name for the class"
			p.Notes = append(p.Notes, fmt.Sprintf("each class has too few values of %q to hold one out, so the scores may not hold for a new one", name))
		case best == nil:
			p.Notes = append(p.Notes, fmt.Sprintf("%q has too few values to hold one out, so the scores may not hold for a new one", name))
		}
	}
	if best == nil {
		return nil
	}
	if column := g.Columns[best.column]; best.doubtful {
		return fmt.Errorf("%s: column %s (%s, …) may say what was measured, or be a category; pass --group %s to test on values that training never saw, or --group none",
			g.Path, cell.Quote(column.Name), cell.Quote(column.Texts[0]), cell.Argument(column.Name))
	}
	for _, c := range found {
		if g.within(c, *best) {
			p.LeftOut[c.column] = "a name for a group of rows"
		}
	}
	g.keepTogether(p, best.column, best.groups, best.reason)
	return nil
}

func (t *Table) keepTogether(p *Plan, column int, groups [][]int32, reason string) {
	p.groups, p.units = groups, unitsOf(t.len(), groups)
	p.By, p.Column = network.ByGroup, t.Columns[column].Name
	p.Reason = fmt.Sprintf("each of the %d values of %q stays on one side, since %s", len(groups), p.Column, reason)
}
