package split

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/coppice/coppice/fitness/dataset/internal/cell"
	"github.com/coppice/coppice/network"
)

// Asked is the user's choice of a column for groups or for order: its index, or one of these.
type Asked int

// The choices that are no column. Unasked is what a search for an index gives when it finds none.
const (
	Unasked Asked = -1 - iota
	None
)

// Random plans a random split, and considers no other.
func Random(t *Table) *Plan { return &Plan{table: t, LeftOut: map[int]string{}} }

// Choose plans the split as the user asked, and otherwise as the rows call for.
func Choose(t *Table, group, order Asked) (p *Plan, err error) {
	p = Random(t)
	p.By, p.Reason = network.AtRandom, "no groups were found, and no run of rows that are nearly alike"
	if group == None {
		p.Reason = "--group is none"
	} else if order == None {
		p.Reason = "--order is none"
	}
	if t.len() < fewestRows {
		return p, nil
	}
	if len(t.HeldOut) == 0 {
		// The rows are still looked at, for the columns that must be no input.
		defer func() { p.Reason = "the validation and the test rows were given apart" }()
	}
	g := newGauge(t)
	if group >= 0 || order >= 0 {
		return p, g.asAsked(p, int(group), int(order))
	}
	if group != None && !t.InOrder {
		err = g.byGroup(p)
	}
	if err == nil && p.By == network.AtRandom && t.Starts != nil {
		return p, g.byRecording(p)
	}
	if err == nil && p.By == network.AtRandom && order != None {
		err = g.byTime(p)
	}
	if err == nil && p.By == network.AtRandom && group != None && order != None {
		g.byNeighbours(p)
	}
	return p, cmp.Or(err, t.checkInputs(p))
}

func (t *Table) checkInputs(p *Plan) error {
	var last error
	for column, c := range t.Columns {
		switch reason := p.LeftOut[column]; {
		case c.Input && reason == "":
			return nil
		case c.Input:
			last = fmt.Errorf("%s: column %s is %s, and no other is left to learn from; add columns, or pass --group none --order none to learn from it", t.Path, cell.Quote(c.Name), reason)
		}
	}
	return last
}

// asAsked follows --group, --order or both. The one that was not given is negative.
func (g *gauge) asAsked(p *Plan, group, order int) error {
	if group >= 0 {
		groups := g.groupsOf(group, g.all)
		if len(groups) <= len(g.HeldOut) {
			return fmt.Errorf("%s: --group %s has too few values, %d, to put one on each side of the split; add data, give another as --test, or pass --group none",
				g.Path, cell.Argument(g.Columns[group].Name), len(groups))
		}
		g.keepTogether(p, group, groups, "a flag names it")
	}
	if order < 0 {
		return nil
	}
	c := g.Columns[order]
	if c.Kind != network.Number && c.Kind != network.Date {
		return fmt.Errorf("%s: --order %s holds neither numbers nor dates; name another column, or write its dates like 2024-01-31 13:30", g.Path, cell.Argument(c.Name))
	}
	l := timeline{times: g.timesOf(order)}
	l.order = sortedBy(l.times, g.all)
	l.gap = g.fading(l.order, g.inputs.without(order))
	spans, lacking := g.latest(l)
	if spans == nil {
		return fmt.Errorf("%s: --order %s has too few values to put later ones on each side of the split; name a finer time, or pass --order none", g.Path, cell.Argument(c.Name))
	}
	if lacking[0] > 0 {
		p.Notes = append(p.Notes, fmt.Sprintf("classes that come too late in %q to be learned: %d", c.Name, lacking[0]))
	}
	if g.inTurn(l.order) && len(g.inputs) > 1 {
		g.leaveOutClocks(p, order, l.order)
	}
	if group >= 0 && len(g.HeldOut) > 0 {
		return g.laterGroups(p, l, spans, c.Name)
	}
	g.assign(p, l.order, spans)
	p.By, p.Column = network.ByTime, c.Name
	p.Reason = fmt.Sprintf("validation and test rows come after the training rows, since --order names %q", c.Name)
	return nil
}

// laterGroups holds out the groups that end last, and uses each group's rows only from its side's time.
func (g *gauge) laterGroups(p *Plan, l timeline, spans []span, name string) error {
	ends := make([]int, len(p.groups))
	for place, row := range l.order {
		ends[p.units[row]] = place
	}
	groups := Sequence[int](len(p.groups))
	slices.SortFunc(groups, func(a, b int) int { return ends[a] - ends[b] })
	sides := make([]Side, len(groups))
	for _, side := range slices.Backward(g.HeldOut) {
		kept := len(groups) - max(len(sides)/fewestRows, 1)
		for _, group := range groups[kept:] {
			sides[group] = side
		}
		groups = groups[:kept]
	}
	p.sides = make([]Side, g.len())
	filled := map[Side]bool{inGap: true}
	for place, row := range l.order {
		side := sides[p.units[row]]
		if side == Train && place >= spans[0].to || side != Train && place < spans[1].from {
			side = inGap
		}
		p.sides[row], filled[side] = side, true
	}
	if len(filled) < len(g.HeldOut)+2 {
		return fmt.Errorf("%s: no group has rows that are early or late enough in %s for one side of the split; pass only one of --group and --order", g.Path, cell.Quote(name))
	}
	p.Reason += fmt.Sprintf(", and those held out come later in %q", name)
	return nil
}
