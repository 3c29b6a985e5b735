package engine

import (
	"slices"

	"github.com/coppice/coppice/network/internal/program"
	"github.com/coppice/coppice/network/kernel"
)

// Tile holds the inputs of kernel.Rows rows, input by input. One of Floats and
// Bytes is set: images stay bytes, to be multiplied by Scale when loaded.
type Tile struct {
	Floats []kernel.Lane
	Bytes  [][kernel.Rows]uint8
	Scale  float32
	// Rounded marks a tile that RoundInputs made.
	Rounded bool `cbor:"-"`
}

// Distortion changes a tile as it is loaded. The zero value changes nothing.
type Distortion struct {
	// Down and Right shift an image. Pixels from outside it are zero.
	Down, Right int
	// Sources, unless nil, takes the place of a shift. It gives each input the one that it is read from.
	Sources []int32
	// Mask is nil, or holds kernel.MaskPeriod+kernel.Rows factors. The rows of
	// the k-th input loaded are multiplied by those from
	// (MaskStart + k·MaskStep) mod kernel.MaskPeriod on.
	Mask                []float32
	MaskStart, MaskStep int
}

// loader brings the inputs that a network reads from a tile into lanes.
type loader struct {
	lanes   []kernel.Lane
	loads   []kernel.Load
	inputs  int
	shape   program.Shape
	shifted map[[2]int][]kernel.Load
	warped  []kernel.Load
	next    *Tile
	// narrow, unless nil, takes the place of lanes, and needs a tile of bytes.
	narrow []kernel.NarrowLane
}

func (l *loader) load(t *Tile, d Distortion, ground float32) {
	// The kernels check no bounds.
	maskFits, sourcesFit := d.Mask == nil || len(d.Mask) >= kernel.MaskPeriod+kernel.Rows, d.Sources == nil || len(d.Sources) == l.inputs
	if len(t.Bytes)+len(t.Floats) != l.inputs || !maskFits || !sourcesFit || l.narrow != nil && t.Bytes == nil {
		panic("engine: the tile or its mask does not fit the engine")
	}
	next := t
	if l.next != nil {
		next, l.next = l.next, nil
	}
	loading := kernel.Loading{
		Loads: l.shift(d.Down, d.Right), Scale: 1, Offset: -ground,
		Mask: d.Mask, MaskStart: d.MaskStart, MaskStep: d.MaskStep,
	}
	if d.Sources != nil {
		l.warped = append(l.warped[:0], l.loads...)
		for i := range l.warped {
			l.warped[i].Input = d.Sources[l.warped[i].Input]
		}
		loading.Loads = l.warped
	}
	if t.Bytes == nil {
		kernel.LoadFloats(l.lanes, t.Floats, next.Floats, loading)
		return
	}
	loading.Scale = t.Scale
	if l.narrow != nil {
		kernel.NarrowLoad(l.narrow, t.Bytes, next.Bytes, loading)
	} else {
		kernel.LoadBytes(l.lanes, t.Bytes, next.Bytes, loading)
	}
}

// shift returns the loads of a shifted image, working them out once.
func (l *loader) shift(down, right int) []kernel.Load {
	if down == 0 && right == 0 || l.shape.Len() == 0 {
		return l.loads
	}
	loads, found := l.shifted[[2]int{down, right}]
	if found {
		return loads
	}
	loads = slices.Clone(l.loads)
	for i := range loads {
		row, column, channel := l.shape.Position(int(loads[i].Input))
		if l.shape.Contains(row-down, column-right) {
			loads[i].Input = int32(l.shape.Index(row-down, column-right, channel))
		} else {
			loads[i].Factor = 0
		}
	}
	l.shifted[[2]int{down, right}] = loads
	return loads
}
