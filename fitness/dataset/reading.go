package dataset

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"strconv"

	"github.com/coppice/coppice/fitness/dataset/internal/cell"
	"github.com/coppice/coppice/fitness/dataset/internal/source"
	"github.com/coppice/coppice/network"
)

// Reading says how to read a source. The zero value works everything out.
type Reading = network.Reading

// checkReading finds what is wrong whatever the data, and returns the shape.
func checkReading(reading Reading) (network.Shape, error) {
	if task := reading.Task; task != "" && task != network.Classify && task != network.Regress {
		return network.Shape{}, fmt.Errorf("--task %q is not known; use classify or regress", task)
	}
	switch {
	case reading.Channels != "" && reading.Channels != "first" && reading.Channels != "last":
		return network.Shape{}, fmt.Errorf("--channels %q is not known; use first or last", reading.Channels)
	case reading.Channels != "" && !reading.Signal && reading.Window == 0:
		return network.Shape{}, errors.New("--channels is for an array of signals; add --signal")
	case reading.Window < 0 || reading.Window > source.MaxColumns || reading.Hop < 0 || reading.Hop > reading.Window:
		return network.Shape{}, fmt.Errorf("--window is %d and --hop is %d; use a window of 1 to %d rows, and a hop that is no longer", reading.Window, reading.Hop, source.MaxColumns)
	case reading.Shape != "" && (reading.Signal || reading.Window > 0):
		return network.Shape{}, errors.New("--shape is for images, and a signal has its own; leave it out")
	}
	if _, err := cell.NewStyle(reading, "", network.Layout{}); err != nil || reading.Shape == "" {
		return network.Shape{}, err
	}
	return parseShape(reading.Shape)
}

var shapePattern = regexp.MustCompile(`^([1-9]\d{0,5}) ?[xX×,] ?([1-9]\d{0,5})(?: ?[xX×,] ?([1-9]\d{0,5}))?$`)

func parseShape(text string) (network.Shape, error) {
	parts := shapePattern.FindStringSubmatch(text)
	if parts == nil {
		return network.Shape{}, fmt.Errorf("--shape %q is not understood; use HEIGHTxWIDTH or HEIGHTxWIDTHxCHANNELS, such as 28x28", text)
	}
	var sizes [3]int
	values := int64(1)
	for i := range sizes {
		sizes[i], _ = strconv.Atoi(cmp.Or(parts[i+1], "1"))
		values *= int64(sizes[i])
	}
	if values > source.MaxColumns {
		return network.Shape{}, fmt.Errorf("--shape %s is more than the limit of %d values; use a smaller one", text, source.MaxColumns)
	}
	return network.Shape{Height: sizes[0], Width: sizes[1], Channels: sizes[2]}, nil
}
