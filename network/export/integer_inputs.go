package export

import (
	"encoding/binary"
	"math"

	"github.com/coppice/coppice/network"
)

// inputDecimalsOf chooses the power of ten by which a caller multiplies each column.
func inputDecimalsOf(schema *network.Schema) []int {
	decimals := make([]int, schema.RawWidth())
	for _, e := range schema.Encodings() {
		switch spread := 1 / math.Abs(float64(e.Scale)); {
		case e.Form == network.Equals, e.Form == network.Code:
			// These follow the column's scaled input, and need its values as they are.
			decimals[e.Column] = 0
		case e.Form == network.Scaled && (schema.IsImage() || schema.Columns[e.Column].Kind != network.Flag):
			decimals[e.Column] = decimalsFor(max(math.Abs(float64(e.Mean)), 2*float64(e.Log.Largest)), spread)
		}
	}
	return decimals
}

func (f *fixedPoint) inputRescaling(e network.Encoding) rescaling {
	ten := math.Pow10(f.inputDecimals[e.Column])
	return newRescaling(float64(e.Mean)*ten, math.Ldexp(float64(e.Scale)/ten, f.ValuePoint), 0)
}

func (f *fixedPoint) fence(e network.Encoding) (low, high int32) {
	ten := math.Pow10(f.inputDecimals[e.Column])
	return toInt32(math.Ceil(float64(e.Fence.Low) * ten)), toInt32(math.Floor(float64(e.Fence.High) * ten))
}

// appendInput adds to a table what a plain input needs beside its fields.
func (f *fixedPoint) appendInput(table []byte, e network.Encoding) []byte {
	if e.Fence != (network.Range{}) {
		low, high := f.fence(e)
		table = appendWords(table, low, high)
	}
	if e.Form == network.Scaled {
		table = f.inputRescaling(e).appendTo(table)
	}
	return table
}

func appendWords(table []byte, words ...int32) []byte {
	for _, word := range words {
		table = binary.LittleEndian.AppendUint32(table, uint32(word))
	}
	return table
}

// encode computes an input from the caller's row and the inputs before it.
func (n *Integer) encode(input int, row []int32, earlier []int64) int64 {
	e, one := n.encodings[input], int64(1)<<n.ValuePoint
	raw := row[e.Column]
	absent := raw == missing
	if e.Fence != (network.Range{}) {
		low, high := n.fence(e)
		absent = absent || raw < low || raw > high
	}
	place := int64(raw) - int64(e.Mean)
	switch {
	case n.bytePixels:
		return roundShift(int64(raw)*0x10101, 24-n.ValuePoint)
	case e.Form == network.Ramp:
		return clip((earlier[e.Sources[0]]-inSteps(e.Mean, one))*int64(4*e.Scale)/4, one)
	case e.Form == network.Product:
		return clip(earlier[e.Sources[0]]*earlier[e.Sources[1]]/one, network.InputBound*one)
	case e.Form == network.Scaled && !absent:
		x := n.scalings[input].apply(int64(raw))
		if e.Log != (network.Log{}) {
			x = (squashFixed(x, one) - inSteps(e.Log.Centre, one)) * inSteps(e.Log.Slope, network.KnotSteps) / network.KnotSteps
		}
		if e.Bound > 0 {
			return clip(x, inSteps(e.Bound, one))
		}
		return clamp(x, 32)
	case e.Form == network.Equals && place == 0, e.Form == network.Missing && absent:
		return one
	case e.Form == network.Code && place >= 0 && place < int64(len(e.Codes)):
		return int64(e.Codes[place]) * one / network.CodeSteps
	default:
		return 0
	}
}

func squashFixed(x, one int64) int64 {
	if x < 0 {
		return -squashFixed(-x, one)
	}
	var octaves int64
	for x = min(x, one<<network.MostOctaves); x > 2*one; x /= 2 {
		octaves += one
	}
	return octaves + x
}

func inSteps(x float32, one int64) int64 { return int64(float64(x) * float64(one)) }

func clip(x, limit int64) int64 { return max(min(x, limit), -limit) }
