package export

import (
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
