package builtin

import (
	"bytes"
	"compress/gzip"
	_ "embed"
	"io"

	"github.com/coppice/coppice/network"
)

// digitsFile is the test set of "Optical Recognition of Handwritten Digits" by
// E. Alpaydin and C. Kaynak (UCI Machine Learning Repository, 1998), as
// scikit-learn ships it, with a byte for each value: 64 pixels, then the digit.
//
//go:embed digits.bin.gz
var digitsFile []byte

func digits() Set {
	set := Set{Shape: network.Shape{Height: 8, Width: 8, Channels: 1}}
	unpacked, err := gzip.NewReader(bytes.NewReader(digitsFile))
	for err == nil {
		row := make([]uint8, set.Shape.Len()+1)
		if _, err = io.ReadFull(unpacked, row); err == nil {
			set.Pixels = append(set.Pixels, row[:set.Shape.Len()])
			set.Labels = append(set.Labels, string('0'+rune(row[set.Shape.Len()])))
		}
	}
	if err != io.EOF {
		panic("the embedded digits are damaged: " + err.Error())
	}
	return set
}
