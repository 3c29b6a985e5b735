package dataset

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"encoding/binary"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/coppice/coppice/fitness/dataset/builtin"
	"github.com/coppice/coppice/network"
)

// Load reads a file, a folder or a built-in set, and splits it.
func Load(source string, reading Reading, seed uint64) (*Data, error) {
	set, err := Read(source, reading)
	if err != nil {
		return nil, err
	}
	return set.Split(seed)
}

// IsBuiltIn reports whether source names a data set instead of a path.
func IsBuiltIn(source string) bool { return source == "" || builtin.Sets[source] != nil }

// Name is the short name of a source: wine for tables/wine.csv.gz.
func Name(source string) string {
	name := strings.TrimSuffix(filepath.Base(cmp.Or(source, "digits")), ".gz")
	return strings.TrimSuffix(name, filepath.Ext(name))
}

// Read reads a file, a folder or a built-in set.
func Read(source string, _ Reading) (*Set, error) {
	s := &Set{name: Name(source), schema: network.Schema{Task: network.Classify, Target: "label"}}
	if IsBuiltIn(source) {
		made := builtin.Sets[s.name]()
		s.schema.Shape, s.main.bytes, s.main.floats = made.Shape, made.Pixels, made.Values
		for _, name := range made.Columns {
			s.schema.Columns = append(s.schema.Columns, network.Column{Name: name, Kind: network.Number})
		}
		s.schema.Classes = slices.Compact(slices.Sorted(slices.Values(made.Labels)))
		for _, label := range made.Labels {
			s.main.targets = append(s.main.targets, float32(slices.Index(s.schema.Classes, label)))
		}
		s.exhaustive = s.name == "xor" || s.name == "parity"
	} else {
		s.schema.Classes = strings.Split("0123456789", "")
		for prefix, into := range map[string]*rows{"train": &s.main, "t10k": &s.test} {
			images, err := readIDX(filepath.Join(source, prefix+"-images-idx3-ubyte"))
			if err != nil {
				return nil, err
			}
			labels, err := readIDX(filepath.Join(source, prefix+"-labels-idx1-ubyte"))
			if err != nil {
				return nil, err
			}
			s.schema.Shape = network.Shape{Height: int(binary.BigEndian.Uint32(images[8:])), Width: int(binary.BigEndian.Uint32(images[12:])), Channels: 1}
			into.bytes = slices.Collect(slices.Chunk(images[16:], s.schema.Shape.Len()))
			for _, label := range labels[8:] {
				into.targets = append(into.targets, float32(label))
			}
		}
	}
	s.identify()
	return s, nil
}

func readIDX(path string) ([]byte, error) {
	packed, err := os.ReadFile(path + ".gz")
	if err != nil {
		return os.ReadFile(path)
	}
	unpacked, err := gzip.NewReader(bytes.NewReader(packed))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return io.ReadAll(unpacked)
}
