package kernel

import (
	"encoding/binary"
	"hash/crc32"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

// drawer makes random operands. Each path gets one with the same seed.
type drawer struct{ *rand.Rand }

func (d drawer) floats(n int) []float32 {
	floats := Floats(n)
	for i := range floats {
		floats[i] = float32(d.Int32()-1<<30) / (1 << 29)
	}
	return floats
}

func (d drawer) lanes(n int) []Lane {
	lanes := Lanes(n)
	copy(Flat(lanes), d.floats(n*Rows))
	return lanes
}

func (d drawer) narrowLanes(n int) []NarrowLane {
	lanes := NarrowLanes(n)
	narrowGo(lanes, d.lanes(n))
	return lanes
}

func (d drawer) bytes(n int) [][Rows]uint8 {
	tile := make([][Rows]uint8, n)
	for i := range n * Rows {
		tile[i/Rows][i%Rows] = uint8(d.Uint32())
	}
	return tile
}

func (d drawer) picks(n, below int) []int32 {
	picks := make([]int32, n)
	for i := range picks {
		picks[i] = d.Int32N(int32(below))
	}
	return picks
}

func (d drawer) loading() Loading {
	loading := Loading{Scale: d.Float32(), Offset: d.Float32(), MaskStart: d.IntN(MaskPeriod), MaskStep: d.IntN(MaskPeriod)}
	for _, input := range d.picks(d.IntN(10), 10) {
		loading.Loads = append(loading.Loads, Load{Input: input, Order: d.Int32N(1 << 20), Factor: d.Float32()})
	}
	if d.IntN(2) == 0 {
		loading.Mask = d.floats(MaskPeriod + Rows)
	}
	return loading
}

func (d drawer) pairs() []Pair {
	pairs := make([]Pair, Batch*d.IntN(4))
	for i := range pairs {
		pairs[i] = Pair{d.Int32N(20), d.Int32N(20)}
	}
	return pairs
}

// graph draws nodes over 20 lanes and 30 weights, with terms in runs of some length.
func (d drawer) graph(run int) (nodes []Node, terms []Term) {
	for _, lane := range d.picks(d.IntN(10), 20) {
		from := int32(len(terms))
		for _, source := range d.picks(run*d.IntN(6), 20) {
			terms = append(terms, Term{Slot: d.Int32N(30), Lane: source})
		}
		nodes = append(nodes, Node{Lane: lane, From: from, To: int32(len(terms)), Activation: int32(d.IntN(len(slopes)))})
	}
	return nodes, terms
}

func (d drawer) convolution() Convolution {
	nodes, terms := d.graph(1)
	table := Convolution{Terms: terms, Plane: 3}
	for _, node := range nodes {
		table.Sites = append(table.Sites, Site{node.Lane, node.From, node.To, d.Int32N(Block), 1 + d.Int32N(Block)})
	}
	return table
}

func (d drawer) switches() (width int, layer Switches) {
	block := 1 << d.IntN(5)
	width = block << d.IntN(3)
	return width, Switches{Weights: d.floats(2 * block * width), Block: block, Scale: d.Float32()}
}

func (d drawer) update(optimiser func(State, Step)) []float32 {
	n := Batch * d.IntN(5)
	s := State{Effective: d.floats(n), Gradient: d.floats(n), First: d.floats(n), Second: d.floats(n)}
	for i, x := range s.Second {
		s.Second[i] = x * x
	}
	if d.IntN(2) == 0 {
		s.Weight, s.Threshold, s.Gate = d.floats(n), d.floats(n), Floats(n)
		for i := range s.Gate {
			s.Gate[i] = float32(d.IntN(2))
		}
	}
	optimiser(s, Step{d.Float32(), d.Float32(), d.Float32(), d.Float32(), d.Float32()})
	return slices.Concat(s.Effective, s.Gradient, s.Weight, s.Gate, s.Threshold, s.First, s.Second)
}

// trials run each kernel, and return all that it wrote or had to leave alone.
var trials = map[string]func(p path, d drawer) []float32{
	"loadBytes": func(p path, d drawer) []float32 {
		lanes := d.lanes(10)
		p.loadBytes(lanes, d.bytes(10), nil, d.loading())
		return Flat(lanes)
	},
	"there and back": func(p path, d drawer) []float32 {
		narrow, lanes := d.narrowLanes(5), d.lanes(6)
		p.narrow(narrow, d.lanes(d.IntN(5)))
		p.widen(lanes, narrow)
		return Flat(lanes)
	},
	"narrowLoad": func(p path, d drawer) []float32 {
		lanes := d.narrowLanes(10)
		p.narrowLoad(lanes, d.bytes(10), nil, d.loading())
		return Flat(widened(lanes))
	},
	"narrowForward": func(p path, d drawer) []float32 {
		values := d.narrowLanes(20)
		nodes, terms := d.graph(2)
		p.narrowForward(values, d.floats(30), nodes, terms)
		return Flat(widened(values))
	},
	"narrowBackward": func(p path, d drawer) []float32 {
		deltas := d.narrowLanes(20)
		nodes, terms := d.graph(2)
		p.narrowBackward(deltas, d.narrowLanes(20), d.floats(30), nodes, terms)
		return Flat(widened(deltas))
	},
	"dots of narrow lanes": func(p path, d drawer) []float32 {
		gradients := d.floats(4 * Batch)
		p.narrowDots(gradients, d.narrowLanes(20), d.narrowLanes(20), d.pairs())
		return gradients
	},
	"loadFloats": func(p path, d drawer) []float32 {
		lanes := d.lanes(10)
		p.loadFloats(lanes, d.lanes(10), nil, d.loading())
		return Flat(lanes)
	},
	"forward": func(p path, d drawer) []float32 {
		values := d.lanes(20)
		nodes, terms := d.graph(1)
		p.forward(values, d.floats(30), nodes, terms)
		return Flat(values)
	},
	"forwardRow": func(p path, d drawer) []float32 {
		values := d.floats(20)
		nodes, terms := d.graph(1)
		p.forwardRow(values, d.floats(30), nodes, terms)
		return values
	},
	"backward": func(p path, d drawer) []float32 {
		deltas := d.lanes(20)
		nodes, terms := d.graph(1)
		p.backward(deltas, d.lanes(20), d.floats(30), nodes, terms)
		return Flat(deltas)
	},
	"dots": func(p path, d drawer) []float32 {
		gradients, pairs := d.floats(4*Batch), d.pairs()
		p.dots(gradients, d.lanes(20), d.lanes(20), pairs)
		return gradients
	},
	"tapDots": func(p path, d drawer) []float32 {
		cells := make([]Cell, d.IntN(10))
		for i := range cells {
			cells[i] = Cell{d.Int32N(20), [Taps]int32(d.picks(Taps, 20))}
		}
		sums := p.tapDots(d.lanes(20), d.lanes(20), cells)
		return sums[:]
	},
	"multiply": func(p path, d drawer) []float32 {
		out := d.floats(3 * Band * Rows)
		product := Product{Step: 1 + d.IntN(4), Picks: d.picks(d.IntN(20), 20), Width: Batch * (1 + d.IntN(4))}
		for _, line := range d.Perm(Band * d.IntN(4)) {
			product.Lines = append(product.Lines, Line{Out: int32(line * Rows), Left: d.Int32N(100)})
		}
		p.multiply(out, d.floats(200), d.lanes(20), product)
		return out
	},
	"transpose": func(p path, d drawer) []float32 {
		panel := d.lanes(Rows)
		p.transpose(panel, d.lanes(20), d.picks(Batch*d.IntN(5), 20))
		return Flat(panel)
	},
	"butterflies": func(p path, d drawer) []float32 {
		stride, radix := 1<<d.IntN(3), 2<<d.IntN(4)
		if radix == FirstRadix {
			stride = 1
		}
		lanes := d.lanes(stride*radix*(1+d.IntN(3)) + 1)
		p.butterflies(lanes[:len(lanes)-1], stride, radix)
		return Flat(lanes)
	},
	"switchForward": func(p path, d drawer) []float32 {
		width, layer := d.switches()
		out := d.lanes(width + 1)
		p.switchForward(out[:width], d.lanes(width), layer)
		return Flat(out)
	},
	"switchBackward": func(p path, d drawer) []float32 {
		width, layer := d.switches()
		gradients, sums := d.floats(len(layer.Weights)+1), d.lanes(width+1)
		sums[0][0] = 0
		p.switchBackward(gradients, sums[:width], d.lanes(width), layer)
		return append(gradients, Flat(sums)...)
	},
	"softmax": func(p path, d drawer) []float32 {
		classes := 1 + d.IntN(12)
		probabilities := d.lanes(classes + 1)
		p.softmax(probabilities[:classes], d.lanes(classes))
		return Flat(probabilities)
	},
	"scaleRows": func(p path, d drawer) []float32 {
		lanes := d.lanes(5)
		p.scaleRows(lanes[:d.IntN(5)], d.lanes(1)[0])
		return Flat(lanes)
	},
	"convolve": func(p path, d drawer) []float32 {
		out := d.lanes(20 + 3*Block)
		p.convolve(out, d.lanes(20), d.floats(30+2*Block), d.convolution())
		return Flat(out)
	},
	"correlate": func(p path, d drawer) []float32 {
		table := Correlation{Patches: make([]Patch, d.IntN(6)), Channels: 1 + d.IntN(Block), Plane: 3, Stride: 6}
		for i := range table.Patches {
			table.Patches[i].Delta = d.Int32N(5) * LaneBytes
			for tap := range Block {
				table.Patches[i].Values[tap] = d.Int32N(20) * LaneBytes
			}
		}
		partials, totals := Partials(2*Batch), d.floats(2*Batch+1)
		p.correlate(partials, d.lanes(20), d.lanes(20), table)
		p.totals(totals[:len(partials)], partials)
		return totals
	},
	"pool": func(p path, d drawer) []float32 {
		in, out, below, table := d.lanes(20), d.lanes(20), d.lanes(20), d.convolution()
		floorGo(in, in, Affine{Scale: 2, High: 3}, 1) // with many ties
		p.greatest(out, in, table)
		p.route(below, d.lanes(20), out, in, table)
		return slices.Concat(Flat(out), Flat(below))
	},
	"affine": func(p path, d drawer) []float32 {
		values, clamped, floored := d.lanes(d.IntN(5)), d.lanes(5), d.lanes(5)
		p.clamp(clamped[:len(values)], values, Affine{d.Float32(), d.Float32(), -0.5, 1})
		p.floor(floored[:len(values)], values, Affine{8, 0.5, -7, 9}, 0.25)
		return slices.Concat(Flat(clamped), Flat(floored))
	},
	"normalise": func(p path, d drawer) []float32 {
		values, deltas := d.lanes(d.IntN(5)), d.lanes(5)
		moments, passed := p.moments(values), p.passed(deltas[:len(values)], values, Affine{2, 0.5, 0, 3})
		p.mix(deltas[:len(values)], values, [3]float32(d.floats(3)))
		return slices.Concat(moments[:], passed[:], Flat(deltas))
	},
	"round": func(p path, d drawer) []float32 {
		n := Batch * d.IntN(4)
		out, grid := d.floats(n+1), Grid{Floats(n), slices.Repeat([]float32{-4}, n), slices.Repeat([]float32{3}, n)}
		for i := range n {
			grid.Step[i] = float32(d.IntN(4)) / 5
		}
		p.round(out[:n], d.floats(n), grid)
		return out
	},
	"adam": func(p path, d drawer) []float32 { return d.update(p.adam) },
	"sgd":  func(p path, d drawer) []float32 { return d.update(p.sgd) },
}

func nearly(a, b float32) bool { return math.Abs(float64(a-b)) <= 2e-5*(1+math.Abs(float64(b))) }

// fewRoundedApart allows for the odd sum that lies so near the middle of two narrow numbers that it goes either way.
func fewRoundedApart(got, want []float32) bool {
	apart := 0
	for i := range got {
		if math.Abs(float64(got[i]-want[i])) > 0.02*(1+math.Abs(float64(want[i]))) {
			return false
		} else if !nearly(got[i], want[i]) {
			apart++
		}
	}
	return apart <= len(got)/100
}

func sameBits(a, b float32) bool { return math.Float32bits(a) == math.Float32bits(b) }

func TestAssemblyMatchesPlainGoAndItself(t *testing.T) {
	paths := vectorPaths()
	if len(paths) == 0 {
		t.Skip("this build has no assembly")
	}
	for name, trial := range trials {
		t.Run(name, func(t *testing.T) {
			for seed := range uint64(50) {
				run := func(p path) []float32 { return trial(p, drawer{rand.New(rand.NewPCG(seed, 0))}) }
				want, fastest := run(plain), run(paths[0])
				if !slices.EqualFunc(fastest, want, nearly) && (!strings.HasPrefix(name, "narrow") || !fewRoundedApart(fastest, want)) {
					t.Fatalf("seed %d: %s differs from plain Go", seed, paths[0].name)
				}
				for _, other := range paths[1:] {
					if !slices.EqualFunc(run(other), fastest, sameBits) {
						t.Fatalf("seed %d: %s and %s give different bits", seed, other.name, paths[0].name)
					}
				}
			}
		})
	}
}

// Every vector path must give this hash, so it ties NEON to the others though
// no machine runs both. A change to it changes the digest of every search.
func TestAssemblyGivesTheSameBitsOnEveryArchitecture(t *testing.T) {
	const want = 0x9d003911
	for _, p := range vectorPaths() {
		hash := crc32.NewIEEE()
		for _, name := range slices.Sorted(maps.Keys(trials)) {
			for seed := range uint64(10) {
				if err := binary.Write(hash, binary.LittleEndian, trials[name](p, drawer{rand.New(rand.NewPCG(seed, 0))})); err != nil {
					t.Fatal(err)
				}
			}
		}
		if got := hash.Sum32(); got != want {
			t.Errorf("%s gives the hash %#x, want %#x", p.name, got, uint32(want))
		}
	}
}

func TestChooseFallsBackToTheFastest(t *testing.T) {
	fastest := append(vectorPaths(), plain)[0].name
	for asked, want := range map[string]string{"go": "go", "": fastest, "mmx": fastest} {
		if got := choose(asked).name; got != want {
			t.Errorf("asking for %q gave %q, want %q", asked, got, want)
		}
	}
}
