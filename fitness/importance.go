package fitness

import (
	"cmp"
	"math/rand/v2"
	"slices"

	"github.com/coppice/coppice/fitness/dataset"
	"github.com/coppice/coppice/network"
)

// Effect is how much accuracy, or R², a network loses when a column is shuffled among the rows.
type Effect struct {
	Column string  `json:"column" cbor:"column"`
	Effect float64 `json:"effect" cbor:"effect"`
}

// Importance returns the permutation importance (Breiman, 2001) of each column of a table that a
// network reads, or of each channel of a signal, the largest first. An image has none.
//
// It predicts about that many tiles in all, so the more columns there are, the fewer rows
// judge each. It returns nil if that would leave them less than a tile each.
func Importance(net *network.Network, schema *network.Schema, part dataset.Part, tiles int) []Effect {
	const leastShares = 16
	encodings := schema.Encodings()
	columns := columnsRead(net, schema)
	if len(columns) == 0 || len(columns) > tiles || part.Rows == 0 {
		return nil
	}
	engine, loss := network.Compile(net), newCriterion(schema, nil)
	score := func(rows dataset.Part) float64 { return predict(engine, rows, loss).assess(net.Gain).Score.Headline() }
	sample, shuffled := sampleOf(withFeatures(part, net.FrontEnd, tiles/leastShares+1), tiles/max(len(columns), leastShares))
	whole := score(sample)
	// One order for all columns, so that chance moves their effects together.
	order := rand.New(rand.NewPCG(1, 1)).Perm(sample.Rows)
	var effects []Effect
	for _, column := range columns {
		for _, input := range column.inputs {
			copyInput(shuffled, sample, input, func(row int) int { return order[row] })
		}
		for _, input := range column.products {
			multiply(shuffled, input, encodings[input])
		}
		effects = append(effects, Effect{column.name, whole - score(shuffled)})
		for _, input := range slices.Concat(column.inputs, column.products) {
			copyInput(shuffled, sample, input, func(row int) int { return row })
		}
	}
	slices.SortStableFunc(effects, func(a, b Effect) int { return cmp.Compare(b.Effect, a.Effect) })
	return effects
}

// column is what a network reads of one column.
type column struct {
	name string
	// inputs depend on it alone, and are shuffled together. products also depend on another.
	inputs, products []int
}

func columnsRead(net *network.Network, schema *network.Schema) []column {
	if schema.Shape.Height > 1 {
		return nil
	}
	columns, in := make([]column, schema.RawWidth()), net.Lower(schema).Input
	channels := schema.Shape.Channels
	for input, e := range in.Encodings {
		switch {
		case !in.Used[input]:
		case e.Form == network.Product:
			for _, source := range e.Sources {
				c := &columns[in.Encodings[source].Column]
				c.products = append(c.products, input)
			}
		case schema.IsImage():
			c := &columns[e.Column%channels]
			c.inputs = append(c.inputs, input)
		default:
			c := &columns[e.Column]
			c.name, c.inputs = schema.Columns[e.Column].Name, append(c.inputs, input)
		}
	}
	if !schema.IsImage() {
		return slices.DeleteFunc(columns, func(c column) bool { return c.inputs == nil })
	}
	for channel := range channels {
		columns[channel].name = schema.ChannelName(channel)
	}
	return columns[:channels]
}
