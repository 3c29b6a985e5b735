package run

import "github.com/coppice/coppice/persist"

// Advance records how far a part of a study has come, with its search's state
// if it has one, and drops its journal. A checkpoint holds all of that or none.
func (s *Session) Advance(name string, cell *persist.Cell, state *persist.State) {
	s.change(func(c *persist.Contents) { c.Cells[name], c.Searches[name] = cell, persist.Search{State: state} })
}
