package kernel

import "unsafe"

// Rows is the number of rows in a tile, and so in a training step.
const Rows = 64

// Batch is the number of floats in a cache line. Kernels that run along
// parameters take whole batches.
const Batch = 16

// Lane holds one value for each row of a tile.
type Lane [Rows]float32

// Pad rounds n up to whole batches.
func Pad(n int) int { return (n + Batch - 1) / Batch * Batch }

// Floats allocates n zeros that start on a cache line.
func Floats(n int) []float32 {
	floats := make([]float32, n+Batch)
	skip := int(-uintptr(unsafe.Pointer(&floats[0])) / 4 % Batch)
	return floats[skip : skip+n : skip+n]
}

// Lanes allocates n lanes that start on a cache line.
func Lanes(n int) []Lane {
	return unsafe.Slice((*Lane)(unsafe.Pointer(unsafe.SliceData(Floats(n*Rows)))), n)
}

// Flat views lanes as one run of floats.
func Flat(lanes []Lane) []float32 {
	return unsafe.Slice((*float32)(unsafe.Pointer(unsafe.SliceData(lanes))), len(lanes)*Rows)
}
