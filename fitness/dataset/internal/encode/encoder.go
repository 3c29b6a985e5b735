// Package encode is the last step of loading data. It fits scales, categories and
// derived inputs on the training rows alone, and lays rows out in tiles.
package encode

import (
	"fmt"

	"github.com/coppice/coppice/fitness/dataset/internal/columns"
	"github.com/coppice/coppice/fitness/dataset/internal/derive"
	"github.com/coppice/coppice/fitness/dataset/internal/source"
	"github.com/coppice/coppice/fitness/dataset/internal/split"
	"github.com/coppice/coppice/network"
)

// Encoder turns the raw rows of a table, or of others read by its schema, into inputs.
type Encoder struct {
	Schema network.Schema
	Notes  columns.Notes
	// training gives each row the codes that were learned without it.
	training, heldOut tiler
}

// Fit learns an encoding from some of a table's rows. With plain set, it derives no inputs.
func Fit(t *columns.Table, train []int32, plain bool) (e *Encoder, err error) {
	f, e := fitter{t}, &Encoder{}
	e.Schema, e.Notes, err = f.fit(train)
	if err != nil {
		return nil, err
	}
	var proposals []derive.Proposal
	if !plain && !e.Schema.IsImage() && !t.Recipe.Reading.FirstRelease {
		proposals = f.derive(&e.Schema, train)
	}
	forgetUncoded(&e.Schema, &e.Notes)
	if inputs := e.Schema.Inputs(); int64(inputs)*int64(t.Len()) > source.MaxValues || inputs > network.MaxInputs {
		return nil, fmt.Errorf("%s: with an input for each category, %d rows of %d inputs are past the limits; --ignore a column of many categories", t.Path, t.Len(), inputs)
	}
	e.heldOut = newTiler(&t.Schema, &e.Schema)
	e.training = e.heldOut.forTraining(proposals)
	return e, nil
}

// Of encodes by a schema that is fitted already.
func Of(schema *network.Schema) *Encoder { return &Encoder{heldOut: newTiler(schema, schema)} }

// Tiles lays out some rows of one side, in that order.
func (e *Encoder) Tiles(r *columns.Rows, order []int32, side split.Side) []Tile {
	if side == split.Train {
		return e.training.tiles(r, order)
	}
	return e.heldOut.tiles(r, order)
}
