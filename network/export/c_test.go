package export

import (
	"bytes"
	"encoding/binary"
	"encoding/hex"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/coppice/coppice/network"
	"github.com/coppice/coppice/network/pack"
)

var strictC = []string{"-std=c99", "-Wall", "-Wextra", "-Werror", "-pedantic"}

func gcc(t testing.TB, dir string, arguments ...string) {
	t.Helper()
	execute(t, dir, slices.Concat([]string{"gcc"}, strictC, arguments)...)
}

// cProgram puts many headers in one C file, which also shows that their names
// do not clash. Each model reads its rows from one file and prints a line.
type cProgram struct {
	headers, calls strings.Builder
	rows           bytes.Buffer
	models         int
}

func (p *cProgram) add(t testing.TB, write func(io.Writer, string) error, inputType, outputType string, rows []any) {
	name := fmt.Sprint("M", p.models)
	p.models++
	p.headers.WriteString(rendered(t, func(w io.Writer) error { return write(w, name) }))
	fmt.Fprintf(&p.headers, `
void run_%[1]s(FILE *rows) {
    %[2]s in[%[1]s_INPUTS];
    %[3]s out[%[1]s_OUTPUTS];
    for (int row = 0; row < %[4]d && fread(in, sizeof in, 1, rows); row++) {
        %[1]s_predict(in, out);
        for (int i = 0; i < %[1]s_OUTPUTS; i++) printf("%%.12g ", (double)out[i]);
    }
    puts("");
}
`, name, inputType, outputType, len(rows))
	fmt.Fprintf(&p.calls, "run_%s(rows);\n", name)
	for _, row := range rows {
		p.rows.Write(must(binary.Append(nil, binary.NativeEndian, row)))
	}
}

func (p *cProgram) run(t *testing.T, flags ...string) (scores [][]float64) {
	dir := t.TempDir()
	save(t, dir, "rows", p.rows.String())
	save(t, dir, "main.c", fmt.Sprintf("#include <stdio.h>\n%s\nint main(void) {\nFILE *rows = fopen(\"rows\", \"rb\");\n%s}\n", &p.headers, &p.calls))
	gcc(t, dir, append(flags, "main.c", "-o", "main", "-lm")...)
	return parseLines(t, execute(t, dir, "./main"), p.models)
}

func parseLines(t testing.TB, text string, count int) (lines [][]float64) {
	for line := range strings.Lines(text) {
		var numbers []float64
		for _, word := range strings.Fields(line) {
			numbers = append(numbers, must(strconv.ParseFloat(word, 64)))
		}
		lines = append(lines, numbers)
	}
	if len(lines) != count {
		t.Fatalf("got %d lines, want %d", len(lines), count)
	}
	return lines
}

// builds gives the flags to compile with, and how many samples. The optimiser
// finds more to warn of, but is slow. The traps need no run-time library.
var builds = []struct {
	samples int
	flags   []string
}{
	{40, []string{"-fsanitize=undefined", "-fsanitize-undefined-trap-on-error"}},
	{16, []string{"-O2"}},
}

func TestCAgreesWithPredict(t *testing.T) {
	need(t, "gcc", "--version")
	for _, build := range builds {
		var p cProgram
		all := samples(build.samples)
		for _, s := range all {
			var rows []any
			for _, row := range s.rows {
				rows = append(rows, row)
			}
			p.add(t, func(w io.Writer, name string) error { return C(w, s.Model, name) }, "float", "float", rows)
		}
		for i, scores := range p.run(t, build.flags...) {
			all[i].check(t, i, scores, 1e-4)
		}
	}
}

func TestIntegerScoresAreNearTheFloats(t *testing.T) {
	widths := map[[2]int]bool{}
	for i, s := range samples(200) {
		n := must(NewInteger(s.Model))
		widths[[2]int{n.program.Format.ValueBits, n.program.Format.WeightBits}] = true
		var scores []float64
		for _, row := range s.rows {
			scores = append(scores, n.Scores(row)...)
		}
		s.check(t, i, scores, 0.01)
	}
	if len(widths) < 3 {
		t.Errorf("the samples reached only the widths %v", widths)
	}
}

func TestIntegerCScalesAsItsMacrosSay(t *testing.T) {
	need(t, "gcc", "--version")
	model, dir := must(network.LoadModel("../testdata/fruit.json")), t.TempDir()
	save(t, dir, "main.c", rendered(t, func(w io.Writer) error { return must(NewInteger(model)).WriteC(w, DefaultName) })+`
#include <stdio.h>
int main(void) {
    int32_t row[COPPICE_INPUTS] = {(int32_t)(123.4 * COPPICE_INPUT_SCALE_0), 1, COPPICE_MISSING}, scores[COPPICE_OUTPUTS];
    coppice_predict(row, scores);
    for (int i = 0; i < COPPICE_OUTPUTS; i++) printf("%f ", (double)scores[i] / COPPICE_OUTPUT_SCALE);
}`)
	gcc(t, dir, "main.c", "-o", "main")
	rows := [][]float32{{123.4, 1, float32(math.NaN())}}
	s := sample{model, rows, must(must(network.NewPredictor(model)).PredictBatch(rows))}
	s.check(t, 0, parseLines(t, execute(t, dir, "./main"), 1)[0], 0.02)
}

