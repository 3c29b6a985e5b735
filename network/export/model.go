package export

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"

	"github.com/coppice/coppice/network"
)

// trimmed returns a validated copy of a model that holds nothing unread. Its
// Ranges are still those of the original's nodes.
func trimmed(model *network.Model) (*network.Model, error) {
	if err := model.Validate(); err != nil {
		return nil, err
	}
	clone := *model
	clone.Network = model.Network.Clone()
	clone.Network.Trim()
	return &clone, nil
}

// inputNames names each input of the network. Users' text in them is as it came.
func inputNames(schema *network.Schema) []string {
	var names []string
	for _, e := range schema.Encodings() {
		if schema.IsImage() {
			row, column, channel := schema.Shape.Position(e.Column)
			name := fmt.Sprintf("pixel %d,%d", row, column)
			if schema.Shape.Channels > 1 {
				name += "," + strconv.Itoa(channel)
			}
			names = append(names, name)
			continue
		}
		switch column := schema.Columns[e.Column]; e.Form {
		case network.Equals:
			names = append(names, column.Name+" = "+column.Categories[int(e.Mean)])
		case network.Missing:
			names = append(names, column.Name+" is missing")
		default:
			names = append(names, column.Name)
		}
	}
	return names
}

func outputNames(schema *network.Schema) []string {
	if schema.Task == network.Regress {
		return []string{schema.Target}
	}
	return schema.Classes
}

// outputScaling is what turns an output of the network into a score or a value.
func outputScaling(model *network.Model) (factor, offset float32) {
	if model.Schema.Task == network.Regress {
		return model.Network.Gain * model.Schema.TargetSpread, model.Schema.TargetMean
	}
	return model.Network.Gain, 0
}

// Colours that colour-blind readers can tell apart, from Okabe and Ito's palette.
const positiveColour, negativeColour = "#0072B2", "#D55E00"

// caption shortens a user's text for a drawing, and spells out what has no glyph.
func caption(text string) string {
	const longest = 60
	var shown strings.Builder
	for i, r := range []rune(text) {
		switch {
		case i == longest:
			return shown.String() + "…"
		case unicode.IsPrint(r):
			shown.WriteRune(r)
		default:
			shown.WriteString(strings.Trim(strconv.QuoteRune(r), "'"))
		}
	}
	return shown.String()
}
