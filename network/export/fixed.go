package export

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/coppice/coppice/network"
	"github.com/coppice/coppice/network/pack"
)

const (
	// Below these binary places, 16 bits give way to 32.
	minValuePoint, minWeightPoint = 7, 10
	maxNarrowPoint, maxWidePoint  = 13, 16
	// headroom is how far beyond its range on the training rows a value may go.
	headroom = 2
	// stepsPerSpread is the least resolution of an input or output.
	stepsPerSpread = 2048
	// missing is the input that stands for NaN.
	missing = math.MinInt32
)

// fixedPoint is the choice of integer formats for a model. The templates read
// its exported names.
type fixedPoint struct {
	// A value or weight is an integer of so many Bits, over 2 to the Point.
	ValueBits, ValuePoint   int
	WeightBits, WeightPoint int
	bytePixels              bool
	// An integer input or output is the real one times 10 to these powers.
	inputDecimals  []int
	outputDecimals int
	output         rescaling
}

// chooseFixedPoint uses 16-bit values only where nothing can surprise them: a
// classifier of byte images whose ranges are known. A table's inputs have no
// bounds, and a mixer's inner values no recorded ranges. They get 32 bits,
// which need no calibration.
func chooseFixedPoint(model *network.Model, packed *pack.Packed) (*fixedPoint, error) {
	schema, net := &model.Schema, model.Network
	f := &fixedPoint{bytePixels: schema.IsImage() && schema.PixelScale == 1.0/255}
	widest := 1.0
	for _, r := range model.Ranges[:max(len(model.Ranges)-len(net.Outputs), 0)] {
		widest = max(widest, -float64(r.Low), float64(r.High))
	}
	f.ValueBits, f.ValuePoint = 16, min(pointFor(headroom*widest, 16), maxNarrowPoint)
	if !f.bytePixels || schema.Task == network.Regress || net.Mixer != nil || len(model.Ranges) == 0 || f.ValuePoint < minValuePoint {
		f.ValueBits, f.ValuePoint = 32, min(pointFor(headroom*widest, 32), maxWidePoint)
	}

	largest := 1.0
	for _, number := range packed.Numbers {
		largest = max(largest, math.Abs(float64(number)))
	}
	f.WeightBits, f.WeightPoint = 16, pointFor(largest, 16)
	if schema.Task == network.Regress || f.WeightPoint < minWeightPoint {
		// With all of a sum's weights together inside 32 bits, it stays inside 64.
		f.WeightBits, f.WeightPoint = 32, pointFor(largest*float64(longestSum(net)), 32)
	}
	if f.ValuePoint < minValuePoint || f.WeightPoint < minWeightPoint {
		return nil, errors.New("the model's weights or values are too large for 32-bit fixed point; export it without --integer")
	}

	f.inputDecimals = make([]int, schema.RawWidth())
	if !f.bytePixels {
		f.inputDecimals = inputDecimalsOf(schema)
	}
	factor, offset := schema.OutputScaling(net.Gain)
	f.outputDecimals = decimalsFor(float64(offset), float64(factor))
	ten := math.Pow10(f.outputDecimals)
	f.output = newRescaling(0, math.Ldexp(float64(factor)*ten, -f.ValuePoint), float64(offset)*ten)
	return f, nil
}

// pointFor returns the most binary places at which a magnitude fits a signed
// integer, even when rounded up.
func pointFor(magnitude float64, bits int) int {
	_, exponent := math.Frexp(magnitude * 1.001)
	return bits - 1 - exponent
}

func longestSum(net *network.Network) int {
	longest := 0
	if net.Mixer != nil {
		longest = net.Mixer.Block
	}
	for _, group := range net.Groups {
		longest = max(longest, len(group.Taps))
	}
	for unit := range net.Units() {
		longest = max(longest, len(unit.Connections))
	}
	return longest + 1
}

// decimalsFor returns the power of ten that resolves a quantity well, as far
// as leaves room in 32 bits for values a thousand spreads from the mean.
func decimalsFor(mean, spread float64) int {
	if math.IsInf(spread, 0) || spread == 0 {
		return 0
	}
	wanted := max(math.Ceil(math.Log10(stepsPerSpread/spread)), 0)
	return int(min(wanted, math.Floor(math.Log10(math.MaxInt32/(math.Abs(mean)+1000*spread)))))
}

// rescaling computes (x − origin)·multiplier / 2^shift + offset.
type rescaling struct {
	Origin, Multiplier, Offset int32
	Shift                      uint8
}

func newRescaling(origin, factor, offset float64) rescaling {
	shift := min(max(pointFor(math.Abs(factor), 31), 0), 61)
	whole := math.Round(origin)
	return rescaling{toInt32(whole), toInt32(math.Ldexp(factor, shift)), toInt32(offset + (whole-origin)*factor), uint8(shift)}
}

func (r rescaling) appendTo(table []byte) []byte {
	return append(appendWords(table, r.Origin, r.Multiplier, r.Offset), r.Shift)
}

func toInt32(x float64) int32 { return int32(max(min(math.Round(x), math.MaxInt32), -math.MaxInt32)) }

func (f *fixedPoint) weight(number float32) int64 {
	return int64(toInt32(math.Ldexp(float64(number), f.WeightPoint)))
}

// table is the packed form with integers in place of its floats.
func (f *fixedPoint) table(packed *pack.Packed, schema *network.Schema) []byte {
	table := slices.Clone(packed.Fields)
	for _, number := range packed.Numbers {
		table = append(table, binary.LittleEndian.AppendUint32(nil, uint32(f.weight(number)))[:f.WeightBits/8]...)
	}
	table = f.output.appendTo(table)
	if schema.IsImage() && !f.bytePixels {
		table = f.appendInput(table, network.Encoding{Scale: schema.PixelScale})
	}
	for _, e := range packed.Encodings {
		table = f.appendInput(table, e)
	}
	return table
}

// InputType is the C type of an input.
func (f *fixedPoint) InputType() string {
	if f.bytePixels {
		return "uint8_t"
	}
	return "int32_t"
}

// InputScale is what a column is to be multiplied by, as a C constant.
func (f *fixedPoint) InputScale(column int) string { return powerOfTen(f.inputDecimals[column]) }

// OutputScale is what the outputs are multiplied by, as a C constant.
func (f *fixedPoint) OutputScale() string { return powerOfTen(f.outputDecimals) }

func powerOfTen(exponent int) string {
	if exponent < 0 || exponent > 18 {
		return fmt.Sprint("1e", exponent)
	}
	return fmt.Sprintf("%.0f", math.Pow10(exponent))
}

// Tanh is the table of tanh from 0 to 6 at every sixteenth, in steps of 2⁻¹⁶.
func (*fixedPoint) Tanh() []int64 { return tanhTable }

var tanhTable = func() (table []int64) {
	for i := range 6*16 + 1 {
		table = append(table, int64(math.Round(math.Tanh(float64(i)/16)*65536)))
	}
	return table
}()
