package builtin

import (
	"bytes"
	"compress/gzip"
	_ "embed"
	"errors"
	"io"

	"github.com/coppice/coppice/fitness/dataset/internal/arrays"
	"github.com/coppice/coppice/network"
)

// digitsFile is the test set of "Optical Recognition of Handwritten Digits" by
// E. Alpaydin and C. Kaynak (UCI Machine Learning Repository, 1998), as
// scikit-learn ships it, with a byte for each value: 64 pixels, then the digit.
//
//go:embed digits.bin.gz
var digitsFile []byte

func digits() *arrays.Source {
	shape := network.Shape{Height: 8, Width: 8, Channels: 1}
	var rows [][]uint8
	var labels []string
	unpacked, err := gzip.NewReader(bytes.NewReader(digitsFile))
	for err == nil {
		row := make([]uint8, shape.Len()+1)
		_, err = io.ReadFull(unpacked, row)
		if err == nil {
			rows = append(rows, row[:shape.Len()])
			labels = append(labels, string('0'+rune(row[shape.Len()])))
		}
	}
	if !errors.Is(err, io.EOF) {
		panic("the embedded digits are damaged: " + err.Error())
	}
	set := arrays.InMemory("digits", rows, labels)
	set.Shape = shape
	return set
}
