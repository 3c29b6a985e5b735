package arrays

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"regexp"
	"strconv"
	"strings"
)

var errHeader = errors.New("the header is damaged; copy or save the file again")

var idxElements = map[byte]element{
	0x08: {kind: 'u', size: 1}, 0x09: {kind: 'i', size: 1}, 0x0b: {kind: 'i', size: 2},
	0x0c: {kind: 'i', size: 4}, 0x0d: {kind: 'f', size: 4}, 0x0e: {kind: 'f', size: 8},
}

// readIDXHeader reads two zeros, the type, the number of dimensions and each of them.
func readIDXHeader(r io.Reader) (header, error) {
	var magic [4]byte
	if _, err := io.ReadFull(r, magic[:]); err != nil {
		return header{}, err
	}
	h := header{element: idxElements[magic[2]], length: 4 + 4*int64(magic[3]), idx: true}
	h.order = binary.BigEndian
	if h.size == 0 {
		return h, errHeader
	}
	sizes := make([]uint32, magic[3])
	err := binary.Read(r, binary.BigEndian, sizes)
	for _, size := range sizes {
		h.dimensions = append(h.dimensions, int(min(size, math.MaxInt32)))
	}
	return h, err
}

var (
	numPyType  = regexp.MustCompile(`'descr': *'([<>|=])([a-zA-Z])(\d*)`)
	numPyOrder = regexp.MustCompile(`'fortran_order': *(True|False)`)
	numPyShape = regexp.MustCompile(`'shape': *\(([\d, L]*)\)`)
	// numPyPlain matches the kinds and sizes that element decodes.
	numPyPlain = regexp.MustCompile(`^(b1|[iu][1248]|f[248]|[SU][1-9]\d{0,2})$`)
)

// readNumPyHeader reads the magic, the version and a Python dictionary. The
// npyio package panics on a damaged one and takes a short file for a whole one.
func readNumPyHeader(r io.Reader) (header, error) {
	var start [12]byte
	if _, err := io.ReadFull(r, start[:]); err != nil {
		return header{}, err
	}
	length := 12 + int64(binary.LittleEndian.Uint32(start[8:]))
	if start[6] == 1 {
		length = 10 + int64(binary.LittleEndian.Uint16(start[8:]))
	}
	if length < int64(len(start)) || length > 1<<17 {
		return header{}, errHeader
	}
	dictionary := append(start[:], make([]byte, int(length)-len(start))...)
	if _, err := io.ReadFull(r, dictionary[len(start):]); err != nil {
		return header{}, err
	}
	text := string(dictionary)
	kind, order, shape := numPyType.FindStringSubmatch(text), numPyOrder.FindStringSubmatch(text), numPyShape.FindStringSubmatch(text)
	if order == nil || shape == nil {
		return header{}, errHeader
	}
	h := header{fortran: order[1] == "True", length: length}
	for size := range strings.FieldsFuncSeq(shape[1], func(r rune) bool { return r < '0' || r > '9' }) {
		// Too large a size comes back as the largest, which no limit admits.
		number, _ := strconv.ParseInt(size, 10, 32)
		h.dimensions = append(h.dimensions, int(number))
	}
	// An array of another type is an error only if it is needed.
	if kind != nil && numPyPlain.MatchString(kind[2]+kind[3]) {
		h.kind, h.order = kind[2][0], binary.LittleEndian
		h.size, _ = strconv.Atoi(kind[3])
		if h.kind == 'U' {
			h.size *= 4
		}
		if kind[1] == ">" {
			h.order = binary.BigEndian
		}
	}
	return h, nil
}

func (t *tensor) errType() error {
	return fmt.Errorf("%s: the array holds objects, records or another type that is not read; convert it with astype(float), or labels with astype(str)", t.path)
}
