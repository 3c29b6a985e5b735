package arrays

import (
	"archive/zip"
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"image"
	"image/png"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/coppice/coppice/fitness/dataset/internal/source"
)

func npy(descr string, fortran bool, data any, dimensions ...int) []byte {
	shape := strings.ReplaceAll(strings.Trim(fmt.Sprint(dimensions), "[]"), " ", ", ")
	header := fmt.Sprintf("{'descr': '%s', 'fortran_order': %s, 'shape': (%s,), }\n", descr, map[bool]string{true: "True", false: "False"}[fortran], shape)
	var order binary.ByteOrder = binary.LittleEndian
	if descr[0] == '>' {
		order = binary.BigEndian
	}
	file := binary.LittleEndian.AppendUint16([]byte("\x93NUMPY\x01\x00"), uint16(len(header)))
	file, _ = binary.Append(append(file, header...), order, data)
	return file
}

func idx(data []byte, dimensions ...int) []byte {
	file := []byte{0, 0, 8, byte(len(dimensions))}
	for _, size := range dimensions {
		file = binary.BigEndian.AppendUint32(file, uint32(size))
	}
	return append(file, data...)
}

type files map[string][]byte

func zipped(members files) []byte {
	var file bytes.Buffer
	archive := zip.NewWriter(&file)
	for name, content := range members {
		w, _ := archive.Create(name)
		_, _ = w.Write(content)
	}
	archive.Close()
	return file.Bytes()
}

func encoded(picture image.Image) []byte {
	var file bytes.Buffer
	_ = png.Encode(&file, picture)
	return file.Bytes()
}

func grey(height, width int, pixels ...uint8) []byte {
	return encoded(&image.Gray{Pix: pixels, Stride: width, Rect: image.Rect(0, 0, width, height)})
}

// open saves the files, and opens the one named or, for "", their folder.
func (f files) open(t *testing.T, name string, options Options) (*Source, error) {
	folder := t.TempDir()
	for name, content := range f {
		path := filepath.Join(folder, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, content, 0o600)); err != nil {
			t.Fatal(err)
		}
	}
	if name == "" {
		return OpenFolder(folder, options)
	}
	file, err := source.Open(filepath.Join(folder, name))
	if err != nil {
		return nil, err
	}
	file.Close()
	if file.Format == source.Delimited {
		return nil, fmt.Errorf("%s is text", name)
	}
	return OpenFile(filepath.Join(folder, name), file.Format, options)
}

func (f files) rows(t *testing.T, name string, options Options) (s *Source, rows []Row, err error) {
	s, err = f.open(t, name, options)
	for part := s; err == nil && part != nil; part = part.Test {
		err = part.Each(func(row Row) error {
			if len(row.Values) != part.Width {
				t.Fatalf("a row of %d values in a source of %d", len(row.Values), part.Width)
			}
			row.Values = slices.Clone(row.Values)
			rows = append(rows, row)
			return nil
		})
	}
	return s, rows, err
}
