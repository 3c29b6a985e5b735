package arrays

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/coppice/coppice/fitness/dataset/internal/source"
	"github.com/coppice/coppice/network"
)

// join makes a source of inputs and their labels, which may be nil.
func join(inputs, labels *tensor) (*Source, error) {
	if err := inputs.check(); err != nil {
		return nil, err
	}
	if inputs.isText() {
		return nil, inputs.errType()
	}
	if labels != nil {
		if err := labels.check(); err != nil {
			return nil, err
		}
		if labels.rows() != inputs.rows() {
			return nil, fmt.Errorf("%s has %d labels, but %s has %d rows; use a matching pair", labels.path, labels.rows(), inputs.path, inputs.rows())
		}
	}
	shape, _ := inputs.geometry()
	each := func(visit func(Row) error) (err error) {
		var names []string
		if labels != nil {
			names, err = labels.labels()
			if err != nil {
				return err
			}
		}
		var row Row
		return inputs.eachRow(func(values []float64) error {
			if labels != nil {
				row.Label = names[row.Line]
			}
			row.Line, row.Values = row.Line+1, values
			return visit(row)
		})
	}
	return &Source{Path: inputs.path, Width: inputs.width(), Shape: shape, Labelled: labels != nil, Each: each}, nil
}

func (t *tensor) check() error {
	switch {
	case t.size == 0:
		return t.errType()
	case len(t.dimensions) == 0 || len(t.dimensions) > 4:
		return fmt.Errorf("%s: the array has %d dimensions; save rows in 2, or images in 3 or 4", t.path, len(t.dimensions))
	case t.rows() == 0 || t.width() == 0:
		return fmt.Errorf("%s: the array has no rows or no columns; save it again", t.path)
	}
	if err := source.CheckSize(t.rows(), t.width()); err != nil {
		return source.Wrap(t.path, err)
	}
	return nil
}

// geometry returns the shape of an image, and the place in the file's row of
// each of its values in the order of network.Shape.
func (t *tensor) geometry() (shape network.Shape, places []int) {
	sizes := slices.Concat(t.dimensions[1:], []int{1, 1, 1})[:3]
	strides := []int{sizes[1] * sizes[2], sizes[2], 1}
	if t.fortran {
		strides = []int{1, sizes[0], sizes[0] * sizes[1]}
	}
	// PyTorch puts the channels first.
	const mostChannels = 4
	if len(t.dimensions) == 4 && sizes[0] <= mostChannels && sizes[2] > mostChannels {
		sizes, strides = append(sizes[1:], sizes[0]), append(strides[1:], strides[0])
	}
	shape = network.Shape{Height: sizes[0], Width: sizes[1], Channels: sizes[2]}
	for value := range shape.Len() {
		row, column, channel := shape.Position(value)
		places = append(places, row*strides[0]+column*strides[1]+channel*strides[2])
	}
	if len(t.dimensions) < 3 {
		shape = network.Shape{}
	}
	return shape, places
}

func (t *tensor) eachRow(visit func(values []float64) error) error {
	_, places := t.geometry()
	values := make([]float64, len(places))
	if !t.fortran {
		return t.eachBlock(t.rows(), len(places), func(block []byte) error {
			for i, place := range places {
				if t.kind == 'u' && t.size == 1 {
					values[i] = float64(block[place])
				} else {
					values[i] = t.number(block[place*t.size:])
				}
			}
			return visit(values)
		})
	}
	// The file holds column after column, so no row is whole until the end.
	var columns [][]float64
	err := t.eachBlock(len(places), t.rows(), func(block []byte) error {
		column := make([]float64, t.rows())
		for row := range column {
			column[row] = t.number(block[row*t.size:])
		}
		columns = append(columns, column)
		return nil
	})
	for row := 0; row < t.rows() && err == nil; row++ {
		for i, place := range places {
			values[i] = columns[place][row]
		}
		err = visit(values)
	}
	return err
}

// labels reads a label for each row: a value, or the place of the 1 among zeros.
func (t *tensor) labels() (labels []string, err error) {
	if t.width() == 1 {
		err = t.eachBlock(t.rows(), 1, func(block []byte) error {
			labels = append(labels, t.text(block))
			return nil
		})
		return labels, err
	}
	errSeveral := fmt.Errorf("%s: a row has %d labels that are not one-hot; save one target for each row", t.path, t.width())
	if t.isText() {
		return nil, errSeveral
	}
	// QMNIST has the class, and then seven numbers on its writer and its source.
	const qmnistWidth = 8
	mayBeQMNIST, oneHot := t.idx && t.width() == qmnistWidth, true
	var firsts []string
	err = t.eachRow(func(values []float64) error {
		if mayBeQMNIST {
			firsts = append(firsts, strconv.FormatFloat(values[0], 'f', -1, 32))
		}
		hot := slices.Index(values, 1)
		if hot >= 0 {
			values[hot] = 0
		}
		oneHot = oneHot && hot >= 0 && !slices.ContainsFunc(values, func(value float64) bool { return value != 0 })
		if !oneHot && !mayBeQMNIST {
			return errSeveral
		}
		labels = append(labels, strconv.Itoa(hot))
		return nil
	})
	if !oneHot {
		return firsts, err
	}
	return labels, err
}
