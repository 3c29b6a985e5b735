package network

import (
	"errors"
	"fmt"
)

// Validate reports the first fault in the network, in the schema or in how
// the two fit together.
func (m *Model) Validate() error {
	if err := m.Network.Validate(); err != nil {
		return err
	}
	if err := validateSchema(&m.Schema); err != nil {
		return fmt.Errorf("schema: %w", err)
	}
	if err := m.validateSignal(); err != nil {
		return err
	}
	net := m.Network
	schema := m.Schema.Behind(net.FrontEnd)
	if inputs := schema.Inputs(); inputs != net.Inputs {
		return fmt.Errorf("the schema gives %d inputs, but the network takes %d", inputs, net.Inputs)
	}
	if outputs := m.Schema.Outputs(); outputs != len(net.Outputs) {
		return fmt.Errorf("the schema needs %d outputs, but the network has %d", outputs, len(net.Outputs))
	}
	if (net.Shape != Shape{}) && net.Shape != schema.Shape {
		return errors.New("the schema and the network have different shapes")
	}
	if m.Chosen != nil {
		if err := (&Model{Schema: m.Schema, Network: m.Chosen}).Validate(); err != nil {
			return fmt.Errorf("chosen: %w", err)
		}
	}
	return m.validateRanges()
}

func (m *Model) validateRanges() error {
	if len(m.Ranges) == 0 {
		return nil
	}
	if nodes := len(m.Network.Lower(nil).Sums()); nodes != len(m.Ranges) {
		return fmt.Errorf(`there are %d ranges for %d cells and units (after adding or removing units, delete "ranges")`, len(m.Ranges), nodes)
	}
	for i, r := range m.Ranges {
		if !finite(r.Low) || !finite(r.High) || r.Low > r.High {
			return fmt.Errorf("range %d runs from %v to %v", i, r.Low, r.High)
		}
	}
	return nil
}

func validateSchema(s *Schema) error {
	switch {
	case s.Task != Classify && s.Task != Regress:
		return fmt.Errorf("the task %q is neither %s nor %s", s.Task, Classify, Regress)
	case !finite(s.TargetMean) || !finite(s.TargetSpread) || s.Task == Regress && s.TargetSpread <= 0:
		return fmt.Errorf("the target's mean %v and spread %v must be finite, and the spread positive", s.TargetMean, s.TargetSpread)
	case s.Shape != Shape{} && !within(s.Shape, MaxInputs):
		return fmt.Errorf("an image must have from 1 to %d values", MaxInputs)
	case !finite(s.PixelScale) || s.IsImage() && s.PixelScale <= 0:
		return fmt.Errorf("the pixel scale is %v, not a positive number", s.PixelScale)
	case s.IsSignal() && len(s.Columns)+len(s.Derived) > 0:
		return errors.New("a signal has no columns and no derived inputs")
	case s.IsImage() && len(s.Columns) > 0 && len(s.Columns) != s.Shape.Len():
		return fmt.Errorf("there are %d columns for %d pixels", len(s.Columns), s.Shape.Len())
	}
	for _, column := range s.Columns {
		switch column.Kind {
		case Number, Flag, Date, Category, Unused:
		default:
			return fmt.Errorf("column %q is of the unknown kind %q", column.Name, column.Kind)
		}
	}
	return s.validateEncodings()
}
