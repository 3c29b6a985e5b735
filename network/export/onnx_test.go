package export

import (
	"encoding/binary"
	"encoding/json"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/coppice/coppice/network"
	"github.com/coppice/coppice/network/networktest"
)

// runONNX returns each sample's scores, and the folder that holds its files.
func runONNX(t *testing.T, all []sample) ([][]float64, string) {
	python, dir := needPython(t), t.TempDir()
	for i, s := range all {
		var rows []byte
		for _, row := range s.rows {
			rows = must(binary.Append(rows, binary.NativeEndian, row))
		}
		save(t, dir, fmt.Sprintf("%03d.rows", i), string(rows))
		save(t, dir, fmt.Sprintf("%03d.onnx", i), rendered(t, func(w io.Writer) error { return ONNX(w, s.Model) }))
	}
	return parseLines(t, execute(t, "testdata", python, "run_onnx.py", dir), len(all)), dir
}

func TestONNXImitatesTheIntegers(t *testing.T) {
	all := quantisedSamples(0, 90)
	for i := range all {
		all[i].rows = networktest.RandomRows(rand.New(rand.NewPCG(1, uint64(i))), &all[i].Schema, 200)
	}
	lines, _ := runONNX(t, all)
	rows, inexact, worst := 0, 0, 0.0
	for i, s := range all {
		n := must(NewInteger(s.Model))
		factor, _ := s.Schema.OutputScaling(s.Network.Gain)
		for r, row := range s.rows {
			miss := floats.Distance(lines[i][r*s.Schema.Outputs():][:s.Schema.Outputs()], n.Scores(row), math.Inf(1)) / float64(factor)
			rows, worst = rows+1, max(worst, miss)
			if !(miss <= 0.001) {
				inexact++
				if n.program.Input.BytePixels() {
					t.Errorf("sample %d, row %d: a miss of %v on pixels", i, r, miss)
				}
			}
		}
	}
	t.Logf("%d of %d rows miss by over 0.001, and the worst by %.3f", inexact, rows, worst)
	if inexact*1000 > rows || !(worst <= 0.1) {
		t.Fail()
	}
}

func TestONNXAgreesWithPredict(t *testing.T) {
	all := append(samples(96), sampleOf(rand.New(rand.NewPCG(1, 1)), hostileModel()))
	lines, dir := runONNX(t, all)
	for i, scores := range lines {
		all[i].check(t, i, scores, 1e-4)
		var schema network.Schema
		err := json.Unmarshal(must(os.ReadFile(filepath.Join(dir, fmt.Sprintf("%03d.schema", i)))), &schema)
		if err != nil || !reflect.DeepEqual(schema, all[i].Schema) {
			t.Errorf("sample %d: the metadata gives %+v, %v", i, schema, err)
		}
	}
}

func TestONNXSizeFollowsTheConnections(t *testing.T) {
	rng := rand.New(rand.NewPCG(2, 2))
	for _, fanIn := range []int{5, 50, 784} {
		model := layered(rng, fanIn, 300, 100, 10)
		model.Network.Trim()
		size := len(rendered(t, func(w io.Writer) error { return ONNX(w, model) }))
		if connections := model.Network.Connections(); size > 10*connections+4000 {
			t.Errorf("%d connections take %d bytes", connections, size)
		}
	}
}

// layered is a ReLU network over 28×28 pixels whose units read at most fanIn
// values of the layer before.
func layered(rng *rand.Rand, fanIn int, widths ...int) *network.Model {
	shape := network.Shape{Height: 28, Width: 28, Channels: 1}
	net := &network.Network{Inputs: shape.Len(), Gain: 1}
	var sources []network.Source
	for pixel := range int32(net.Inputs) {
		sources = append(sources, network.Source{Index: pixel})
	}
	for depth, width := range widths {
		var next []network.Source
		for range width {
			var unit network.Unit
			for _, at := range rng.Perm(len(sources))[:min(fanIn, len(sources))] {
				weight := network.Weight{Value: float32(rng.NormFloat64()) / 10}
				unit.Connections = append(unit.Connections, network.Connection{Source: sources[at], Weight: weight})
			}
			if depth == len(widths)-1 {
				net.Outputs = append(net.Outputs, unit)
				continue
			}
			unit.ID, unit.Depth, unit.Activation = network.ID(len(net.Hidden)+1), int32(depth), network.ReLU
			net.Hidden, next = append(net.Hidden, unit), append(next, network.Source{Owner: unit.ID})
		}
		sources = next
	}
	classes := make([]string, len(net.Outputs))
	return &network.Model{Network: net, Schema: network.Schema{Task: network.Classify, Classes: classes, Shape: shape, PixelScale: 1.0 / 255}}
}
