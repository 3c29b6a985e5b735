package cli

import (
	"errors"
	"io"
	"os"
	"strings"
)

// rereadable is a source that can be read more than once, even if it came through a pipe.
type rereadable struct {
	// path is a temporary copy, if it differs from name.
	path, name string
}

func makeRereadable(source string, stdin io.Reader) (rereadable, error) {
	name, stream := "standard input", stdin
	if source != "-" {
		info, err := os.Stat(source)
		if err != nil || info.Mode()&os.ModeNamedPipe == 0 {
			return rereadable{source, source}, nil //nolint:nilerr // It may be a built-in name, and otherwise the reader explains.
		}
		pipe, err := os.Open(source)
		if err != nil {
			return rereadable{}, badInput(err)
		}
		defer pipe.Close()
		name, stream = source, pipe
	}
	file, err := os.CreateTemp("", "coppice-*")
	if err != nil {
		return rereadable{}, err
	}
	_, err = io.Copy(file, stream)
	return rereadable{file.Name(), name}, errors.Join(err, file.Close())
}

func (r rereadable) close() {
	if r.path != r.name {
		os.Remove(r.path)
	}
}

// explain gives a reader's error the name that the user knows the source by.
func (r rereadable) explain(err error) error {
	return badInput(errors.New(strings.ReplaceAll(err.Error(), r.path, r.name)))
}
