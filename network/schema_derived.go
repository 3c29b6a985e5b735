package network

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/coppice/coppice/network/internal/program"
)

// Derived is a further way to read a table's columns, which a network may take or leave.
type Derived struct {
	Kind DerivedKind `json:"kind"`
	// Of holds the plain inputs that a ramp or a product reads, or else the one column.
	Of []int `json:"of"`
	// At is the middle of a ramp, the value to equal, or the value that has the first code.
	At float32 `json:"at,omitempty"`
	// Steepness is the power of two that is a ramp's slope.
	Steepness int    `json:"steepness,omitempty"`
	Codes     []int8 `json:"codes,omitempty"`
}

// DerivedKind names the Form of a derived input.
type DerivedKind string

// The kinds of derived input.
const (
	DerivedRamp    DerivedKind = "ramp"
	DerivedProduct DerivedKind = "product"
	DerivedEquals  DerivedKind = "equals"
	DerivedCode    DerivedKind = "code"
)

// MostWhole is the greatest magnitude of a value that a derived input matches or looks up.
const MostWhole = 1 << 22

func (d *Derived) encoding(plain Encodings) Encoding {
	switch d.Kind {
	case DerivedRamp:
		return Encoding{Column: plain[d.Of[0]].Column, Form: Ramp, Sources: d.Of, Mean: d.At, Scale: float32(math.Ldexp(1, d.Steepness)), Bound: 1}
	case DerivedProduct:
		return Encoding{Column: plain[d.Of[0]].Column, Form: Product, Sources: d.Of, Bound: InputBound}
	case DerivedEquals:
		return Encoding{Column: d.Of[0], Form: Equals, Mean: d.At}
	default:
		return Encoding{Column: d.Of[0], Form: Code, Mean: d.At, Codes: d.Codes}
	}
}

// validateEncodings checks that every export can hold the encodings exactly.
func (s *Schema) validateEncodings() error {
	for _, column := range s.Columns {
		if err := column.validateEncoding(); err != nil {
			return fmt.Errorf("column %q %w", column.Name, err)
		}
	}
	if len(s.Derived) > 0 && s.IsImage() {
		return errors.New("an image has no derived inputs")
	}
	plain := s.PlainInputs()
	for i, derived := range s.Derived {
		if err := derived.validate(s.Columns, plain); err != nil {
			return fmt.Errorf("derived input %d %w", i, err)
		}
	}
	return nil
}

func (c *Column) validateEncoding() error {
	switch log := c.Log; {
	case !finite(c.Mean) || !finite(c.Scale):
		return fmt.Errorf("has the mean %v and the scale %v", c.Mean, c.Scale)
	case !finite(c.Straight.Mean) || !finite(c.Straight.Scale):
		return fmt.Errorf("has the straight mean %v and scale %v", c.Straight.Mean, c.Straight.Scale)
	case !finite(c.Fence.Low) || !finite(c.Fence.High) || c.Fence.Low > c.Fence.High:
		return fmt.Errorf("has a fence from %v to %v", c.Fence.Low, c.Fence.High)
	case c.Kind == Category && c.Offset != 0:
		return errors.New("is a category, which takes no offset")
	case c.Rare < 0 || c.Rare > len(c.Categories):
		return fmt.Errorf("has %d rare categories among %d", c.Rare, len(c.Categories))
	case log != Log{} && !(inSteps(log.Centre, 32) && inSteps(log.Slope, 16) && log.Slope > 0 && finite(log.Largest)):
		return fmt.Errorf("needs a log whose centre is within ±32 and whose slope is between 0 and 16, both in steps of 1/%d", KnotSteps)
	}
	return nil
}

func (d *Derived) validate(columns []Column, plain int) error {
	count, choices := 1, plain
	switch d.Kind {
	case DerivedRamp:
		if !inSteps(d.At, InputBound) || d.Steepness < LeastSteepness || d.Steepness > mostSteepness {
			return fmt.Errorf("needs a middle within ±%d in steps of 1/%d, and a steepness from %d to %d", InputBound, KnotSteps, LeastSteepness, mostSteepness)
		}
	case DerivedProduct:
		count = 2
	case DerivedEquals, DerivedCode:
		choices = len(columns)
		if !program.IsWhole(d.At) || max(d.At, -d.At)+float32(len(d.Codes)) > MostWhole {
			return fmt.Errorf("needs whole values within ±%d", MostWhole)
		}
	default:
		return fmt.Errorf("is of the unknown kind %q", d.Kind)
	}
	switch {
	case len(d.Of) != count || slices.Min(d.Of) < 0 || slices.Max(d.Of) >= choices:
		return fmt.Errorf("is of %v, but needs %d of the numbers below %d", d.Of, count, choices)
	case d.Kind == DerivedCode && (len(d.Codes) == 0 || slices.Min(d.Codes) < -MostCode || slices.Max(d.Codes) > MostCode):
		return fmt.Errorf("needs codes within ±%d", MostCode)
	}
	return nil
}

func inSteps(x, below float32) bool { return max(x, -x) < below && program.IsWhole(x*KnotSteps) }
