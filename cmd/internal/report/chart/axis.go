package chart

import (
	"math"
	"strconv"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/text"

	"github.com/coppice/coppice/cmd/internal/words"
)

// Axis says how to scale and label one direction.
type Axis struct {
	Label string
	Log   bool
	// Percent shows fractions as percentages.
	Percent bool
	// Whole marks whole numbers only.
	Whole bool
	// Marks, if any, are the only values to mark.
	Marks []int
	// Names label the places 0, 1, 2 and so on, in place of numbers.
	Names []string
}

// admits keeps far enough inside float64 that no range or ratio overflows.
func (a Axis) admits(value float64) bool {
	return math.Abs(value) < 1e100 && (!a.Log || value > 1e-100)
}

func (a Axis) style(axis *plot.Axis, across text.XAlignment, down text.YAlignment) {
	axis.Tick.Label = Style(SmallText, Muted)
	axis.Tick.Label.XAlign, axis.Tick.Label.YAlign = across, down
	axis.Color, axis.Tick.Color = Muted, Muted
	axis.Tick.Length, axis.Tick.Marker, axis.Padding = 3, a, 0
	if a.Log {
		axis.Scale = plot.LogScale{}
	}
}

// widen leaves room around the data, and gives one value or none a range.
func (a Axis) widen(axis *plot.Axis) {
	const room = 0.05
	switch {
	case axis.Min > axis.Max:
		axis.Min, axis.Max = 1, 10
	case a.Log:
		factor := max(math.Pow(axis.Max/axis.Min, room), 1.02)
		axis.Min, axis.Max = axis.Min/factor, axis.Max*factor
	default:
		extra := max(room*(axis.Max-axis.Min), 1e-4*math.Abs(axis.Max))
		if axis.Min == axis.Max {
			extra = max(room*math.Abs(axis.Max), room)
		}
		axis.Min, axis.Max = axis.Min-extra, axis.Max+extra
	}
}

// Ticks marks round values. Those of plot are too few on a linear axis, and
// none at all on a log axis that spans less than a decade.
func (a Axis) Ticks(low, high float64) (ticks []plot.Tick) {
	for place, name := range a.Names {
		ticks = append(ticks, plot.Tick{Value: float64(place), Label: name})
	}
	for _, mark := range a.Marks {
		ticks = append(ticks, plot.Tick{Value: float64(mark), Label: words.Thousands(mark)})
	}
	if ticks != nil {
		return ticks
	}
	values := evenValues(low, high)
	if a.Log && high/low > 5 {
		values = logValues(low, high)
	}
	for _, value := range values {
		// An axis of fractions has room above 100%, but nothing can lie there.
		if value >= low && value <= high && (!a.Percent || value < 1+1e-9) && (!a.Whole || value == math.Round(value)) {
			ticks = append(ticks, plot.Tick{Value: value, Label: a.format(value)})
		}
	}
	return ticks
}

func evenValues(low, high float64) (values []float64) {
	const most = 7
	step := math.Pow(10, math.Floor(math.Log10((high-low)/most)))
	for _, factor := range []float64{2, 2.5, 2} {
		if (high-low)/step > most {
			step *= factor
		}
	}
	for i := range most + 1 {
		values = append(values, step*(math.Ceil(low/step)+float64(i)))
	}
	return values
}

func logValues(low, high float64) (values []float64) {
	decades, leading := math.Log10(high/low), []float64{1}
	if decades < 2.7 {
		leading = []float64{1, 2, 5}
	}
	for power := math.Floor(math.Log10(low)); power <= math.Log10(high); power += math.Ceil(decades / 8) {
		for _, digit := range leading {
			values = append(values, digit*math.Pow(10, power))
		}
	}
	return values
}

func (a Axis) format(value float64) string {
	const digits = 6
	switch whole := math.Round(value); {
	case a.Percent:
		return strconv.FormatFloat(100*value, 'g', digits, 64) + "%"
	case math.Abs(value-whole) <= 1e-9*math.Abs(value) && math.Abs(value) < 1e9:
		return words.Thousands(int(whole))
	}
	return strconv.FormatFloat(value, 'g', digits, 64)
}
