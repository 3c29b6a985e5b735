package cli

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math"
	"os"
	"reflect"
	"strings"
	"testing"
)

func TestEvalReproducesTheTestScoresOfStatus(t *testing.T) {
	t.Chdir(t.TempDir())
	table := "size,kind,price,secret\n"
	coppice := func(into any, line string) {
		var stdout, stderr bytes.Buffer
		if status := Main(strings.Fields(line), strings.NewReader(table), &stdout, &stderr); status != exitDone {
			t.Fatalf("%s: %s", line, &stderr)
		}
		if into != nil {
			if err := json.Unmarshal(stdout.Bytes(), into); err != nil {
				t.Fatal(err)
			}
		}
	}
	for row := range 100 {
		table += fmt.Sprintf("%v,%c,%v,%d\n", math.Sin(float64(row)), 'a'+row%3, 500+90*math.Sin(float64(row))+float64(row%7), row%2)
	}
	if err := os.WriteFile("homes.csv", []byte(table), 0o600); err != nil {
		t.Fatal(err)
	}
	for _, target := range []string{"price", "kind"} {
		coppice(nil, "search homes.csv --ignore secret --seed 3 --sizes 2,12 --generations 1 --run "+target+".coppice --target "+target)
		var status struct {
			Front []struct {
				ID   string
				Test map[string]any
			}
		}
		coppice(&status, "status --json "+target+".coppice")
		member := status.Front[0]
		coppice(nil, "export -o model.json --pick "+member.ID+" "+target+".coppice")
		member.Test["rows"] = 20.0
		agrees := func(evaluated map[string]any) bool {
			delete(evaluated, "classes")
			delete(evaluated, "confusion")
			return reflect.DeepEqual(evaluated, member.Test)
		}
		var picked struct{ Test map[string]any }
		coppice(&picked, "eval --json "+target+".coppice homes.csv --pick "+member.ID)
		if !agrees(picked.Test) {
			t.Errorf("%s: --pick gives %v, and status %v", target, picked.Test, member.Test)
		}
		for arguments, rows := range map[string]int{"homes.csv --split test": 20, "homes.csv": 100, "-": 100} {
			var got struct {
				Rows int
				Test map[string]any
			}
			coppice(&got, "eval --json model.json "+arguments)
			if got.Rows != rows || !agrees(got.Test) {
				t.Errorf("%s, %s: eval gives %v, and status %v", target, arguments, got, member.Test)
			}
		}
	}
}

func TestEvalKnowsImagesWithASeparateTestSet(t *testing.T) {
	t.Chdir(t.TempDir())
	for name, rows := range map[string]int{"train.csv": 60, "test.csv": 20} {
		var images strings.Builder
		for row := range rows {
			fmt.Fprintf(&images, "%d,%d,%d,255,%c\n", row%2*200, row*rows%251, row*37%256, 'a'+row%2)
		}
		writeFile(t, name, images.String())
	}
	succeed(t, "coppice train train.csv --test test.csv --shape 2x2 --method dense --hidden 0 --epochs 1 -o model.json")
	var output bytes.Buffer
	Main(strings.Fields("eval model.json train.csv"), nil, &output, &output)
	if !strings.HasPrefix(output.String(), "20 test rows: ") {
		t.Errorf("eval printed %s", &output)
	}
}
