package network

// Task is what a network is asked to predict.
type Task string

// The tasks.
const (
	Classify Task = "classify"
	Regress  Task = "regress"
)

// Schema turns a raw row into inputs, and outputs into an answer.
//
// A raw row has one number for each pixel or sample, or for each of Columns: a category
// as its index (-1 for one not listed), a date as days since 1970, yes as 1 and
// no as 0, and NaN for a missing cell. A column's Offset has been taken off.
type Schema struct {
	Task    Task     `json:"task"`
	Target  string   `json:"target"`
	Classes []string `json:"classes,omitempty"`
	// A regression predicts output·TargetSpread + TargetMean.
	TargetMean   float32 `json:"target_mean,omitempty"`
	TargetSpread float32 `json:"target_spread,omitempty"`
	// TargetOffset is for the caller to add to that, in float64.
	TargetOffset float64 `json:"target_offset,omitempty"`
	// An image has a Shape, and its inputs are pixel·PixelScale.
	Shape      Shape   `json:"shape,omitzero"`
	PixelScale float32 `json:"pixel_scale,omitempty"`
	// A signal is an image of one row that has Channels. A sound has a Rate too, in samples a second.
	Channels []SignalChannel `json:"channels,omitempty"`
	Rate     int             `json:"rate,omitempty"`
	// Hop is the steps from one signal to the next, if they are windows of a recording.
	Hop int `json:"hop,omitempty"`
	// DimImages says that the data had images so dark that they look like those on a smaller scale.
	DimImages bool `json:"dim_images,omitempty"`
	// Columns are the data's, in its order, without the target and those that
	// the user ignored. An image has them only if it came from a table.
	Columns []Column `json:"columns,omitempty"`
	// Clipped keeps every input within ±InputBound.
	Clipped bool `json:"clipped,omitempty"`
	// Derived inputs follow the plain ones that the columns give.
	Derived []Derived `json:"derived,omitempty"`

	frontEnd *FrontEnd `cbor:"-"`
}

// Kind says what a column holds.
type Kind string

// The kinds. An Unused column keeps its place in the raw row but gives no
// input, so the row's layout does not depend on what was found to be useless.
const (
	Number   Kind = "number"
	Flag     Kind = "yes/no"
	Date     Kind = "date"
	Category Kind = "category"
	Unused   Kind = "unused"
)

// Column is one column of a table, with what was fitted on the training rows.
type Column struct {
	Name       string   `json:"name"`
	Kind       Kind     `json:"kind"`
	Categories []string `json:"categories,omitempty"`
	// FirstYear starts the century in which a date's two-digit years lie. Zero is 1940.
	FirstYear int `json:"first_year,omitempty"`
	// Rare counts the last categories, which have no input of their own but may have a code.
	Rare int `json:"rare,omitempty"`
	// Unit is what stood beside each number, such as kg or $, or its form.
	Unit string `json:"unit,omitempty"`
	// Offset is for the caller to take off, in float64, where float32 would leave the column too few steps.
	Offset float64 `json:"offset,omitempty"`
	Mean   float32 `json:"mean,omitempty"`
	Scale  float32 `json:"scale,omitempty"`
	Log    Log     `json:"log,omitzero"`
	// Straight, unless zero, gives a column with a Log one more input, without it.
	Straight Scaling `json:"straight,omitzero"`
	// Fence, unless zero, makes a value outside it a missing cell. It keeps out a sentinel such as -999.
	Fence Range `json:"fence,omitzero"`
	// MarksMissing adds an input that tells a missing cell from an average one.
	MarksMissing bool `json:"marks_missing,omitempty"`
}

// Scaling turns a value into (value − Mean)·Scale.
type Scaling struct {
	Mean  float32 `json:"mean"`
	Scale float32 `json:"scale"`
}

// The units under which a cell's raw value is not the number that it shows.
const (
	Percent    = "%"
	ShortClock = "h:mm"
	LongClock  = "h:mm:ss"
)

// Conversion shows by example what such a unit does. It is empty for any other.
func Conversion(unit string) string {
	switch unit {
	case Percent:
		return "12% is 0.12"
	case ShortClock, LongClock:
		return "13:30 is 13.5"
	}
	return ""
}

// IsImage reports whether the inputs are pixels.
func (s *Schema) IsImage() bool { return s.Shape.Len() > 0 }

// RawWidth is the length of a raw row.
func (s *Schema) RawWidth() int {
	if s.IsImage() {
		return s.Shape.Len()
	}
	return len(s.Columns)
}

// Outputs is the number of outputs that a network needs.
func (s *Schema) Outputs() int {
	if s.Task == Regress {
		return 1
	}
	return len(s.Classes)
}

// OutputScaling is what turns an output of a network with that gain into a
// score, or into a value in the target's units.
func (s *Schema) OutputScaling(gain float32) (factor, offset float32) {
	if s.Task == Regress {
		return gain * s.TargetSpread, s.TargetMean
	}
	return gain, 0
}
