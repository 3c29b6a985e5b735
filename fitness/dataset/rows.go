package dataset

import "slices"

// rows holds raw rows, as bytes if they are images of bytes and otherwise as floats.
type rows struct {
	floats [][]float32
	bytes  [][]uint8
	// targets are class indices, or values in their own units.
	targets []float32
	// lines gives each row's line in a text, or else its number from 1.
	lines []int32
	// groups identifies the group of each row that was read for a model, if the source says.
	groups []float64
}

func (r *rows) at(row int32, column int) float32 {
	if r.bytes != nil {
		return float32(r.bytes[row][column])
	}
	return r.floats[row][column]
}

func (r *rows) len() int { return len(r.targets) }

// add appends a copy of a raw row.
func (r *rows) add(raw []float32, image bool) {
	if image && r.floats == nil {
		if pixels, ok := asBytes(raw); ok {
			r.bytes = append(r.bytes, pixels)
			return
		}
		for _, pixels := range r.bytes {
			r.floats = append(r.floats, widen(pixels))
		}
		r.bytes = nil
	}
	r.floats = append(r.floats, slices.Clone(raw))
}

// keep drops all rows but the chosen.
func (r *rows) keep(chosen []int32) {
	*r = rows{
		floats: subset(r.floats, chosen), bytes: subset(r.bytes, chosen),
		targets: subset(r.targets, chosen), lines: subset(r.lines, chosen), groups: subset(r.groups, chosen),
	}
}

func subset[T any](all []T, chosen []int32) (picked []T) {
	for i := 0; i < len(chosen) && all != nil; i++ {
		picked = append(picked, all[chosen[i]])
	}
	return picked
}

func widen(pixels []uint8) []float32 {
	row := make([]float32, len(pixels))
	for i, pixel := range pixels {
		row[i] = float32(pixel)
	}
	return row
}

func asBytes(raw []float32) ([]uint8, bool) {
	pixels := make([]uint8, len(raw))
	for i, value := range raw {
		// Whatever a value out of range converts to, it does not convert back.
		if pixels[i] = uint8(int32(value)); float32(pixels[i]) != value {
			return nil, false
		}
	}
	return pixels, true
}

func isMissing(value float32) bool { return value != value }
