package export

import (
	"slices"

	"github.com/coppice/coppice/network/internal/program"
)

// banks adds the cells of the kept banks to a matrix that holds the pixels in order.
// Between banks, a tensor's axes are batch, channel, row and column.
func (g *onnxGraph) banks(values matrix, banks []*program.Bank) matrix {
	image := banks[0].In
	grid := g.apply("Reshape", values.name, g.ints(int64(image.Height), int64(image.Width), int64(image.Channels), -1))
	grid = g.applyWith(intsAttribute("perm", 3, 2, 0, 1), "Transpose", grid)
	if banks[0].OverFeatures {
		grid = g.apply("Mul", grid, g.column(program.StepOf(program.ValuePoint-program.CellPoint)))
	}
	for _, bank := range banks {
		grid = g.cells(g.windowSums(grid, bank), bank)
		if !bank.Kept {
			continue
		}
		cells := g.apply("Reshape", g.applyWith(intsAttribute("perm", 2, 3, 1, 0), "Transpose", grid), g.ints(int64(bank.Out.Len()), -1))
		values.name = g.stack(values.name, g.apply("Mul", cells, g.column(1<<(program.ValuePoint-program.CellPoint))))
		for cell := range int32(bank.Out.Len()) {
			values.rows[bank.First+cell] = values.height
			values.height++
		}
	}
	return values
}

func (g *onnxGraph) windowSums(grid string, b *program.Bank) string {
	if b.Kind == program.MeanMax {
		greatest := g.apply("Mul", g.reduce("ReduceMax", grid, 2, 3), g.column(float32(b.Taps())))
		return g.applyWith(intAttribute("axis", 2), "Concat", g.apply("ReduceSum", grid, g.ints(2, 3)), greatest)
	}
	rows, columns := b.Rows, b.Columns
	window := []message{intsAttribute("kernel_shape", rows.Window, columns.Window), intsAttribute("strides", rows.Stride, columns.Stride)}
	dilations := intsAttribute("dilations", rows.Dilation, columns.Dilation)
	// The pooling operators take less padding than a bank may have, and AveragePool no dilation.
	if b.Kind == program.MaxPool || b.Kind == program.MeanPool && b.Taps() == rows.Span()*columns.Span() {
		if down, across := int64(rows.Padding), int64(columns.Padding); down+across > 0 {
			// Relu changes no cell, but keeps a runtime from folding the padding into the pool.
			grid = g.apply("Relu", g.apply("Pad", grid, g.ints(0, 0, down, across, 0, 0, down, across)))
		}
		if b.Kind == program.MaxPool {
			return g.emit(g.newName(), "MaxPool", []string{grid}, append(window, dilations)...)
		}
		return g.floorOf(g.emit(g.newName(), "AveragePool", []string{grid}, window...), g.column(float32(b.Taps())), g.column(0.5))
	}
	levels := slices.Repeat([]float32{1}, b.Out.Channels*b.Depth()*b.Taps())
	for i, weight := range b.Weights.Run {
		channel, tap, depth := i/b.Depth()/b.Taps(), i/b.Depth()%b.Taps(), i%b.Depth()
		levels[(channel*b.Depth()+depth)*b.Taps()+tap] = float32(weight.Level)
	}
	return g.emit(g.newName(), "Conv", []string{grid, g.floats(levels, b.Out.Channels, b.Depth(), rows.Window, columns.Window)},
		append(window, dilations, intsAttribute("pads", rows.Padding, columns.Padding, rows.Padding, columns.Padding), intAttribute("group", b.In.Channels/b.Depth()))...)
}

func (g *onnxGraph) cells(sums string, b *program.Bank) string {
	var gains, offsets []float32
	for c, multiplier := range b.Multipliers {
		gains, offsets = append(gains, float32(multiplier)*program.StepOf(b.Shift)), append(offsets, float32(b.Offsets[c]<<b.OffsetShift))
	}
	rounded := g.floorOf(sums, g.floats(gains, len(gains), 1, 1), g.column(half(b.Shift)))
	return g.between(g.apply("Add", rounded, g.floats(offsets, len(offsets), 1, 1)), 0, program.MostCell)
}
