package main

import (
	"bytes"
	_ "embed"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"

	"github.com/coppice/coppice/fitness/dataset"
)

//go:embed peer.py
var peerScript string

// peerResult is how the MLP did on one split.
type peerResult struct {
	Version string
	Weights int
	// Score is after fitting on the training rows, and Pooled after fitting on
	// the validation rows too, for which the MLP has no other use.
	Score, Pooled float64
}

// fitPeer gives the MLP the very inputs and targets that a search sees.
func fitPeer(python string, data *dataset.Data) (result peerResult, err error) {
	request, err := json.Marshal(map[string]any{
		"task": data.Schema.Task, "seed": data.Split.Seed,
		"train": untile(data.Train), "validation": untile(data.Validation), "test": untile(data.Test),
	})
	if err != nil {
		return result, err
	}
	cmd := exec.Command(python, "-c", peerScript)
	cmd.Stdin, cmd.Stderr = bytes.NewReader(request), os.Stderr
	answer, err := cmd.Output()
	if err != nil {
		return result, fmt.Errorf("%s: %w; give --python one that has scikit-learn", python, err)
	}
	err = json.Unmarshal(answer, &result)
	return result, err
}

type plainPart struct {
	Inputs  [][]float32 `json:"inputs"`
	Targets []float32   `json:"targets"`
}

func untile(part dataset.Part) (plain plainPart) {
	for _, tile := range part.Tiles {
		for row := range tile.Rows {
			var inputs []float32
			for i := range tile.Floats {
				inputs = append(inputs, tile.Floats[i][row])
			}
			for i := range tile.Bytes {
				inputs = append(inputs, float32(tile.Bytes[i][row])*tile.Scale)
			}
			plain.Inputs, plain.Targets = append(plain.Inputs, inputs), append(plain.Targets, tile.Targets[row])
		}
	}
	return plain
}
