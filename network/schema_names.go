package network

import (
	"fmt"
	"strconv"
)

// InputNames names each input, in the order of Encodings. Users' text in them
// is as it came, and needs escaping.
func (s *Schema) InputNames() []string {
	var names []string
	encodings := s.Encodings()
	for _, e := range encodings {
		if s.IsSignal() {
			names = append(names, fmt.Sprintf("%s [%d]", s.ChannelName(e.Column%s.Shape.Channels), e.Column/s.Shape.Channels))
			continue
		}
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
			names = append(names, column.Name+" = "+column.valueName(int(e.Mean)))
		case Missing:
			names = append(names, column.Name+" is missing")
		case Code:
			names = append(names, "code of "+column.Name)
		case Ramp:
			names = append(names, fmt.Sprintf("%s at %.4g", column.Name, float64(encodings[e.Sources[0]].Invert(e.Mean))+column.Offset))
		case Product:
			names = append(names, names[e.Sources[0]]+" × "+names[e.Sources[1]])
		default:
			if e.Log != (Log{}) {
				column.Name = "log of " + column.Name
			}
			names = append(names, column.Name)
		}
	}
	return names
}

func (c *Column) valueName(value int) string {
	if value >= 0 && value < len(c.Categories) {
		return c.Categories[value]
	}
	return strconv.FormatFloat(float64(value)+c.Offset, 'f', -1, 64)
}

// OutputNames names each output: the classes, or a regression's target.
func (s *Schema) OutputNames() []string {
	if s.Task == Regress {
		return []string{s.Target}
	}
	return s.Classes
}
