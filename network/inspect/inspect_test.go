package inspect

import (
	"encoding/json"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"github.com/coppice/coppice/network"
)

var image = network.Shape{Height: 20, Width: 20, Channels: 1}

func connect(owner network.ID, index int, weight float32) network.Connection {
	return network.Connection{Source: network.Source{Owner: owner, Index: int32(index)}, Weight: network.Weight{Value: weight}}
}

// oneLayer makes a hidden unit of each field, all read by one output.
func oneLayer(fields ...[]network.Connection) *network.Network {
	net := &network.Network{Inputs: image.Len(), Shape: image, Gain: 1, Outputs: make([]network.Unit, 1)}
	for i, field := range fields {
		id := network.ID(i + 1)
		net.Hidden = append(net.Hidden, network.Unit{ID: id, Depth: 1, Activation: network.ReLU, Connections: field})
		net.Outputs[0].Connections = append(net.Outputs[0].Connections, connect(id, 0, 1))
	}
	return net
}

// stamp places a kernel with its corner at a pixel. Tied weights of one
// magnitude share a tie.
func stamp(kernel [][]float32, top, left int, tied bool) []network.Connection {
	var field []network.Connection
	for row, weights := range kernel {
		for column, weight := range weights {
			c := connect(network.Features, image.Index(top+row, left+column, 0), weight)
			if tied {
				c.Tie = uint16(max(weight, -weight))
			}
			if weight != 0 {
				field = append(field, c)
			}
		}
	}
	return field
}

func randomWiring(seed uint64, margin int) *network.Network {
	random := rand.New(rand.NewPCG(seed, 0))
	side := image.Width - 2*margin
	fields := make([][]network.Connection, 150)
	for i := range fields {
		for _, place := range random.Perm(side * side)[:14] {
			pixel := image.Index(margin+place/side, margin+place%side, 0)
			fields[i] = append(fields[i], connect(network.Features, pixel, float32(random.NormFloat64())))
		}
	}
	return oneLayer(fields...)
}

var (
	sobel     = [][]float32{{1, 0, -1}, {2, 0, -2}, {1, 0, -1}}
	diagonal  = [][]float32{{2, 1, 0}, {1, 0, -1}, {0, -1, -2}}
	step      = [][]float32{{1, 1, 1, 1}, {1, 1, 1, 1}, {-1, -1, -1, -1}, {-1, -1, -1, -1}}
	laplacian = [][]float32{{-1, -1, -1}, {-1, 8, -1}, {-1, -1, -1}}
	darkSpot  = [][]float32{{1, 2, 2, 2, 1}, {2, -1, -5, -1, 2}, {2, -5, -12, -5, 2}, {2, -1, -5, -1, 2}, {1, 2, 2, 2, 1}}
	blob      = [][]float32{{1, 2, 1}, {2, 4, 2}, {1, 2, 1}}
	checks    = [][]float32{{1, -1, 1}, {-1, 1, -1}, {1, -1, 1}}
)

func convolution() *network.Network {
	net := oneLayer()
	net.Groups = []network.Group{{ID: 1, Height: 18, Width: 18, Stride: 1, Activation: network.ReLU, Taps: stamp(laplacian, 0, 0, false)}}
	for cell := range 18 * 18 {
		net.Outputs[0].Connections = append(net.Outputs[0].Connections, connect(1, cell, 1))
	}
	return net
}

func TestAConvolutionIsLocalAndShared(t *testing.T) {
	g := GeometryOf(convolution(), image)
	// Of a 3×3 field's 36 pairs, 12 are at distance 1, 8 at √2 and 6 at 2.
	if g.NearShare != 26.0/36 || g.Locality < 15 || g.ConvolutionShare != 1 || g.ConvolutionShareChance != 0 || g.PooledShare != 0 {
		t.Errorf("got %+v", g)
	}
	fields := Fields(convolution(), image)
	if len(fields) != 1 || fields[0].Copies != 18*18 || fields[0].Name != "group 1" || fields[0].Pixels[4] != (Pixel{1, 1, 0, 8}) {
		t.Errorf("got fields %+v", fields)
	}
}

func TestRandomWiringIsAtChance(t *testing.T) {
	for name, margin := range map[string]int{"anywhere": 0, "away from the border": 5} {
		g := GeometryOf(randomWiring(1, margin), image)
		if math.Abs(g.Locality-1) > 0.12 || g.ConvolutionShare != 0 || g.Shapes.CentreSurround.P < 0.05 || g.Shapes.Edge.P < 0.05 {
			t.Errorf("%s: got %+v", name, g)
		}
		if math.Abs(g.Shapes.Edge.Fit-g.Shapes.Edge.FitChance) > 0.03 {
			t.Errorf("%s: edges fit %+v", name, g.Shapes.Edge)
		}
	}
}

func TestNearShareChanceIsWhatShufflingGives(t *testing.T) {
	readers := readersOf(convolution())
	_, exact := nearShares(readers, image)
	random, mean := rand.New(rand.NewPCG(3, 0)), 0.0
	for range 50 {
		shuffleSources(readers, random)
		observed, _ := nearShares(readers, image)
		mean += observed / 50
	}
	if math.Abs(mean/exact-1) > 0.03 {
		t.Errorf("shuffles give %v, the formula %v", mean, exact)
	}
}

