package arrays

import (
	"archive/zip"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/coppice/coppice/fitness/dataset/internal/source"
)

var tensorFile = regexp.MustCompile(`(?i)(\.npy|\.idx\d?|idx\d-[a-z]+)(\.gz)?$`)

// tensorFiles lists a folder's IDX and NumPy files. A file that is there both
// packed and unpacked counts once.
func tensorFiles(folder string, entries []os.DirEntry) (paths []string) {
	seen := map[string]bool{}
	for _, entry := range entries {
		name := strings.Join(words(strings.TrimSuffix(entry.Name(), ".gz")), " ")
		if tensorFile.MatchString(entry.Name()) && !entry.IsDir() && !isHidden(entry.Name()) && !seen[name] {
			seen[name] = true
			paths = append(paths, filepath.Join(folder, entry.Name()))
		}
	}
	return paths
}

func fileTensor(path string) (*tensor, error) {
	t := &tensor{name: filepath.Base(path), path: path, open: func() (*source.File, error) { return source.Open(path) }}
	return t, t.readHeader()
}

func openFiles(folder string, paths []string, options Options) (*Source, error) {
	tensors := make([]*tensor, len(paths))
	for i, path := range paths {
		var err error
		if tensors[i], err = fileTensor(path); err != nil {
			return nil, err
		}
	}
	return openBundle(folder, tensors, options)
}

// siblings turn the name of a file of inputs into that of its labels.
var siblings = []struct {
	inputs *regexp.Regexp
	labels string
}{
	{regexp.MustCompile(`images(.)idx\d`), "labels${1}idx1"},
	{regexp.MustCompile(`images|features|inputs|data`), "labels"},
	{regexp.MustCompile(`images|features|inputs|data`), "targets"},
	{regexp.MustCompile(`(^|[^a-zA-Z])[xX]([^a-zA-Z])`), "${1}y${2}"},
	{regexp.MustCompile(`(^|[^a-zA-Z])[xX]([^a-zA-Z])`), "${1}Y${2}"},
}

// openWithSibling opens one array, with the labels in the file that the target
// names or, if there is no target, in the file named to match.
func openWithSibling(path string, options Options) (*Source, error) {
	inputs, err := fileTensor(path)
	if err != nil {
		return nil, err
	}
	folder, name := filepath.Split(path)
	paths := []string{options.Target, filepath.Join(folder, options.Target)}
	for _, sibling := range siblings {
		if options.Target == "" && sibling.inputs.MatchString(name) {
			paths = append(paths, filepath.Join(folder, sibling.inputs.ReplaceAllString(name, sibling.labels)))
		}
	}
	found := slices.IndexFunc(paths, func(path string) bool {
		info, err := os.Stat(path)
		return err == nil && info.Mode().IsRegular()
	})
	if found < 0 || options.Unlabelled {
		return join(inputs, nil)
	}
	labels, err := fileTensor(paths[found])
	if err != nil {
		return nil, err
	}
	joined, err := join(inputs, labels)
	if err == nil {
		joined.Targeted = options.Target != ""
		joined.notef("the labels are read from %q", labels.name)
	}
	return joined, err
}

func openArchive(path string, options Options) (*Source, error) {
	archive, err := zip.OpenReader(path)
	if err != nil {
		return nil, fmt.Errorf("%s: the archive is truncated or damaged (%w); copy or save it again", path, err)
	}
	defer archive.Close()
	const mostArrays = 100
	var tensors []*tensor
	for i, member := range archive.File {
		if member.Name == "[Content_Types].xml" || member.Name == "mimetype" {
			return nil, fmt.Errorf("%s: this is an Excel workbook or another office document; save the table as CSV", path)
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
	return openBundle(path, tensors, options)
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
