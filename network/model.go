package network

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/coppice/coppice/network/internal/program"
)

const (
	// modelVersion is the version of the model file that this package writes, and the latest that it reads.
	modelVersion  = 2
	modelFormat   = "coppice-model"
	maxModelBytes = 256 << 20
)

// Model is a network with everything needed to read a raw row.
type Model struct {
	Schema  Schema   `json:"schema"`
	Split   Split    `json:"split"`
	Network *Network `json:"network"`
	// Ranges has an entry for each cell that is read and each unit, or none at all.
	Ranges []Range `json:"ranges,omitempty"`
	// Chosen is the network as the validation rows chose it, if it has trained on them since.
	Chosen *Network `json:"chosen,omitempty"`
}

// Judgeable returns the model's last network that has not learned the validation rows. It is no promise.
func (m *Model) Judgeable() *Network { return cmp.Or(m.Chosen, m.Network) }

// Range is the least and the greatest value that a unit or a cell took on the
// training rows, after its activation and before any Gain.
type Range = program.Range

type modelHeader struct {
	Format  string `json:"format"`
	Version int    `json:"version"`
}

type modelFile struct {
	modelHeader
	*Model
}

// LoadModel reads and validates a JSON model file.
func LoadModel(path string) (*Model, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	model, err := ReadModel(file)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return model, nil
}

// ReadModel reads and validates a JSON model.
func ReadModel(r io.Reader) (*Model, error) {
	text, err := io.ReadAll(io.LimitReader(r, maxModelBytes+1))
	if err != nil {
		return nil, err
	}
	if len(text) > maxModelBytes {
		return nil, fmt.Errorf("over %d MB, which no model is; check the file's name", maxModelBytes>>20)
	}
	text = bytes.TrimPrefix(text, []byte("\uFEFF"))
	if err := checkHeader(text); err != nil {
		return nil, err
	}
	file := modelFile{Model: &Model{}}
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(&file); err != nil {
		return nil, damaged(locate(err, text))
	}
	if file.Version == 1 {
		// Version 1 has no key that version 2 lacks, but its data was read by other rules.
		file.Split.Reading.FirstRelease = true
	}
	if err := file.Validate(); err != nil {
		return nil, damaged(err)
	}
	return file.Model, nil
}

// checkHeader runs first so that a newer file is refused for its version, and
// not for a key that this version does not know.
func checkHeader(text []byte) error {
	var header modelHeader
	err := json.Unmarshal(text, &header)
	switch {
	case err != nil && bytes.Contains(text, []byte(modelFormat)):
		return damaged(locate(err, text))
	case header.Format != modelFormat:
		return errors.New("not a Coppice model in UTF-8 JSON; write one with: coppice export RUN -o model.json")
	case header.Version < 1 || header.Version > modelVersion:
		return fmt.Errorf("model format %d, but this program reads formats 1 to %d; use the version of Coppice that wrote it", header.Version, modelVersion)
	}
	return nil
}

func damaged(err error) error {
	return fmt.Errorf("%w; correct the model or export it again", err)
}

// locate puts a line number on a JSON error that has an offset.
func locate(err error, text []byte) error {
	line := func(offset int64) int { return 1 + bytes.Count(text[:min(int(offset), len(text))], []byte("\n")) }
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return fmt.Errorf("line %d: %w", line(syntax.Offset), err)
	}
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return fmt.Errorf("line %d: %s cannot hold this %s", line(mismatch.Offset), mismatch.Field, mismatch.Value)
	}
	return err
}

// Write writes a valid model as JSON, a connection to a line. Reading it back
// gives the same numbers, bit for bit.
func (m *Model) Write(w io.Writer) error {
	if err := m.Validate(); err != nil {
		return err
	}
	text, err := json.MarshalIndent(modelFile{modelHeader{modelFormat, modelVersion}, m}, "", "  ")
	if err != nil {
		return err
	}
	_, err = w.Write(joinInnermost(text))
	return err
}

// joinInnermost puts on one line each indented object or array that holds no
// other. A JSON string has no line break and ends in a quote, so a bracket at
// either end of a line is never part of one.
func joinInnermost(indented []byte) []byte {
	var lines [][]byte
	opened := -1
	for line := range bytes.SplitSeq(indented, []byte("\n")) {
		bare := bytes.TrimSpace(line)
		switch first, last := bare[0], bare[len(bare)-1]; {
		case last == '{' || last == '[':
			opened = len(lines)
		case (first == '}' || first == ']') && opened >= 0:
			members := lines[opened+1:]
			for i := range members {
				members[i] = bytes.TrimSpace(members[i])
			}
			line = bytes.Join([][]byte{lines[opened], bytes.Join(members, []byte(" ")), bare}, nil)
			lines, opened = lines[:opened], -1
		}
		lines = append(lines, line)
	}
	return append(bytes.Join(lines, []byte("\n")), '\n')
}
