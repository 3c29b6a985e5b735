package export

import (
	"bytes"
	"errors"

	"github.com/coppice/coppice/network"
)

// File is one file of a folder. Its Path has forward slashes.
type File struct {
	Path    string
	Content []byte
}

// Arduino returns the files of an Arduino library: the header as src/NAME.h, its
// library.properties, and a sketch that runs the self-test and then predicts.
func (n *Integer) Arduino(name string) ([]File, error) {
	var header, properties, sketch bytes.Buffer
	library := map[string]any{"Name": name, "Classifies": n.model.Schema.Task == network.Classify, "Signal": n.model.Schema.IsSignal()}
	if err := CheckName(name); err != nil {
		return nil, err
	}
	err := errors.Join(writeC(&properties, name, "arduino/library.properties", library), writeC(&sketch, name, "arduino/sketch", library), n.WriteC(&header, name))
	if err != nil {
		return nil, err
	}
	return []File{
		{"src/" + name + ".h", header.Bytes()}, {"library.properties", properties.Bytes()}, {"examples/Predict/Predict.ino", sketch.Bytes()},
	}, nil
}
