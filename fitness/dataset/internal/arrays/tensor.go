package arrays

import (
	"bufio"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"strconv"
	"strings"

	"github.com/x448/float16"

	"github.com/coppice/coppice/fitness/dataset/internal/source"
)

// tensor is an array in an IDX or a NumPy file.
type tensor struct {
	// name is its name in an archive or a folder, and path what errors call it.
	name, path string
	open       func() (*source.File, error)
	header
}

// header is what both formats say before their data.
type header struct {
	dimensions []int
	element
	// fortran is set when the first index varies fastest.
	fortran bool
	idx     bool
	length  int64
}

// element is a type of value. Its kinds are NumPy's: b, u, i, f, S and U.
type element struct {
	kind  byte
	size  int
	order binary.ByteOrder
}

func (h header) rows() int { return h.dimensions[0] }

// width is the number of values in a row. It stops growing past the limit.
func (h header) width() int {
	width := int64(1)
	for _, size := range h.dimensions[1:] {
		width = min(width*int64(size), source.MaxColumns+1)
	}
	return int(width)
}

// readHeader reads the header and, where the file's size is known, holds it to that.
func (t *tensor) readHeader() error {
	file, err := t.open()
	if err != nil {
		return err
	}
	defer file.Close()
	switch file.Format {
	case source.IDX:
		t.header, err = readIDXHeader(file)
	case source.NumPy:
		t.header, err = readNumPyHeader(file)
	default:
		err = errors.New("this is neither an IDX nor a NumPy file; copy or download it again")
	}
	if err == nil && len(t.dimensions) > 0 {
		claimed := float64(t.size)
		for _, size := range t.dimensions {
			claimed *= float64(size)
		}
		if held := file.Size - t.length; file.Size >= 0 && claimed > float64(held) {
			err = fmt.Errorf("the file is truncated: its header claims %.0f bytes of data, but it holds %d; copy or download it again", claimed, held)
		}
	}
	if err != nil {
		return source.Wrap(t.path, err)
	}
	return nil
}

// eachBlock visits the data in blocks of so many values, and checks that nothing follows.
func (t *tensor) eachBlock(blocks, values int, visit func(block []byte) error) error {
	file, err := t.open()
	if err != nil {
		return err
	}
	defer file.Close()
	data := bufio.NewReader(file)
	if _, err := data.Discard(int(t.length)); err != nil {
		return source.Wrap(t.path, err)
	}
	block := make([]byte, values*t.size)
	for range blocks {
		if _, err := io.ReadFull(data, block); err != nil {
			return source.Wrap(t.path, err)
		}
		if err := visit(block); err != nil {
			return err
		}
	}
	// Reaching the end also makes gzip and zip verify their checksums.
	if _, err := data.ReadByte(); err == nil {
		return fmt.Errorf("%s: the file holds more data than its header announces; save it again", t.path)
	} else if err != io.EOF {
		return source.Wrap(t.path, err)
	}
	return nil
}

func (e element) isText() bool { return e.kind == 'S' || e.kind == 'U' }

// number decodes the value at the start of data.
func (e element) number(data []byte) float64 {
	var bits uint64
	switch e.size {
	case 1:
		bits = uint64(data[0])
	case 2:
		bits = uint64(e.order.Uint16(data))
	case 4:
		bits = uint64(e.order.Uint32(data))
	default:
		bits = e.order.Uint64(data)
	}
	switch {
	case e.kind == 'i':
		unused := 64 - 8*e.size
		return float64(int64(bits<<unused) >> unused)
	case e.kind != 'f':
		return float64(bits)
	case e.size == 2:
		return float64(float16.Frombits(uint16(bits)).Float32())
	case e.size == 4:
		return float64(math.Float32frombits(uint32(bits)))
	}
	return math.Float64frombits(bits)
}

// text decodes one value as a label.
func (e element) text(data []byte) string {
	var text string
	switch e.kind {
	case 'S':
		text = strings.ToValidUTF8(string(data), "\ufffd")
	case 'U':
		runes := make([]rune, len(data)/4)
		for i := range runes {
			runes[i] = rune(e.order.Uint32(data[4*i:]))
		}
		text = string(runes)
	default:
		return strconv.FormatFloat(e.number(data), 'f', -1, 64)
	}
	return strings.TrimSpace(strings.TrimRight(text, "\x00"))
}
