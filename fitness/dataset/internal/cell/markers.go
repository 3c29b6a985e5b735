package cell

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/coppice/coppice/network"
)

// Markers are the numbers that the user says stand for a missing cell.
type Markers []float64

// NewMarkers picks the numbers out of --missing. The first release matched only their text.
func NewMarkers(reading network.Reading) (markers Markers) {
	for _, text := range reading.Missing {
		v, ok := parseNumber(strings.TrimSpace(text))
		if ok && v.unit == "" && !reading.FirstRelease {
			markers = append(markers, v.under[cmp.Or(v.proves(), first)-first])
		}
	}
	return markers
}

// Has reports whether a number is a marker. It may have been saved as a float32.
func (m Markers) Has(number float64) bool {
	return slices.ContainsFunc(m, func(marker float64) bool {
		return marker == number || float64(float32(marker)) == number || marker != math.Trunc(marker) && float32(marker) == float32(number)
	})
}

// Preview looks at a sample of each column, if that is needed to tell whether a
// cell such as -9,999 is a marker. It comes before any cell is read.
func (s *Style) Preview(width int, sample func(place int) *Tally) {
	if len(s.markers) == 0 {
		return
	}
	trial := *s
	for place := range width {
		trial.Observe(sample(place))
	}
	s.markerDecimal = trial.decimal.likely()
}

func (s *Style) isMarker(text string) bool {
	v, ok := parseNumber(strings.TrimSuffix(text, network.Percent))
	if !ok || network.Conversion(v.unit) != "" {
		return false
	}
	return s.markers.Has(v.under[cmp.Or(v.proves(), s.decimal.given, s.markerDecimal, first)-first])
}
