package main

import (
	"io"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
)

var brief = options{rounds: 1, turn: 2 * time.Millisecond, rows: 128}

func TestRivalsGetAsManyConnections(t *testing.T) {
	var live []int
	var out strings.Builder
	err := race(&out, brief, func(r request) (float64, error) {
		if r.Method == "masked" {
			live = append(live, r.Connections[0]+r.Connections[1]+r.Connections[2])
		}
		return 12345, nil
	})
	if err != nil {
		t.Fatal(err)
	}
	if want := []int{2000, 5000, 26_000}; !slices.Equal(live, want) {
		t.Errorf("the masks had %v connections, want %v", live, want)
	}
	if rows := strings.Count(out.String(), "| 12345 |"); rows != 15 {
		t.Errorf("the table has %d rows, want 15:\n%s", rows, &out)
	}
}

func TestKernelsAreTimed(t *testing.T) {
	var out strings.Builder
	timeKernels(&out, brief)
	timeTransforms(&out, brief)
	if text := out.String(); !strings.Contains(text, "| 16384 |") || strings.Contains(text, "NaN") || strings.Contains(text, "Inf") {
		t.Errorf("the tables are not whole:\n%s", text)
	}
}

func TestMissingPythonNamesTheFlag(t *testing.T) {
	err := run(io.Discard, options{python: filepath.Join(t.TempDir(), "python")})
	if err == nil || !strings.Contains(err.Error(), "--python") {
		t.Errorf("the error is %v", err)
	}
}
