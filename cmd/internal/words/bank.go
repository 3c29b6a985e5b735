package words

import (
	"fmt"

	"github.com/coppice/coppice/network"
	"github.com/coppice/coppice/network/inspect"
)

// Shape writes height, width and channels as 8×8×3.
func Shape(shape network.Shape) string {
	return fmt.Sprintf("%d×%d×%d", shape.Height, shape.Width, shape.Channels)
}

// Bank says what a bank does, as in "3×3 depthwise, stride 2". It leaves out what is usual.
func Bank(b inspect.Bank) string {
	kind := string(b.Kind)
	if b.Kind == network.MeanMax {
		kind = "mean and max"
	}
	if b.Kind.Pools() {
		kind += " pool"
	}
	text := fmt.Sprintf("%d×%d %s", b.Rows.Window, b.Columns.Window, kind)
	add := func(name string, down, across, usual int) {
		switch {
		case b.Rows.Window == 1 && down == usual && across != usual:
			text += fmt.Sprintf(", %s %d", name, across)
		case down != across:
			text += fmt.Sprintf(", %s %d×%d", name, down, across)
		case down != usual:
			text += fmt.Sprintf(", %s %d", name, down)
		}
	}
	add("stride", b.Rows.Stride, b.Columns.Stride, 1)
	add("dilation", b.Rows.Dilation, b.Columns.Dilation, 1)
	add("padding", b.Rows.Padding, b.Columns.Padding, 0)
	return text
}
