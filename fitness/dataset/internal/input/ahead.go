package input

import (
	"cmp"
	"errors"
)

// batchCells is enough to make handing a batch over cheap, and few enough to stay in the cache.
const batchCells = 32768

var errVisitorStopped = errors.New("the visitor has stopped")

type batch struct {
	rows  []Row
	cells []string
}

// EachAhead is Each, but a file's text is cut into cells while earlier rows are visited.
func (s *Source) EachAhead(visit func(Row) error) error {
	// Whoever feeds a pipe may be waiting for the answers.
	if s.Table == nil || s.file == nil || !s.file.Regular {
		return s.Each(visit)
	}
	const batches = 4
	full, empty, stopped := make(chan *batch, batches), make(chan *batch, batches), make(chan struct{})
	var visitErr error
	go func() {
		defer close(stopped)
		for b := range full {
			for _, row := range b.rows {
				visitErr = visit(row)
				if visitErr != nil {
					return
				}
			}
			b.rows, b.cells = b.rows[:0], b.cells[:0]
			empty <- b
		}
	}()
	for range batches - 1 {
		empty <- &batch{}
	}
	b := &batch{}
	readErr := s.Each(func(row Row) error {
		b.cells = append(b.cells, row.Cells...)
		row.Cells = b.cells[len(b.cells)-len(row.Cells):]
		b.rows = append(b.rows, row)
		if len(b.cells) < batchCells {
			return nil
		}
		full <- b
		select {
		case b = <-empty:
			return nil
		case <-stopped:
			b = &batch{}
			return errVisitorStopped
		}
	})
	full <- b
	close(full)
	<-stopped
	// The visitor's fault lies further up the file.
	return cmp.Or(visitErr, readErr)
}
