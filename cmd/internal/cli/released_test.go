package cli

import (
	"archive/zip"
	"bytes"
	"encoding/json"
	"fmt"
	"io/fs"
	"math"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// releasedSearches gives the data of each search among the files of version 1.
var releasedSearches = map[string]string{
	"table": "table.csv", "founded": "table.csv", "bytes": "log.csv", "groups": "bars.csv", "switchnet": "bars.csv",
}

// enterReleased makes a fresh copy of the released files the working folder.
func enterReleased(t *testing.T) fs.FS {
	archive, err := zip.OpenReader("../../../evolve/run/testdata/version1.zip")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { archive.Close() })
	t.Chdir(t.TempDir())
	if err := os.CopyFS(".", archive); err != nil {
		t.Fatal(err)
	}
	return archive
}

func stdoutOf(t *testing.T, format string, args ...any) []byte {
	t.Helper()
	var stdout, stderr bytes.Buffer
	line := fmt.Sprintf(format, args...)
	if status := Main(strings.Fields(line), nil, &stdout, &stderr); status != exitDone {
		t.Fatalf("coppice %s: status %d: %s", line, status, &stderr)
	}
	return stdout.Bytes()
}

// parseOutput reads JSON, or else CSV as a list of rows.
func parseOutput(text []byte) (parsed any) {
	if json.Unmarshal(text, &parsed) == nil {
		return parsed
	}
	var rows []any
	for line := range strings.Lines(string(text)) {
		var row []any
		for cell := range strings.SplitSeq(strings.TrimSpace(line), ",") {
			if number, err := strconv.ParseFloat(cell, 64); err == nil {
				row = append(row, number)
			} else {
				row = append(row, cell)
			}
		}
		rows = append(rows, row)
	}
	return rows
}

// firstDifference finds what the release said and today's program does not.
// New keys are welcome, and numbers may differ as they do between kernels.
func firstDifference(place string, was, now any, ignored []string) string {
	switch was := was.(type) {
	case map[string]any:
		now, _ := now.(map[string]any)
		for key := range was {
			if difference := firstDifference(place+"."+key, was[key], now[key], ignored); difference != "" && !slices.Contains(ignored, key) {
				return difference
			}
		}
		return ""
	case []any:
		now, _ := now.([]any)
		if len(now) != len(was) {
			return fmt.Sprintf("%s had %d items, now %d", place, len(was), len(now))
		}
		for i := range was {
			if difference := firstDifference(fmt.Sprintf("%s[%d]", place, i), was[i], now[i], ignored); difference != "" {
				return difference
			}
		}
		return ""
	case float64:
		if now, ok := now.(float64); ok && math.Abs(now-was) <= 1e-4*max(1, math.Abs(was)) {
			return ""
		}
	}
	if was != now {
		return fmt.Sprintf("%s was %v, now %v", place, was, now)
	}
	return ""
}

func saysTheSame(t *testing.T, record string, output []byte, ignored ...string) {
	t.Helper()
	said, err := os.ReadFile("said/" + record)
	if err != nil {
		t.Fatal(err)
	}
	if difference := firstDifference(record, parseOutput(said), parseOutput(output), ignored); difference != "" {
		t.Error(difference)
	}
}

func TestReleasedFilesSayTheSameAndStayUnchanged(t *testing.T) {
	archive := enterReleased(t)
	for _, name := range []string{"study", "halfstudy", "table", "founded", "bytes", "groups", "switchnet"} {
		saysTheSame(t, name+".status.json", stdoutOf(t, "status %s.coppice --json", name), "notes")
		stdoutOf(t, "status %s.coppice", name)
		stdoutOf(t, "report %[1]s.coppice -o %[1]s.html", name)
	}
	for name, data := range releasedSearches {
		stdoutOf(t, "export %[1]s.coppice -o %[1]s.again.json", name)
		stdoutOf(t, "export %[1]s.json -o %[1]s.copy.json", name)
		for _, model := range []string{name + ".coppice", name + ".json", name + ".again.json", name + ".copy.json"} {
			t.Run(model, func(t *testing.T) {
				predict := "predict %s %s --probabilities"
				if name == "bytes" {
					predict = "predict %s %s"
				}
				saysTheSame(t, name+".predict.csv", stdoutOf(t, predict, model, data))
				saysTheSame(t, name+".eval.json", stdoutOf(t, "eval %s %s --split test --json", model, data))
				// inspect packs the network afresh, as today's export would.
				saysTheSame(t, name+".inspect.json", stdoutOf(t, "inspect %s --json", model), "bytes")
			})
		}
	}
	files, _ := fs.Glob(archive, "*.*")
	for _, name := range files {
		was, _ := fs.ReadFile(archive, name)
		if now, _ := os.ReadFile(name); len(was) == 0 || !bytes.Equal(was, now) {
			t.Errorf("reading changed %s", name)
		}
	}
}

