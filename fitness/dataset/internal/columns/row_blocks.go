package columns

import "math/bits"

// rowBlocks holds rows of one width while their number is unknown. A slice for each
// row would be copied, and scanned by the collector, again and again as the list grew.
type rowBlocks struct {
	blocks      [][]float32
	width, rows int
	// A block has 2^shift rows.
	shift int
}

func newRowBlocks(width int) rowBlocks {
	const blockCells = 1 << 14
	return rowBlocks{width: width, shift: bits.Len(uint(blockCells / (width + 1)))}
}

// add returns a new row.
func (b *rowBlocks) add() []float32 {
	if b.rows>>b.shift == len(b.blocks) {
		b.blocks = append(b.blocks, make([]float32, b.width<<b.shift))
	}
	b.rows++
	return b.row(b.rows - 1)
}

func (b *rowBlocks) row(number int) []float32 {
	return b.blocks[number>>b.shift][number&(1<<b.shift-1)*b.width:][:b.width:b.width]
}

func (b *rowBlocks) all() [][]float32 {
	rows := make([][]float32, b.rows)
	for number := range rows {
		rows[number] = b.row(number)
	}
	return rows
}
