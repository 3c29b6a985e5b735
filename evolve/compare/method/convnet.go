package method

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/coppice/coppice/evolve/internal/mutate"
	"github.com/coppice/coppice/evolve/wiring"
	"github.com/coppice/coppice/network"
)

// Design describes a conventional stack, in the manner of MobileNet or of VGG: a
// wide first window, blocks that halve the grid while the channels grow, and a head.
// Its widths follow from the size.
type Design struct {
	// Window is the first layer's.
	Window int `json:"window"`
	// Blocks is how many follow it, unless the grid needs more halvings than that.
	Blocks int `json:"blocks"`
	// Plain blocks are one full convolution. Others are a depthwise one and a pointwise one.
	Plain bool `json:"plain"`
	// Pooled blocks halve the grid by a max pool, and others by a stride.
	Pooled bool `json:"pooled"`
	// MeanHead ends in a mean over the grid, in place of a depthwise kernel over it.
	MeanHead bool `json:"mean_head"`
	// Growth is the last block's channels over the first layer's.
	Growth float64 `json:"growth"`
}

var usualDesign = Design{Window: 5, Blocks: 2, Pooled: true, Growth: 2.8}

// CheckStacks says why the problem has no use for Convnet or PrunedConvnet, if it has none.
func (p Problem) CheckStacks() error {
	if !p.Data.Schema.IsImage() || p.Bits == 0 || p.Untied {
		return errors.New("a convnet needs images or signals, --size-by bytes and tying on; choose another method")
	}
	return nil
}

// convnet returns the widest stack of a recipe's design that fits or, for one to be
// pruned, that fits Cut times the bytes. If none does, it gives up resolution and then depth.
func (p Problem) convnet(r Recipe) (*network.Network, error) {
	const longestStride = 4
	if err := p.CheckStacks(); err != nil {
		return nil, err
	}
	schema, limit := &p.Data.Schema, p.Limit
	limit.Connections = cmp.Or(limit.Connections, wiring.StackConnections(limit.Size))
	wide := limit
	if r.Method == PrunedConvnet {
		wide.Size = int(r.Cut * float64(limit.Size))
		if limit.Flash > 0 {
			wide.Flash += wide.Size - limit.Size
		}
	}
	for design := r.Design; design.Blocks >= 0; design.Blocks-- {
		for stride := 1; stride <= longestStride; stride++ {
			plan := design.plan(schema.Shape, stride, r.Bits)
			net := wiring.Stack(schema, plan, mutate.Fits(schema, limit), r.random())
			if net != nil && wide != limit {
				net = wiring.Stack(schema, plan, mutate.Fits(schema, wide), r.random())
			}
			if net != nil {
				return net, nil
			}
		}
	}
	return nil, fmt.Errorf("%w: no stack of convolutions fits; raise the limits", errNoFit)
}

// plan lays a design over an image, or a signal of one row, with a first stride of at least some length.
func (d Design) plan(grid network.Shape, stride, bits int) wiring.StackPlan {
	const largeSide, lastSide = 16, 6
	plan, share := wiring.StackPlan{Bits: bits}, 1.0
	side := func() int { return max(grid.Height, grid.Width) }
	add := func(kind network.BankKind, window, stride int) {
		slide := func(side int) network.Slide {
			s := network.Slide{Window: min(window, side), Stride: min(stride, side), Dilation: 1}
			// A small grid cannot spare its border.
			if side < 3*window && stride < side {
				s.Padding = (s.Window - 1) / 2
			}
			return s
		}
		layer := wiring.Layer{Kind: kind, Rows: slide(grid.Height), Columns: slide(grid.Width), Bits: bits, Share: share}
		plan.Layers = append(plan.Layers, layer)
		grid.Height, grid.Width = layer.Rows.Places(grid.Height), layer.Columns.Places(grid.Width)
	}
	first, window := d.Window, 3
	if min(grid.Height, grid.Width) == 1 {
		first, window = 2*first-1, 7
	}
	if side() >= largeSide {
		stride = max(stride, 2)
	}
	add(network.Full, first, stride)
	// The first kernels are few, and all else depends on them.
	plan.Layers[0].Bits = min(bits+1, network.MostBits)
	for block := 0; block < d.Blocks || d.Blocks > 0 && side() > lastSide; block++ {
		share = d.Growth * min(0.7+0.3*float64(block+1)/float64(d.Blocks), 1)
		// The first block sees the whole grid, if the others can do the halving.
		stride = 1
		if side() > lastSide && (block > 0 || side() > lastSide<<max(d.Blocks-1, 0)) {
			stride = 2
		}
		if stride == 2 && d.Pooled {
			add(network.MaxPool, 2, 2)
			stride = 1
		}
		if d.Plain {
			add(network.Full, window, stride)
		} else {
			add(network.Depthwise, window, stride)
			add(network.Full, 1, 1)
		}
	}
	head := network.Depthwise
	if d.MeanHead {
		head = network.MeanPool
	}
	add(head, side(), side())
	return plan
}

var convnetMoves = []move{blocks, rate, bits, length, growth, firstWindow, pooled, plain, meanHead, decay, redraw}

func blocks(r *Recipe, up bool, _ *Tuning) bool { return climb(&r.Design.Blocks, up, 1, 2, 3, 4, 5, 6) }

func firstWindow(r *Recipe, up bool, _ *Tuning) bool { return climb(&r.Design.Window, !up, 3, 4, 5, 7) }

func growth(r *Recipe, up bool, _ *Tuning) bool {
	return climb(&r.Design.Growth, !up, 1.3, 1.9, 2.8, 4)
}

func excess(r *Recipe, up bool, _ *Tuning) bool { return climb(&r.Cut, up, 1.1, 1.3, 1.5, 2, 3) }

func plain(r *Recipe, _ bool, _ *Tuning) bool { return flip(&r.Design.Plain) }

func pooled(r *Recipe, _ bool, _ *Tuning) bool { return flip(&r.Design.Pooled) }

func meanHead(r *Recipe, _ bool, _ *Tuning) bool { return flip(&r.Design.MeanHead) }
