package columns

// Rows holds raw rows, as bytes if they are images of bytes and otherwise as floats.
type Rows struct {
	Floats [][]float32
	Bytes  [][]uint8
	// Targets are class indices, or values in their own units.
	Targets []float32
	// lines gives each row's line in a text, or else its number from 1.
	lines []int32
	// groups identifies the group of each row that was read for a model, if the source says.
	groups []float64
	store  windowStore
}

// At returns one value.
func (r *Rows) At(row int32, column int) float32 {
	if r.Bytes != nil {
		return float32(r.Bytes[row][column])
	}
	return r.Floats[row][column]
}

// Len counts the rows.
func (r *Rows) Len() int { return len(r.Targets) }

// add appends a copy of a raw row.
func (r *Rows) add(raw []float32, image bool) {
	if image && r.Floats == nil {
		if pixels, ok := asBytes(raw); ok {
			r.Bytes = append(r.Bytes, pixels)
			return
		}
		for _, pixels := range r.Bytes {
			r.Floats = append(r.Floats, widen(pixels))
		}
		r.Bytes = nil
	}
	r.Floats = append(r.Floats, r.store.keep(raw))
}

// keep drops all rows but the chosen.
func (r *Rows) keep(chosen []int32) {
	*r = Rows{
		Floats: subset(r.Floats, chosen), Bytes: subset(r.Bytes, chosen),
		Targets: subset(r.Targets, chosen), lines: subset(r.lines, chosen), groups: subset(r.groups, chosen), store: r.store,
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
		pixels[i] = uint8(int32(value))
		if float32(pixels[i]) != value {
			return nil, false
		}
	}
	return pixels, true
}

// IsMissing reports whether a raw value stands for a missing cell.
func IsMissing(value float32) bool { return value != value }

// Present returns the cells that are not missing.
func Present(cells []float32) []float64 {
	values := make([]float64, 0, len(cells))
	for _, value := range cells {
		if !IsMissing(value) {
			values = append(values, float64(value))
		}
	}
	return values
}

// ClassRows counts the rows of each of so many classes.
func (r *Rows) ClassRows(classes int) []int {
	counts := make([]int, classes)
	for _, class := range r.Targets {
		counts[int(class)]++
	}
	return counts
}
