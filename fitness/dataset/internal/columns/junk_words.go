package columns

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/coppice/coppice/fitness/dataset/internal/tails"
	"github.com/coppice/coppice/network"
)

// describeJunk finishes a sentence that begins with the column.
func describeJunk(junk tails.Junk, cells []float32, column network.Column, place func(row int) string) string {
	const mostNamed = 3
	var parts, wild []string
	counts := make([]int, len(junk.Sentinels))
	for row, value := range cells {
		if sentinel := slices.Index(junk.Sentinels, float64(value)); sentinel >= 0 {
			counts[sentinel]++
		} else if junk.Holds(float64(value)) {
			wild = append(wild, show(float64(value), column)+" "+place(row))
		}
	}
	for i, sentinel := range junk.Sentinels {
		if counts[i] == 1 {
			parts = append(parts, show(sentinel, column)+" "+place(slices.Index(cells, float32(sentinel))))
		} else {
			parts = append(parts, fmt.Sprintf("%s in %d cells", show(sentinel, column), counts[i]))
		}
	}
	parts = append(parts, wild[:min(len(wild), mostNamed)]...)
	if len(wild) > mostNamed {
		parts = append(parts, fmt.Sprintf("%d more such cells", len(wild)-mostNamed))
	}
	return fmt.Sprintf("holds %s, far from its other values (%s to %s)", strings.Join(parts, ", "), show(junk.Low, column), show(junk.High, column))
}

// show writes a raw value much as the user's file does.
func show(raw float64, column network.Column) string {
	// The digits of a float32, without those that widening it adds.
	short, _ := strconv.ParseFloat(strconv.FormatFloat(raw, 'g', -1, 32), 64)
	value := short + column.Offset
	if column.Kind == network.Date {
		return time.Unix(int64(value*24*60*60), 0).UTC().Format(time.DateOnly)
	}
	return showNumber(value)
}

func showNumber(value float64) string { return strconv.FormatFloat(value, 'g', 15, 64) }

func showAll(raws []float64, column network.Column) (texts []string) {
	for _, raw := range raws {
		texts = append(texts, show(raw, column))
	}
	return texts
}

// Place says where a row is in its source.
func (t *Table) Place(row int) string {
	if t.Recipe.Layout.Delimiter == "" {
		return fmt.Sprint("in row ", t.lines[row])
	}
	return fmt.Sprint("on line ", t.lines[row])
}

// farCells counts, by column, the cells read for a model that it will clip or take for missing.
type farCells struct {
	schema    *network.Schema
	encodings network.Encodings
	counts    map[int]int
	first     map[int]float32
}

func newFarCells(schema *network.Schema) *farCells {
	f := &farCells{schema: schema, counts: map[int]int{}, first: map[int]float32{}}
	for _, e := range schema.Encodings() {
		if e.Form == network.Scaled && e.Bound > 0 && !schema.IsImage() {
			// A column's last scaled input is the one that reaches furthest.
			if last := len(f.encodings) - 1; last >= 0 && f.encodings[last].Column == e.Column {
				f.encodings = f.encodings[:last]
			}
			f.encodings = append(f.encodings, e)
		}
	}
	return f
}

// FarCells names the cells of a separate set that a schema, once fitted, will clip.
func (t *Table) FarCells(schema *network.Schema) (notes Notes) {
	far := newFarCells(schema)
	for _, raw := range t.Floats {
		far.add(raw)
	}
	far.note(&notes)
	return notes
}

func (f *farCells) add(raw []float32) {
	for i := range f.encodings {
		e := &f.encodings[i]
		if x := f.encodings.Encode(i, raw); x != e.Bound && x != -e.Bound && !e.Fence.Excludes(raw[e.Column]) {
			continue
		}
		if f.counts[e.Column] == 0 {
			f.first[e.Column] = raw[e.Column]
		}
		f.counts[e.Column]++
	}
}

func (f *farCells) note(notes *Notes) {
	for i, column := range f.schema.Columns {
		if f.counts[i] == 0 {
			continue
		}
		treatment := "clips"
		if column.Fence.Excludes(f.first[i]) {
			treatment = "reads as missing"
		}
		notes.Addf("column %q has cells far from the training values, such as %s, which the model %s: %d", column.Name, show(float64(f.first[i]), column), treatment, f.counts[i])
	}
}