func TestReleasedFilesExport(t *testing.T) {
	enterReleased(t)
	for name := range releasedSearches {
		for _, format := range []string{"c", "c --integer", "onnx", "dot", "scad"} {
			ofRun := stdoutOf(t, "export %s.coppice -o - --format %s", name, format)
			if ofModel := stdoutOf(t, "export %s.json -o - --format %s", name, format); len(ofRun) == 0 || !bytes.Equal(ofRun, ofModel) {
				t.Errorf("%s: the run and its model export differently as %s", name, format)
			}
		}
	}
}

func TestReleasedSearchesResumeOnTheirOwnSplitAndEncoding(t *testing.T) {
	enterReleased(t)
	type member struct {
		ID   string
		Test struct{ Loss float64 }
	}
	for name, data := range releasedSearches {
		var before, after struct {
			Generation, Failures int
			Front                []member
			History              []any
		}
		_ = json.Unmarshal(stdoutOf(t, "status %s.coppice --json", name), &before)
		stdoutOf(t, "resume %s.coppice --data %s --workers 1 --generations %d", name, data, before.Generation+2)
		_ = json.Unmarshal(stdoutOf(t, "status %s.coppice --json", name), &after)
		if after.Generation != before.Generation+2 || after.Failures != before.Failures {
			t.Fatalf("%s: resumed to generation %d with %d failures", name, after.Generation, after.Failures)
		}
		if difference := firstDifference(name, before.History, after.History[:len(before.History)], nil); difference != "" {
			t.Error(difference)
		}
		// A new champion was scored on the rows that resume read, and eval reads them as the release did.
		for _, champion := range after.Front {
			var scored struct{ Loss float64 }
			stdoutOf(t, "export %s.coppice --pick %s -o %[1]s-%[2]s.json", name, champion.ID)
			_ = json.Unmarshal(stdoutOf(t, "eval %s-%s.json %s --split test --json", name, champion.ID, data), &scored)
			if difference := firstDifference(name+": the test loss of "+champion.ID, champion.Test.Loss, scored.Loss, nil); difference != "" {
				t.Error(difference)
			}
		}
	}
}

func TestReleasedCommandsContinueTheirRuns(t *testing.T) {
	enterReleased(t)
	stdoutOf(t, "search log.csv --target level --size-by bytes --sizes 120,250 --members 2 --generations 4 --run bytes.coppice")
	stdoutOf(t, "search --from table.json table.csv --run next.coppice --sizes 10 --members 2 --generations 1")
	again := "compare table.csv --target state --sizes 20 --seeds 2 --work 0.15 --methods evolved,threshold,magnitude --reinit --run study.coppice --json"
	saysTheSame(t, "study.status.json", stdoutOf(t, "%s", again), "notes", "seconds", "cpu_seconds", "version", "kernel")
}

func TestReleasedStudyResumes(t *testing.T) {
	enterReleased(t)
	var before, after struct {
		Complete bool
		Results  []any
	}
	_ = json.Unmarshal(stdoutOf(t, "status halfstudy.coppice --json"), &before)
	_ = json.Unmarshal(stdoutOf(t, "resume halfstudy.coppice --data table.csv --workers 1 --json"), &after)
	if before.Complete || !after.Complete || len(after.Results) != 6 {
		t.Fatalf("complete: %v and then %v, with %d results", before.Complete, after.Complete, len(after.Results))
	}
	if difference := firstDifference("results", before.Results, after.Results[:len(before.Results)], nil); difference != "" {
		t.Error(difference)
	}
}
