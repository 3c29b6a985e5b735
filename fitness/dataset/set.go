package dataset

import (
	"slices"

	"github.com/coppice/coppice/network"
)

// Set is data that has been read but not split. It may be split many times,
// from many goroutines.
type Set struct {
	name string
	// schema has nothing fitted yet, and lists every category that was read.
	schema network.Schema
	main   rows
	// test is empty unless the test rows came apart from the others.
	test       rows
	exhaustive bool
	notes      []string

	hash string
	// groups are the main rows that have to stay together, being duplicates.
	groups [][]int32
}

// rows holds raw rows, as bytes if they are images of bytes and otherwise as floats.
type rows struct {
	floats [][]float32
	bytes  [][]uint8
	// targets are class indices, or values in their own units.
	targets []float32
}

func (r *rows) len() int { return len(r.targets) }

// Split divides the rows, fits the schema on the training rows and lays all
// three parts out in tiles. The seed decides which rows go where, and their order.
func (s *Set) Split(seed uint64) (*Data, error) {
	parts := s.divide(seed)
	schema, notes, err := s.fit(parts.train)
	if err != nil {
		return nil, err
	}
	test := &s.main
	if s.test.len() > 0 {
		test = &s.test
	}
	layout := newLayout(&s.schema, &schema)
	return &Data{
		Name:       s.name,
		Schema:     schema,
		Split:      network.Split{DataHash: s.hash, Seed: seed},
		Exhaustive: s.exhaustive,
		Train:      layout.part(&s.main, parts.train),
		Validation: layout.part(&s.main, parts.validation),
		Test:       layout.part(test, parts.test),
		Notes:      slices.Concat(s.notes, notes),
	}, nil
}
