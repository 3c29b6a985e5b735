package mutate

import "github.com/coppice/coppice/network"

// slides reports whether a bank moves a window of several taps over its grid.
func slides(bank *network.Bank, in network.Shape) bool { return bank.Taps() > 1 && !covers(bank, in) }

// axes returns a bank's slides along the sides that have more than one position.
func axes(bank *network.Bank, in network.Shape) (slides []*network.Slide) {
	if in.Height > 1 {
		slides = append(slides, &bank.Rows)
	}
	if in.Width > 1 {
		slides = append(slides, &bank.Columns)
	}
	return slides
}

// changeStride changes how one bank's window moves: its stride, its padding or its dilation.
func (e *editor) changeStride() bool {
	i := e.drawBank(slides)
	if i < 0 {
		return false
	}
	choice := e.random.IntN(5)
	for _, s := range axes(&e.Network.Banks[i], e.Network.Grids()[i]) {
		switch padded := s.Padding > 0; {
		case choice < 2:
			s.Stride = 1 + s.Stride%2
		case choice < 4 && padded:
			s.Padding = 0
		case choice < 4:
			s.Padding = s.Span() / 2
		default:
			s.Dilation = 1 + s.Dilation%2
			s.Padding = min(s.Padding, 1) * (s.Span() / 2)
		}
	}
	return true
}

// growWindow adds taps at weight zero, and padding under them. With a whole ring the function stays.
func (e *editor) growWindow() bool { return e.resizeWindow(1 + e.random.IntN(2)) }

// thinWindow drops outer taps.
func (e *editor) thinWindow() bool { return e.resizeWindow(-1 - e.random.IntN(2)) }

func (e *editor) resizeWindow(by int) bool {
	i := e.drawBank(func(bank *network.Bank, in network.Shape) bool { return slides(bank, in) && !bank.Kind.Pools() })
	if i < 0 {
		return false
	}
	bank, in := &e.Network.Banks[i], e.Network.Grids()[i]
	down, across := by*min(in.Height-1, 1), by*min(in.Width-1, 1)
	rows, columns := bank.Rows.Window+down, bank.Columns.Window+across
	if min(rows, columns) < 1 || rows*columns == 1 {
		return false
	}
	setWindow(bank, rows, columns, func(row, column int) (int, int) { return row - down/2, column - across/2 })
	for _, s := range axes(bank, in) {
		s.Padding = max(s.Padding+by/2*s.Dilation, 0)
	}
	return true
}