func TestIntegerRefusesWhatCannotFit(t *testing.T) {
	model := hostileModel()
	model.Network.Outputs[0].Bias = 1e9
	if _, err := NewInteger(model); err == nil || !strings.Contains(err.Error(), "too large") {
		t.Errorf("got %v", err)
	}
}

func TestTheCompiledTableIsTheSizeInBytes(t *testing.T) {
	need(t, "gcc", "--version")
	need(t, "nm", "--version")
	for i, s := range samples(16)[12:] {
		dir := t.TempDir()
		save(t, dir, "model.c", rendered(t, func(w io.Writer) error { return C(w, s.Model, DefaultName) })+
			"void run(const float *in, float *out) { coppice_predict(in, out); }\n")
		gcc(t, dir, "-c", "model.c")
		data := 0
		for line := range strings.Lines(execute(t, dir, "nm", "-P", "-t", "d", "model.o")) {
			if fields := strings.Fields(line); len(fields) == 4 && !strings.EqualFold(fields[1], "t") {
				data += must(strconv.Atoi(fields[3]))
			}
		}
		s.Network.Trim()
		if want := pack.Measure(s.Network, &s.Schema).Bytes; data != want {
			t.Errorf("sample %d: the object holds %d bytes of data, and the size is %d", i, data, want)
		}
	}
}

// An optimiser adds constants of its own, which count most beside the smallest tables.
func TestAllReadOnlyDataIsNearTheSizeInBytes(t *testing.T) {
	need(t, "gcc", "--version")
	need(t, "size", "--version")
	model, dir := must(network.LoadModel("../testdata/fruit.json")), t.TempDir()
	save(t, dir, "model.c", rendered(t, func(w io.Writer) error { return C(w, model, DefaultName) })+
		"void run(const float *in, float *out) { coppice_predict(in, out); }\n")
	gcc(t, dir, "-O2", "-c", "model.c")
	data := 0
	for line := range strings.Lines(execute(t, dir, "size", "-A", "model.o")) {
		if strings.HasPrefix(line, ".rodata") {
			data += must(strconv.Atoi(strings.Fields(line)[1]))
		}
	}
	if want := pack.Measure(model.Network, &model.Schema).Bytes; data < want || data > want+4 {
		t.Errorf("the object holds %d bytes of constants, and the size is %d", data, want)
	}
}

func TestTheHeaderSaysWhatANumberCounts(t *testing.T) {
	model := must(network.LoadModel("../testdata/fruit.json"))
	for unit, want := range map[string]string{"%": `"grams" (12% is 0.12)`, "h:mm": `"grams" (13:30 is 13.5)`, "*/": `"grams", in "*\/"`} {
		model.Schema.Columns[0].Unit = unit
		if header := rendered(t, func(w io.Writer) error { return C(w, model, DefaultName) }); !strings.Contains(header, want) {
			t.Errorf("no %s in %.600s", want, header)
		}
	}
}

func TestNamesStayTextInC(t *testing.T) {
	need(t, "gcc", "--version")
	model, dir := hostileModel(), t.TempDir()
	save(t, dir, "main.c", rendered(t, func(w io.Writer) error { return C(w, model, "a") })+
		rendered(t, func(w io.Writer) error { return must(NewInteger(model)).WriteC(w, "b") })+`
#include <stdio.h>
int main(void) {
    for (int i = 0; i < A_OUTPUTS; i++, puts(""))
        for (const char *c = b_class_name(i); *c; c++) printf("%02x", (unsigned char)*c);
}`)
	gcc(t, dir, "main.c", "-o", "main")
	lines := strings.Split(strings.ReplaceAll(execute(t, dir, "./main"), "\r", ""), "\n")
	for i, name := range hostileNames {
		if got := string(must(hex.DecodeString(lines[i]))); got != strings.TrimSuffix(name, "\x00") {
			t.Errorf("got %q, want %q", got, name)
		}
	}
}

func TestBadNamesAndModelsAreRefused(t *testing.T) {
	for _, name := range []string{"", "9lives", "my-model", "_x", "a b", "a\n"} {
		if C(io.Discard, hostileModel(), name) == nil {
			t.Errorf("the prefix %q was accepted", name)
		}
	}
	broken := hostileModel()
	broken.Network.Outputs[0].Connections[0].Index = 99
	for _, write := range []func(io.Writer, *network.Model) error{ONNX, DOT, SCAD} {
		if write(io.Discard, broken) == nil {
			t.Error("a model with a bad index was exported")
		}
	}
}
