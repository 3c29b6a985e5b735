package arrays

import (
	"archive/zip"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/coppice/coppice/fitness/dataset/internal/source"
)

func openArchive(path string, options Options) (*Source, error) {
	tensors, err := members(path)
	if err != nil {
		return nil, err
	}
	if isSciPy(tensors) && !options.FirstRelease {
		return nil, fmt.Errorf("%s: this is a SciPy sparse matrix, which is not read; save it with its labels by sklearn.datasets.dump_svmlight_file, or save its toarray() with numpy.savez", path)
	}
	// One array alone is like an .npy file, whose labels may be beside it.
	if len(tensors) == 1 && !options.FirstRelease {
		return openWithSibling(path, options)
	}
	return openBundle(path, tensors, options)
}

func isSciPy(tensors []*tensor) bool {
	has := func(name string) bool {
		return slices.ContainsFunc(tensors, func(t *tensor) bool { return strings.HasSuffix(t.name, name) })
	}
	return has("indptr") || has("data") && has("shape") && (has("format") || has("row") && has("col"))
}

// members lists the arrays of an .npz file.
func members(path string) ([]*tensor, error) {
	archive, err := zip.OpenReader(path)
	if err != nil {
		return nil, fmt.Errorf("%s: the archive is truncated or damaged (%w); copy or save it again", path, err)
	}
	defer archive.Close()
	const mostArrays = 100
	var tensors []*tensor
	for i, member := range archive.File {
		if member.Name == "[Content_Types].xml" || member.Name == "mimetype" {
			return nil, fmt.Errorf("%s: this is an office document, but no .xlsx workbook; save the table as .xlsx or CSV", path)
		}
		name, isArray := strings.CutSuffix(member.Name, ".npy")
		if !isArray {
			continue
		}
		if len(tensors) == mostArrays {
			return nil, fmt.Errorf("%s: more than the limit of %d arrays; save all rows in one array X and the labels in y", path, mostArrays)
		}
		t := &tensor{name: name, path: fmt.Sprintf("%s[%q]", path, name), open: func() (*source.File, error) { return openMember(path, i) }}
		if err := t.readHeader(); err != nil {
			return nil, err
		}
		tensors = append(tensors, t)
	}
	if len(tensors) == 0 {
		return nil, fmt.Errorf("%s: this is a zip archive with no NumPy arrays; unpack it first", path)
	}
	return tensors, nil
}

func openMember(path string, index int) (*source.File, error) {
	archive, err := zip.OpenReader(path)
	if err != nil {
		return nil, source.Wrap(path, err)
	}
	var content io.Reader
	if index >= len(archive.File) {
		err = io.ErrUnexpectedEOF
	} else {
		content, err = archive.File[index].Open()
	}
	if err != nil {
		archive.Close()
		return nil, source.Wrap(path, err)
	}
	size := min(archive.File[index].UncompressedSize64, source.MaxBytes)
	return &source.File{Reader: content, Closer: archive, Format: source.NumPy, Size: int64(size)}, nil
}
