package export

import (
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"testing"

	"github.com/coppice/coppice/network"
)

// The rows differ, so that no branch on the data can be learned.
const raceDriver = `
#include <stdlib.h>
#define ROWS 64
static float rows[ROWS][COPPICE_INPUTS];
float scores[ROWS][COPPICE_OUTPUTS];

void predict(int calls) {
    static int drawn;
    for (; drawn < ROWS; drawn++)
        for (int i = 0; i < COPPICE_INPUTS; i++) rows[drawn][i] = (float)(rand() % 256);
    for (int i = 0; i < calls; i++) coppice_predict(rows[i % ROWS], scores[i % ROWS]);
}
`

// BenchmarkCAgainstONNXRuntime times the float C on one row against ONNX
// Runtime on dense 784-300-100-10. COPPICE_MODEL names the JSON model to time;
// without it, a random network of about 3,000 connections stands in.
func BenchmarkCAgainstONNXRuntime(b *testing.B) {
	need(b, "gcc", "--version")
	python, dir := needPython(b), b.TempDir()
	model := layered(rand.New(rand.NewPCG(1, 1)), 15, 130, 65, 10)
	if path := os.Getenv("COPPICE_MODEL"); path != "" {
		model = must(network.LoadModel(path))
	}
	save(b, dir, "model.c", rendered(b, func(w io.Writer) error { return C(w, model, DefaultName) })+raceDriver)
	gcc(b, dir, "-O2", "-shared", "-fPIC", "model.c", "-o", "model.so", "-lm")
	var seconds []float64
	for b.Loop() {
		seconds = parseLines(b, execute(b, "testdata", python, "race_onnx.py", filepath.Join(dir, "model.so")), 1)[0]
	}
	c, runtime, emptyCall := seconds[0], seconds[1], seconds[2]
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(1e6*c, "C-µs")
	b.ReportMetric(1e6*runtime, "ORT-µs")
	b.ReportMetric(runtime/c, "ratio")
	b.ReportMetric((runtime-emptyCall)/c, "ratio-less-call")
}
