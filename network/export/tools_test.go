package export

import (
	"bytes"
	"cmp"
	"io"
	"math"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"

	"github.com/coppice/coppice/network"
	"github.com/coppice/coppice/network/networktest"
	"github.com/coppice/coppice/network/pack"
)

// need skips a test whose tool does not run, unless COPPICE_REQUIRE_TOOLS is set.
func need(t testing.TB, probe ...string) {
	t.Helper()
	if err := exec.Command(probe[0], probe[1:]...).Run(); err != nil {
		if os.Getenv("COPPICE_REQUIRE_TOOLS") != "" {
			t.Fatalf("%q is required: %v", probe, err)
		}
		t.Skipf("%q does not run here: %v", probe, err)
	}
}

// needPython returns an interpreter that has ONNX and ONNX Runtime.
func needPython(t testing.TB) string {
	t.Helper()
	python := cmp.Or(os.Getenv("COPPICE_PYTHON"), "python3")
	need(t, python, "-c", "import onnx, onnxruntime")
	return python
}

func execute(t testing.TB, dir string, command ...string) string {
	t.Helper()
	cmd := exec.Command(command[0], command[1:]...)
	var stderr bytes.Buffer
	cmd.Dir, cmd.Stderr = dir, &stderr
	stdout, err := cmd.Output()
	if err != nil {
		t.Fatalf("%q: %v\n%.4000s", command, err, &stderr)
	}
	return string(stdout)
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func rendered(t testing.TB, render func(io.Writer) error) string {
	t.Helper()
	var content bytes.Buffer
	if err := render(&content); err != nil {
		t.Fatal(err)
	}
	return content.String()
}

func save(t testing.TB, dir, name, content string) {
	t.Helper()
	if err := os.WriteFile(filepath.Join(dir, name), []byte(content), 0o666); err != nil {
		t.Fatal(err)
	}
}

// sample is a model with rows and what a Predictor makes of them.
type sample struct {
	*network.Model
	rows [][]float32
	want []network.Prediction
}

func sampleOf(rng *rand.Rand, model *network.Model) sample {
	rows := networktest.RandomRows(rng, &model.Schema, 5)
	return sample{model, rows, must(must(network.NewPredictor(model)).PredictBatch(rows))}
}

// samples draws every kind of network with each way of storing its weights.
// The first few are extremes that chance would not draw.
func samples(count int) []sample {
	var all []sample
	for i := range count {
		rng := rand.New(rand.NewPCG(uint64(i), 8))
		options := networktest.Options{Kind: networktest.Sparse + networktest.Kind(i%4)}
		if i%5 == 0 {
			options.Outputs = 1
		}
		if i == 3 || i == 4 {
			options.Inputs = 1
		}
		model := networktest.RandomModel(rng, options)
		if i == 5 || i == 9 {
			model = largeImage(rng, i == 9)
		}
		restyle(rng, model.Network, i/4%4)
		if i < 3 {
			for _, weight := range model.Network.Weights() {
				weight.Value = 0
			}
		}
		if rng.IntN(2) == 0 {
			pack.Round(model.Network)
		}
		if rng.IntN(3) > 0 {
			model.Ranges = slices.Repeat([]network.Range{{Low: -8, High: 8}}, len(model.Network.Lower(nil).Sums()))
		}
		all = append(all, sampleOf(rng, model))
	}
	return all
}

// largeImage has too many pixels to copy and, with a group, too many cells to count in 16 bits.
func largeImage(rng *rand.Rand, withGroup bool) *network.Model {
	shape := network.Shape{Height: 200, Width: 200, Channels: 1}
	if withGroup {
		shape.Height = 330
	}
	net := networktest.Random(rng, networktest.Options{Kind: networktest.Sparse, Inputs: shape.Len(), Outputs: 2})
	if withGroup {
		const id = 1000
		taps := []network.Connection{{Weight: network.Weight{Value: 1}}}
		net.Shape, net.Groups = shape, []network.Group{{ID: id, Height: shape.Height, Width: shape.Width, Stride: 1, Taps: taps}}
		for i := range net.Outputs {
			last := network.Connection{Source: network.Source{Owner: id, Index: int32(shape.Len() - 1)}, Weight: taps[0].Weight}
			net.Outputs[i].Connections = append(net.Outputs[i].Connections, last)
		}
	}
	schema := network.Schema{Task: network.Classify, Classes: []string{"no", "yes"}, Shape: shape, PixelScale: 1.0 / 255}
	return &network.Model{Schema: schema, Network: net}
}

// restyle leaves the weights as drawn, unties them all, or ties all or half of them.
func restyle(rng *rand.Rand, net *network.Network, style int) {
	for _, w := range net.Weights() {
		if style == 0 {
			return
		}
		w.Tie = 0
		if w.Value == 0 && style != 3 {
			w.Value = 0.1
		}
		if style == 2 || style == 3 && rng.IntN(2) == 0 {
			w.Tie = uint16(1 + min(math.Abs(float64(w.Value))*20, 31))
			w.Value = float32(math.Copysign((float64(w.Tie)-0.5)/20, float64(w.Value)))
		}
	}
}

// check compares scores, row after row, with the Predictor's.
func (s sample) check(t *testing.T, number int, scores []float64, tolerance float64) {
	t.Helper()
	outputs := s.Schema.Outputs()
	if len(scores) != len(s.rows)*outputs {
		t.Fatalf("sample %d: got %d scores for %d rows of %d", number, len(scores), len(s.rows), outputs)
	}
	for i, got := range scores {
		if want := float64(s.want[i/outputs].Scores[i%outputs]); !(math.Abs(got-want) <= tolerance) {
			t.Errorf("sample %d, row %d, output %d: got %v, want %v", number, i/outputs, i%outputs, got, want)
			return
		}
	}
}

var hostileNames = []string{
	"*/ #error broke out /*", "/*/", "a??/", "???)", `back\`, `"quoted"`, "line\nbreak\r", "<b>bold</b>", "&lt;", `\N\G`,
	"nul\x00", "größe 大小", "\u202Ereversed", "{{.}}", "coppice_table", "%s%n", "\x1b[31m", "", `"]; x = [`,
}

// hostileModel has each hostile name as a column, a category and a class.
func hostileModel() *network.Model {
	model := &network.Model{
		Schema:  network.Schema{Task: network.Classify, Target: hostileNames[0], Classes: hostileNames},
		Network: &network.Network{Inputs: len(hostileNames), Gain: 1},
	}
	for i, name := range hostileNames {
		model.Schema.Columns = append(model.Schema.Columns, network.Column{Name: name, Kind: network.Category, Categories: []string{name}})
		connection := network.Connection{Source: network.Source{Index: int32(i)}, Weight: network.Weight{Value: float32(i) - 2.5}}
		model.Network.Outputs = append(model.Network.Outputs, network.Unit{Connections: []network.Connection{connection}})
	}
	return model
}