func TestConvolutionShareNeedsFourShiftedTiedCopies(t *testing.T) {
	copies := func(tied bool, lefts ...int) *network.Network {
		fields := [][]network.Connection{stamp(sobel, 9, 9, false)}
		for _, left := range lefts {
			fields = append(fields, stamp(laplacian, 0, left, tied))
		}
		return oneLayer(fields...)
	}
	flipped := copies(true, 0, 2, 5, 9)
	flipped.Hidden[1].Connections[0].Value *= -1
	for name, test := range map[string]struct {
		net  *network.Network
		want float64
	}{
		"four":             {copies(true, 0, 2, 5, 9), 36.0 / 42},
		"three":            {copies(true, 0, 2, 5), 0},
		"equal but untied": {copies(false, 0, 2, 5, 9), 0},
		"not shifted":      {copies(true, 2, 2, 2, 2), 0},
		"one sign differs": {flipped, 0},
	} {
		if got := GeometryOf(test.net, image).ConvolutionShare; got != test.want {
			t.Errorf("%s: got %v, want %v", name, got, test.want)
		}
	}
}

func TestPlantedFiltersAreRecognised(t *testing.T) {
	var fields [][]network.Connection
	for i, test := range []struct {
		kernel [][]float32
		want   Kind
	}{
		{sobel, Edge}, {diagonal, Edge}, {step, Edge}, {laplacian, CentreSurround}, {darkSpot, CentreSurround},
		{blob, Shapeless}, {checks, Shapeless}, {[][]float32{{1, -1}}, Shapeless},
	} {
		fields = append(fields, stamp(test.kernel, i, 2*i, false))
		got := GeometryOf(oneLayer(fields[i]), image).Shapes
		if (got.Edge.Count == 1) != (test.want == Edge) || (got.CentreSurround.Count == 1) != (test.want == CentreSurround) {
			t.Errorf("%v: got %+v", test.kernel, got)
		}
	}
	shapes := GeometryOf(oneLayer(fields...), image).Shapes
	if shapes.Fields != 7 || shapes.Edge.Count != 3 || shapes.CentreSurround.Count != 2 || shapes.Edge.P > 0.05 || shapes.CentreSurround.P > 0.05 {
		t.Errorf("got %+v", shapes)
	}
}

func TestTopology(t *testing.T) {
	net := oneLayer([]network.Connection{connect(0, 0, 1), connect(0, 1, 1)}, []network.Connection{connect(0, 7, 1), connect(1, 0, 1)})
	net.Hidden[1].Depth, net.Hidden[1].Activation = 9, network.Tanh
	want := Topology{
		Depth: 3, Units: 2, Activations: map[network.Activation]int{network.ReLU: 1, network.Tanh: 1},
		MeanFanIn: 2, MaxFanIn: 2, SkipShare: 2.0 / 6, Inputs: 400, InputsUsed: 3,
	}
	if got := TopologyOf(net); !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
	other := oneLayer([]network.Connection{connect(0, 7, 1), connect(0, 8, 1)})
	if overlap, chance := Overlap(net, other); overlap != 0.25 || chance != 6.0/1994 {
		t.Errorf("got overlap %v, chance %v", overlap, chance)
	}
}

func TestReportNamesColumnsAndIgnoresDeadParts(t *testing.T) {
	net := oneLayer([]network.Connection{connect(0, 1, 2), connect(0, 2, -2), connect(0, 3, 1), connect(0, 0, 0)})
	net.Inputs, net.Shape = 4, network.Shape{}
	net.Hidden[0].Connections[0].Tie, net.Hidden[0].Connections[1].Tie = 5, 5
	report := Inspect(&network.Model{Network: net, Schema: network.Schema{Task: network.Regress, Columns: []network.Column{
		{Name: "dead", Kind: network.Number},
		{Name: "age", Kind: network.Number},
		{Name: "colour", Kind: network.Category, Categories: []string{"red", "blue"}},
	}}})
	if !slices.Equal(report.Columns, []Column{{"colour", 2}, {"age", 1}}) || !slices.Equal(report.Ties, []Tie{{2, 2}}) ||
		report.TiedShare != 0.5 || report.Connections != 4 || report.Geometry != nil {
		t.Errorf("got %+v", report)
	}
}

func TestReportIsRepeatableJSON(t *testing.T) {
	mixed := oneLayer([]network.Connection{connect(0, 500, 1)})
	mixed.Mixer = &network.Mixer{Width: 512}
	for _, net := range []*network.Network{convolution(), mixed, oneLayer()} {
		model := &network.Model{Network: net, Schema: network.Schema{Task: network.Regress, Shape: image}}
		if _, err := json.Marshal(Inspect(model)); err != nil {
			t.Error(err)
		}
		if first, second := Inspect(model), Inspect(model); !reflect.DeepEqual(first, second) {
			t.Errorf("got %+v, then %+v", first, second)
		}
	}
}
