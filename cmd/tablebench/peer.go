package main

import (
	"bytes"
	_ "embed"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"

	"github.com/coppice/coppice/fitness/dataset"
	"github.com/coppice/coppice/network"
)

//go:embed peer.py
var peerScript string

// peerResult is how the rival did on one split.
type peerResult struct {
	Version string
	// Size is the MLP's weights, or the bytes of LightGBM's default model.
	Size int
	// Score is the MLP's after fitting on the training rows, or that of LightGBM cut to the search's bytes.
	// Pooled is the default model's after fitting on the validation rows too, for which it has no other use.
	Score, Pooled float64
}

// fitPeer gives the MLP the plain inputs that a search sees, and LightGBM the raw values.
func fitPeer(data *dataset.Data, o options) (result peerResult, err error) {
	schema := &data.Schema
	categories := []int{}
	for i, column := range schema.Columns {
		if column.Kind == network.Category {
			categories = append(categories, i)
		}
	}
	request := map[string]any{"rival": o.rival, "task": schema.Task, "seed": data.Split.Seed, "bytes": o.bytes, "categories": categories, "tuning": o.tuning}
	for name, part := range map[string]dataset.Part{"train": data.Train, "validation": data.Validation, "test": data.Test} {
		if o.rival == mlp {
			request[name] = plainInputs(part, schema.PlainInputs())
		} else {
			request[name] = rawValues(part, schema)
		}
	}
	text, err := json.Marshal(request)
	if err != nil {
		return result, err
	}
	cmd := exec.Command(o.python, "-c", peerScript)
	cmd.Stdin, cmd.Stderr = bytes.NewReader(text), os.Stderr
	answer, err := cmd.Output()
	if err != nil {
		return result, fmt.Errorf("%s: %w; give --python one that has scikit-learn, and LightGBM if that is the rival", o.python, err)
	}
	err = json.Unmarshal(answer, &result)
	return result, err
}

// peerPart holds a missing cell as nil, since JSON has no NaN.
type peerPart struct {
	Inputs  [][]*float32 `json:"inputs"`
	Targets []float32    `json:"targets"`
}

func (p *peerPart) add(row []float32, target float32) {
	cells := make([]*float32, len(row))
	for i, value := range row {
		if value == value {
			cells[i] = &row[i]
		}
	}
	p.Inputs, p.Targets = append(p.Inputs, cells), append(p.Targets, target)
}

func plainInputs(part dataset.Part, count int) (plain peerPart) {
	for _, tile := range part.Tiles {
		for row := range tile.Rows {
			inputs := make([]float32, count)
			for i := range inputs {
				if tile.Bytes != nil {
					inputs[i] = float32(tile.Bytes[i][row]) * tile.Scale
				} else {
					inputs[i] = tile.Floats[i][row]
				}
			}
			plain.add(inputs, tile.Targets[row])
		}
	}
	return plain
}

func rawValues(part dataset.Part, schema *network.Schema) (raw peerPart) {
	for row, target := range part.Decode(schema) {
		raw.add(row, target)
	}
	return raw
}
