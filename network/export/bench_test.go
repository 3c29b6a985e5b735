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

// BenchmarkOneRow times the float C against ONNX Runtime and the Go predictor, all on one network.
// COPPICE_MODEL names a JSON model; without it, a random one of about 3,000 connections stands in.
func BenchmarkOneRow(b *testing.B) {
	need(b, "gcc", "--version")
	python, dir := needPython(b), b.TempDir()
	random := rand.New(rand.NewPCG(1, 1))
	model := layered(random, 15, 130, 65, 10)
	if path := os.Getenv("COPPICE_MODEL"); path != "" {
		model = must(network.LoadModel(path))
	}
	save(b, dir, "model.c", rendered(b, func(w io.Writer) error { return C(w, model, DefaultName) })+raceDriver)
	save(b, dir, "model.onnx", rendered(b, func(w io.Writer) error { return ONNX(w, model) }))
	gcc(b, dir, "-O2", "-shared", "-fPIC", "model.c", "-o", "model.so", "-lm")
	seconds := parseLines(b, execute(b, "testdata", python, "race_onnx.py", filepath.Join(dir, "model.so"), filepath.Join(dir, "model.onnx")), 1)[0]
	c, runtime, emptyCall := seconds[0], seconds[1], seconds[2]

	predictor, rows := must(network.NewPredictor(model)), make([][]float32, 64)
	for r := range rows {
		for range model.Schema.RawWidth() {
			rows[r] = append(rows[r], float32(random.IntN(256)))
		}
	}
	for i := 0; b.Loop(); i++ {
		must(predictor.Predict(rows[i%len(rows)]))
	}
	b.ReportMetric(1e6*c, "C-µs")
	b.ReportMetric(1e6*runtime, "ORT-µs")
	b.ReportMetric(runtime/c, "ORT/C")
	b.ReportMetric((runtime-emptyCall)/c, "ORT-less-call/C")
	b.ReportMetric(b.Elapsed().Seconds()/float64(b.N)/c, "Go/C")
}
