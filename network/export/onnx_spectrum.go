package export

import "github.com/coppice/coppice/network/internal/program"

// combination gives each row of a tensor as a sum of a few rows of another, times whole factors.
type combination struct {
	rows    [][]int32
	factors [][]int64
}

func newCombination(terms, length int) combination {
	var c combination
	for range terms {
		c.rows, c.factors = append(c.rows, make([]int32, length)), append(c.factors, make([]int64, length))
	}
	return c
}

func (c combination) set(term, row, source, factor int) {
	c.rows[term][row], c.factors[term][row] = int32(source), int64(factor)
}

func (g *onnxGraph) combine(x string, c combination) string {
	sum := g.whole(0)
	for term, rows := range c.rows {
		sum = g.apply("Add", sum, g.apply("Mul", g.gather(x, rows), g.whole(c.factors[term]...)))
	}
	return sum
}

// bands gives the levels of a front end's bands.
func (g *onnxGraph) bands(f *program.FrontEnd, frames string) string {
	const one = 1 << program.SinePoint
	taper := newCombination(2, f.Frame)
	for step := 1; step < f.Frame; step++ {
		taper.set(0, f.Reversed(step), step, int(f.Taper(step)))
		taper.set(1, f.Reversed(step), step-1, -int(f.Taper(step)))
	}
	waves := g.combine(frames, taper)
	shift, divisor := g.halvings(g.reduce("ReduceMax", g.apply("Abs", waves), 0), 1<<program.HeadBits-1, 10)
	waves = g.over(waves, divisor)
	for half := 1; half < f.Frame; half *= 2 {
		waves = g.affine(g.combine(waves, stageOf(f, half)), 1, one, 2*one)
	}
	squares, bin := g.apply("Mul", waves, waves), 1
	var energies []string
	for _, width := range f.Bands {
		var rows []int32
		for end := bin + width; bin < end; bin++ {
			first, second := f.Pair(bin)
			rows = append(rows, int32(first), int32(second))
		}
		energies = append(energies, g.sumOver(g.gather(squares, rows), 0))
	}
	return g.held(g.apply("Add", g.level(g.stack(energies...)), g.affine(shift, 8, -program.Silence, 1)), 0, program.MostFeature)
}

// stageOf joins the transforms of some length in pairs.
func stageOf(f *program.FrontEnd, half int) combination {
	const one = 1 << program.SinePoint
	stage, sines := newCombination(3, f.Frame), f.Sines()
	for row := range f.Frame {
		k, start, sign := row%half, row&^(2*half-1), 1-2*(row/half%2)
		sine, cosine := 0, one
		if angle := min(k, half-k) * f.Frame / 2 / half; sines != nil {
			sine, cosine = int(sines[angle]), int(sines[f.Frame/4-angle])
		}
		if sines != nil && 2*k > half {
			cosine = -cosine
		}
		stage.set(0, row, start+k, one)
		stage.set(1, row, start+half+k, sign*cosine)
		stage.set(2, row, start+half+(half-k)%half, sign*sine)
	}
	return stage
}
