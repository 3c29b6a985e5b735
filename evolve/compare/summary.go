package compare

import (
	"github.com/coppice/coppice/evolve/compare/internal/estimate"
	"github.com/coppice/coppice/evolve/compare/method"
	"github.com/coppice/coppice/network/inspect"
)

// missChance is how often an interval may miss, and a study call any equal methods different.
const missChance = 0.05

// Interval is a mean and the bounds that the true mean is likely to lie within.
type Interval = estimate.Interval

// Summary is a method at a size, as means over the seeds that found a network.
type Summary struct {
	Method method.Name `json:"method"`
	// Size is zero for the dense reference.
	Size  int `json:"size"`
	Seeds int `json:"seeds"`
	// Absent says why a seed found none.
	Absent string `json:"absent,omitempty"`
	// Test is the headline score, with its 95% interval.
	Test        Interval `json:"test,omitzero"`
	Connections float64  `json:"connections"`
	Bytes       float64  `json:"bytes"`
	Work        float64  `json:"work"`
	CPUSeconds  float64  `json:"cpu_seconds"`
	Wiring      Wiring   `json:"wiring"`
	// Reinit is Test after retraining from fresh weights, if that was asked for.
	Reinit *Interval `json:"reinit,omitempty"`
}

// Wiring holds the means of package inspect's measures.
type Wiring struct {
	Depth float64 `json:"depth"`
	// Units includes the cells of groups.
	Units      float64 `json:"units"`
	FanIn      float64 `json:"fan_in"`
	SkipShare  float64 `json:"skip_share"`
	InputsUsed float64 `json:"inputs_used"`
	// Overlap is of the inputs used, with the study's first method under the same
	// seed. Its chance is zero where there is nothing to overlap with.
	Overlap       float64 `json:"overlap"`
	OverlapChance float64 `json:"overlap_chance"`
	// Geometry is there for images.
	Geometry *Geometry `json:"geometry,omitempty"`
}

// Geometry holds the means of inspect.Geometry's main measures. Locality is 1 by chance.
type Geometry struct {
	Locality               float64 `json:"locality"`
	ConvolutionShare       float64 `json:"convolution_share"`
	ConvolutionShareChance float64 `json:"convolution_share_chance"`
	CentreSurrounds        float64 `json:"centre_surrounds"`
	CentreSurroundsChance  float64 `json:"centre_surrounds_chance"`
	Edges                  float64 `json:"edges"`
	EdgesChance            float64 `json:"edges_chance"`
}

func (s *Study) summarise(name method.Name, size int) Summary {
	cells := s.Found(name, size)
	summary := Summary{Method: name, Size: size, Seeds: len(cells)}
	for _, cell := range s.Cells {
		if cell.Key.Method == name && cell.Key.Size == size && cell.Absent != "" && !cell.Key.Reinit {
			summary.Absent = cell.Absent
		}
	}
	if len(cells) == 0 {
		return summary
	}
	summary.Test = s.testInterval(cells)
	summary.Connections = mean(cells, func(c *Cell) int { return c.Champion.Size.Connections })
	summary.Bytes = mean(cells, func(c *Cell) int { return c.Champion.Size.Bytes })
	summary.Work = mean(cells, func(c *Cell) float64 { return c.Work })
	summary.CPUSeconds = mean(cells, func(c *Cell) float64 { return c.CPUSeconds })
	var firsts []*Cell
	if first := s.Settings.Methods[0]; name != first {
		firsts = s.Found(first, size)
	}
	summary.Wiring = wiringOf(cells, firsts)
	if retrained := s.found(Key{Method: name, Size: size, Reinit: true}); len(retrained) > 0 {
		summary.Reinit = new(s.testInterval(retrained))
	}
	return summary
}

func (s *Study) estimate(table [][]float64) estimate.Estimate {
	return estimate.Of(table, s.rows).Pooling(s.testRows)
}

func (s *Study) testInterval(cells []*Cell) Interval {
	var table [][]float64
	for _, cell := range cells {
		table = append(table, cell.Rows)
	}
	interval := s.estimate(table).Interval(missChance)
	interval.High = min(interval.High, 1)
	if s.rows == estimate.Marked {
		interval.Low = max(interval.Low, 0)
	}
	return interval
}

func wiringOf(cells, firsts []*Cell) Wiring {
	w := Wiring{
		Depth:      mean(cells, func(c *Cell) int { return c.Topology.Depth }),
		Units:      mean(cells, func(c *Cell) int { return c.Topology.Units + c.Topology.Cells }),
		FanIn:      mean(cells, func(c *Cell) float64 { return c.Topology.MeanFanIn }),
		SkipShare:  mean(cells, func(c *Cell) float64 { return c.Topology.SkipShare }),
		InputsUsed: mean(cells, func(c *Cell) int { return c.Topology.InputsUsed }),
	}
	paired := pairs(cells, firsts)
	for _, pair := range paired {
		overlap, chance := inspect.Overlap(pair[0].Champion.Network, pair[1].Champion.Network)
		w.Overlap += overlap / float64(len(paired))
		w.OverlapChance += chance / float64(len(paired))
	}
	if cells[0].Geometry != nil {
		w.Geometry = &Geometry{
			Locality:               mean(cells, func(c *Cell) float64 { return c.Geometry.Locality }),
			ConvolutionShare:       mean(cells, func(c *Cell) float64 { return c.Geometry.ConvolutionShare }),
			ConvolutionShareChance: mean(cells, func(c *Cell) float64 { return c.Geometry.ConvolutionShareChance }),
			CentreSurrounds:        mean(cells, func(c *Cell) int { return c.Geometry.Shapes.CentreSurround.Count }),
			CentreSurroundsChance:  mean(cells, func(c *Cell) float64 { return c.Geometry.Shapes.CentreSurround.Chance }),
			Edges:                  mean(cells, func(c *Cell) int { return c.Geometry.Shapes.Edge.Count }),
			EdgesChance:            mean(cells, func(c *Cell) float64 { return c.Geometry.Shapes.Edge.Chance }),
		}
	}
	return w
}

func mean[T int | float64](cells []*Cell, of func(*Cell) T) float64 {
	var total T
	for _, cell := range cells {
		total += of(cell)
	}
	return float64(total) / float64(len(cells))
}
