package arrays

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/coppice/coppice/fitness/dataset/internal/source"
)

var tensorFile = regexp.MustCompile(`(?i)(\.npy|\.idx\d?|idx\d-[a-z]+)(\.gz)?$`)

// tensorFiles lists a folder's files of one array each. A file that is there both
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
	if paths == nil {
		return archives(folder, entries)
	}
	return paths
}

// archives lists a folder's .npz files, if they hold labels apart as KMNIST's do.
func archives(folder string, entries []os.DirEntry) (paths []string) {
	labelled := false
	for _, entry := range entries {
		if isArchive(entry.Name()) && !entry.IsDir() && !isHidden(entry.Name()) {
			paths, labelled = append(paths, filepath.Join(folder, entry.Name())), labelled || mentions(entry.Name(), labelWords)
		}
	}
	if !labelled || len(paths) < 2 {
		return nil
	}
	return paths
}

func isArchive(path string) bool { return strings.EqualFold(filepath.Ext(path), ".npz") }

// fileTensor reads the header of a file's one array.
func fileTensor(path string) (*tensor, error) {
	file, err := source.Open(path)
	if err != nil {
		return nil, err
	}
	file.Close()
	if file.Format == source.Zip {
		tensors, err := members(path)
		if err != nil {
			return nil, err
		}
		if len(tensors) > 1 {
			return nil, fmt.Errorf("%s: the archive has several arrays (%s), where one is needed; name the archive itself as the data", path, list(tensors))
		}
		tensors[0].name = filepath.Base(path)
		return tensors[0], nil
	}
	t := &tensor{name: filepath.Base(path), path: path, open: func() (*source.File, error) { return source.Open(path) }}
	return t, t.readHeader()
}

func openFiles(folder string, paths []string, options Options) (*Source, error) {
	tensors := make([]*tensor, len(paths))
	for i, path := range paths {
		var err error
		tensors[i], err = fileTensor(path)
		if err != nil {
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
	{regexp.MustCompile(`images(.)idx\d.ubyte`), "labels${1}idx2${1}int"},
	{regexp.MustCompile(`images|imgs|features|inputs|data`), "labels"},
	{regexp.MustCompile(`images|features|inputs|data`), "targets"},
	{regexp.MustCompile(`(^|[^a-zA-Z])[xX]([^a-zA-Z])`), "${1}y${2}"},
	{regexp.MustCompile(`(^|[^a-zA-Z])[xX]([^a-zA-Z])`), "${1}Y${2}"},
}

// openWithSibling opens one array, with the labels in the file that the target
// names or, if there is no target, in the file named to match.
func openWithSibling(path string, options Options) (*Source, error) {
	if set := setOf(path, options); set != nil {
		return openFiles(filepath.Dir(path), set, options)
	}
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
