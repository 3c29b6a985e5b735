package cell

import (
	"math"
	"strconv"

	"github.com/coppice/coppice/network"
)

// fewestSteps is how finely a float32 must be able to divide a column's range.
const fewestSteps = 100

// spread follows a column's numbers until they lie too far apart to be blurred.
type spread struct {
	// rounding is the most that a number has lost as a float32.
	low, high, rounding float64
	ample               bool
}

func (s *spread) add(number float64) {
	s.low, s.high = min(s.low, number), max(s.high, number)
	s.rounding = max(s.rounding, math.Abs(float64(float32(number))-number))
	s.ample = s.high-s.low > fewestSteps*0x1p-23*max(s.high, -s.low)
}

// Blur says so if the numbers read lie too close together for their size, as
// the timestamps of a few minutes do. It finishes a sentence that begins with the column.
func (p *Parser) Blur() string {
	switch s := p.spread; {
	case s.high <= s.low || s.high-s.low >= fewestSteps*2*s.rounding:
		return ""
	case p.column.Kind == network.Date:
		return "loses its detail, since dates are held to a few minutes; give it as seconds from the start instead"
	default:
		return "loses its detail, since numbers are held to 7 digits; subtract " + strconv.FormatFloat(s.low, 'f', -1, 64) + " from it"
	}
}
