package networktest

import (
	"math"

	"gonum.org/v1/gonum/stat"

	"github.com/coppice/coppice/network"
)

// normEpsilon is added to the variance of a channel's sums.
const normEpsilon = 1e-3

// Normalise gives each channel the mean and spread that its sums have on some
// rows, as training does on each tile.
func (o *Oracle) Normalise(rows [][]float64) {
	below := append([][]float64(nil), rows...)
	for i, grid := range o.network.Grids()[1:] {
		byChannel := make([][]float64, grid.Channels)
		for r := range below {
			below[r] = o.bankSums(i, below[r])
			for cell, sum := range below[r] {
				byChannel[cell%grid.Channels] = append(byChannel[cell%grid.Channels], sum)
			}
		}
		for c := range o.network.Banks[i].Channels {
			mean, variance := stat.PopMeanVariance(byChannel[c], nil)
			o.norms[&o.network.Banks[i].Channels[c]] = [2]float64{mean, math.Sqrt(variance + normEpsilon)}
		}
		for r := range below {
			o.activateCells(i, below[r])
		}
	}
}

// stack returns the inputs followed by the cells of every bank, unrounded.
func (o *Oracle) stack(inputs []float64) []float64 {
	all, below := append([]float64(nil), inputs...), inputs
	for i := range o.network.Banks {
		below = o.bankSums(i, below)
		o.activateCells(i, below)
		all = append(all, below...)
	}
	return all
}

func (o *Oracle) bankSums(i int, below []float64) []float64 {
	bank, grids := &o.network.Banks[i], o.network.Grids()
	in, out := grids[i], grids[i+1]
	sums := make([]float64, out.Len())
	for cell := range sums {
		row, column, channel := out.Position(cell)
		kind := bank.Kind
		if kind == network.MeanMax {
			kind, row = []network.BankKind{network.MeanPool, network.MaxPool}[row], 0
		}
		for tap := range bank.Taps() {
			y := row*bank.Rows.Stride - bank.Rows.Padding + tap/bank.Columns.Window*bank.Rows.Dilation
			x := column*bank.Columns.Stride - bank.Columns.Padding + tap%bank.Columns.Window*bank.Columns.Dilation
			if !in.Contains(y, x) {
				continue
			}
			weight := func(k int) float64 { return o.Parameters[o.index[&bank.Channels[channel].Weights[k].Value]] }
			switch under := below[in.Index(y, x, 0):][:in.Channels]; kind {
			case network.Full:
				for c, value := range under {
					sums[cell] += weight(tap*in.Channels+c) * value
				}
			case network.Depthwise:
				sums[cell] += weight(tap) * under[channel]
			case network.MeanPool:
				sums[cell] += under[channel] / float64(bank.Taps())
			default:
				sums[cell] = max(sums[cell], under[channel])
			}
		}
	}
	return sums
}

func (o *Oracle) activateCells(i int, sums []float64) {
	channels := o.network.Banks[i].Channels
	for cell := 0; len(channels) > 0 && cell < len(sums); cell++ {
		channel := &channels[cell%len(channels)]
		norm, found := o.norms[channel]
		if !found {
			norm = [2]float64{float64(channel.Mean), float64(channel.Spread)}
		}
		scale, bias := o.Parameters[o.index[&channel.Scale.Value]], o.Parameters[o.index[&channel.Bias]]
		sums[cell] = min(max(scale*(sums[cell]-norm[0])/norm[1]+bias, 0), 255.0/32)
	}
}
