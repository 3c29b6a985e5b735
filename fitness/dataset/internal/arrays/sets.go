package arrays

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// setFile matches the name of a file of a published set, such as
// emnist-digits-train-images-idx3-ubyte. Its parts are the set, the rows and the content.
var setFile = regexp.MustCompile(`^(.*?)[-_.]?(train|test|t10k)[-_.](images|imgs|labels)[-_.]`)

// trainingSets picks the training images of each set among a folder's files.
func trainingSets(paths []string) (names []string) {
	for _, path := range paths {
		if parts := setFile.FindStringSubmatch(filepath.Base(path)); parts != nil && parts[2] == "train" && parts[3] != "labels" {
			names = append(names, filepath.Base(path))
		}
	}
	return names
}

func errSeveralSets(folder string, names []string) error {
	return fmt.Errorf("%s: the folder holds several sets; name the training images of one, and its test pair is taken with them: %q", folder, names)
}

// setOf lists the files of a set whose training images were named, if its folder
// holds others too and so could not be named itself.
func setOf(path string, options Options) []string {
	folder, name := filepath.Dir(path), filepath.Base(path)
	own := setFile.FindStringSubmatch(name)
	if !options.Training || options.FirstRelease || options.Target != "" || trainingSets([]string{name}) == nil {
		return nil
	}
	entries, _ := os.ReadDir(folder)
	files := tensorFiles(folder, entries)
	if isArchive(path) {
		files = archives(folder, entries)
	}
	if len(trainingSets(files)) < 2 {
		return nil
	}
	return slices.DeleteFunc(files, func(file string) bool {
		parts := setFile.FindStringSubmatch(filepath.Base(file))
		return parts == nil || !strings.EqualFold(parts[1], own[1])
	})
}
