package evolve

import (
	"fmt"
	"math/bits"

	"github.com/coppice/coppice/evolve/internal/mutate"
	"github.com/coppice/coppice/evolve/wiring"
	"github.com/coppice/coppice/fitness"
	"github.com/coppice/coppice/network"
)

// choosesFrontEnds reports whether the search may give a network any other than raw samples.
func (s Settings) choosesFrontEnds(schema *network.Schema) bool {
	return schema.IsSignal() && s.Geometry != Off
}

// poorHop says in a line that the hop rules out the usual front ends, or is empty.
func (s Settings) poorHop(schema *network.Schema) string {
	if !s.choosesFrontEnds(schema) || schema.Hop == 0 {
		return ""
	}
	free := *schema
	free.Hop = 0
	for _, frontEnd := range []func(*network.Schema) *network.FrontEnd{wiring.LeastFrontEnd, wiring.UsualFrontEnd} {
		if wanted := frontEnd(&free).Stride; wanted > 2*frontEnd(schema).Stride {
			round := 1 << (bits.Len(uint(max(wiring.LeastFrontEnd(&free).Stride, wanted))) - 1)
			return fmt.Sprintf("a front end's stride must divide the hop, and a hop of %d rules out most; try --hop %d", schema.Hop, max(schema.Hop/round, 1)*round)
		}
	}
	return ""
}

// leastSchema is the schema as the smallest networks see it.
func (s Settings) leastSchema(schema *network.Schema) *network.Schema {
	if s.choosesFrontEnds(schema) {
		return schema.Behind(wiring.LeastFrontEnd(schema))
	}
	return schema
}

// UsualSchema is the schema as a method sees it that chooses no front end. It is no promise.
func (s Settings) UsualSchema(schema *network.Schema) *network.Schema {
	return s.behindFirstFitting(schema, wiring.UsualFrontEnd)
}

// behindFirstFitting puts a schema behind a front end, or behind the least if that
// one would leave a network under a quarter of the RAM or of the flash.
func (s Settings) behindFirstFitting(schema *network.Schema, frontEnd func(*network.Schema) *network.FrontEnd) *network.Schema {
	if !s.choosesFrontEnds(schema) {
		return schema
	}
	behind := mutate.WithinRAM(schema, frontEnd(schema), s.RAM*3/4)
	if chip := (fitness.Limit{Flash: s.Flash * 3 / 4, RAM: s.RAM * 3 / 4}); !chip.Admits(s.leastUseful(behind)) {
		return s.leastSchema(schema)
	}
	return behind
}

// schema is the data's as a founding's graph or Switch Net sees it. Those pay for each
// feature that they read, so they get few frames. Foundings take turns with two styles.
func (f *founding) schema() *network.Schema {
	return f.Settings.behindFirstFitting(&f.Data.Schema, func(schema *network.Schema) *network.FrontEnd {
		const fewFrames, fewSamples = 10, 96
		switch style := wiring.UsualStyle(schema); {
		case f.number%2 == 1:
			return wiring.FrontEnd(schema, wiring.Summaries, fewFrames)
		case style == wiring.Bands:
			return wiring.FrontEnd(schema, style, fewFrames)
		default:
			return wiring.FrontEnd(schema, style, fewSamples)
		}
	})
}
