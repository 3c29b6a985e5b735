package dataset

import (
	"fmt"
	"slices"

	"github.com/coppice/coppice/fitness/dataset/internal/source"
	"github.com/coppice/coppice/fitness/dataset/internal/split"
	"github.com/coppice/coppice/network"
)

// Set is data that has been read but not split. It may be split many times,
// from many goroutines.
type Set struct {
	// name is short, and path is what errors call the data.
	name, path string
	// recipe lacks only the seed.
	recipe network.Split
	// schema has nothing fitted yet, and lists every category that was read.
	schema network.Schema
	main   rows
	// apart holds, by side, the validation and test rows that came apart from the main ones.
	apart      [3]rows
	exhaustive bool
	// builtIn sets are puzzles that are defined by their inputs, and get no others.
	builtIn bool
	notes   notes

	hasHeader bool
	// missing counts the missing cells of each column, among the main rows.
	missing []int
	// dropped counts the main rows that had no target.
	dropped int
	// copies lists the main rows that have equal inputs.
	copies [][]int32

	roles roles
	clues clues
	// leftOut lists the columns that were read but are no input.
	leftOut []int
	table   *split.Table
	plan    *split.Plan
}

// Split divides the rows, fits the schema on the training rows and lays all
// three parts out in tiles. The seed decides which rows go where, and their order.
func (s *Set) Split(seed uint64) (*Data, error) {
	parts := s.divide(seed)
	schema, notes, err := s.fit(parts[split.Train].Rows)
	if err != nil {
		return nil, err
	}
	proposals := s.derive(&schema, parts[split.Train].Rows)
	forgetUncoded(&schema, &notes)
	if inputs := schema.Inputs(); int64(inputs)*int64(s.main.len()) > source.MaxValues || inputs > network.MaxInputs {
		return nil, fmt.Errorf("%s: with an input for each category, %d rows of %d inputs are past the limits; --ignore a column of many categories", s.path, s.main.len(), inputs)
	}
	if spare := s.main.len() + s.rowsApart() - len(parts[split.Train].Rows) - len(parts[split.Validation].Rows) - len(parts[split.Test].Rows); spare > 0 {
		notes.addf("rows on no side of the split, as they lie in a gap or are more than scoring needs: %d", spare)
	}
	recipe := s.recipe
	recipe.Seed = seed
	heldOut := newTiler(&s.schema, &schema)
	lay := func(tiler tiler, side split.Side) Part {
		part := tiler.part(s.rowsOf(side), parts[side].Rows)
		part.Groups = parts[side].Units
		return part
	}
	return &Data{
		Name:       s.name,
		Schema:     schema,
		Split:      recipe,
		Exhaustive: s.exhaustive,
		Train:      lay(heldOut.forTraining(proposals), split.Train),
		Validation: lay(heldOut, split.Validation),
		Test:       lay(heldOut, split.Test),
		Notes:      slices.Concat(s.notes, notes).shortened(),
	}, nil
}

// Census counts what was read.
type Census struct {
	// Rows includes separate sets, but not rows that had no target.
	Rows int
	// ClassRows counts the rows of each class.
	ClassRows []int
	// Missing counts the missing cells of each column, separate sets aside.
	Missing []int
}

// Census counts the rows, the classes and the missing cells.
func (s *Set) Census() Census {
	census := Census{Rows: s.main.len() + s.rowsApart(), Missing: slices.Clone(s.missing)}
	if s.schema.Task == network.Classify {
		census.ClassRows = make([]int, len(s.schema.Classes))
		for _, class := range slices.Concat(s.main.targets, s.apart[split.Validation].targets, s.apart[split.Test].targets) {
			census.ClassRows[int(class)]++
		}
	}
	return census
}
