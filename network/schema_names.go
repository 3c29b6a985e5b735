package network

import (
	"fmt"
	"strconv"
)

// InputNames names each input, in the order of Encodings. Users' text in them
// is as it came, and needs escaping.
func (s *Schema) InputNames() []string {
	var names []string
	for _, e := range s.Encodings() {
		if s.IsImage() {
			row, column, channel := s.Shape.Position(e.Column)
			name := fmt.Sprintf("pixel %d,%d", row, column)
			if s.Shape.Channels > 1 {
				name += "," + strconv.Itoa(channel)
			}
			names = append(names, name)
			continue
		}
		switch column := s.Columns[e.Column]; e.Form {
		case Equals:
			names = append(names, column.Name+" = "+column.Categories[int(e.Mean)])
		case Missing:
			names = append(names, column.Name+" is missing")
		default:
			names = append(names, column.Name)
		}
	}
	return names
}

// OutputNames names each output: the classes, or a regression's target.
func (s *Schema) OutputNames() []string {
	if s.Task == Regress {
		return []string{s.Target}
	}
	return s.Classes
}
