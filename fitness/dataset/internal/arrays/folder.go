package arrays

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/coppice/coppice/fitness/dataset/internal/source"
)

// picture is an image file, with the class that its folder gives it.
type picture struct{ path, class string }

var (
	imageExtensions  = []string{".png", ".jpg", ".jpeg", ".jpe", ".jfif"}
	unreadExtensions = []string{".gif", ".bmp", ".tif", ".tiff", ".webp", ".heic", ".avif", ".pgm", ".ppm"}
)

// isHidden also covers what file managers and archivers leave behind.
func isHidden(name string) bool {
	return strings.HasPrefix(name, ".") || slices.Contains([]string{"__MACOSX", "Thumbs.db", "desktop.ini"}, name)
}

// openImageFolder opens a folder with a sub-folder for each class, or with
// train and test folders that each have them.
func openImageFolder(path string, entries []os.DirEntry, options Options) (*Source, error) {
	named := func(wanted []string) string {
		for _, entry := range entries {
			if slices.Contains(wanted, strings.ToLower(entry.Name())) {
				return filepath.Join(path, entry.Name())
			}
		}
		return ""
	}
	train, test, validation := named(trainWords), named(testWords), named(validationWords)
	// A class may be called train, too. Its folder holds images, not folders.
	if train == "" || !hasFolders(train) {
		return openClasses(path, options)
	}
	s, err := openClasses(train, options)
	if err != nil {
		return nil, err
	}
	if test != "" && !hasFolders(test) {
		s.notef("%q is not used: it has no folder for each class", test)
		test = ""
	}
	if validation != "" && test == "" {
		s.notef("%q is the test set", validation)
		test = validation
	} else if validation != "" {
		s.notef("%q is not used: validation rows are drawn from the training rows", validation)
	}
	if test != "" {
		options.Shape = s.Shape
		s.Test, err = openClasses(test, options)
	}
	return s, err
}

func hasFolders(path string) bool {
	entries, _ := os.ReadDir(path)
	return slices.ContainsFunc(entries, func(entry os.DirEntry) bool {
		return !isHidden(entry.Name()) && isFolder(filepath.Join(path, entry.Name()), entry)
	})
}

func isFolder(path string, entry os.DirEntry) bool {
	if entry.Type()&fs.ModeSymlink == 0 {
		return entry.IsDir()
	}
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

func openClasses(path string, options Options) (*Source, error) {
	var found finder
	if err := found.search(path, "", nil); err != nil {
		return nil, err
	}
	if len(found.pictures) == 0 {
		return nil, fmt.Errorf("%s: the folder has no IDX files, NumPy files or folders of PNG or JPEG images; for a table, name its file", path)
	}
	s, err := openImages(path, found.pictures, options)
	if err == nil && found.others > 0 {
		s.notef("files that are not images, skipped: %d", found.others)
	}
	return s, err
}

type finder struct {
	pictures []picture
	others   int
}

// search follows links, except back to one of the folders above.
func (f *finder) search(folder, class string, above []fs.FileInfo) error {
	info, err := os.Stat(folder)
	if err != nil {
		return source.Wrap(folder, err)
	}
	if slices.ContainsFunc(above, func(other fs.FileInfo) bool { return os.SameFile(info, other) }) {
		return nil
	}
	entries, err := os.ReadDir(folder)
	if err != nil {
		return source.Wrap(folder, err)
	}
	for _, entry := range entries {
		path, extension := filepath.Join(folder, entry.Name()), strings.ToLower(filepath.Ext(entry.Name()))
		switch {
		case isHidden(entry.Name()):
		case isFolder(path, entry):
			if above == nil {
				class = strings.ToValidUTF8(entry.Name(), "\ufffd")
			}
			if err := f.search(path, class, append(above, info)); err != nil {
				return err
			}
		case slices.Contains(imageExtensions, extension) && above == nil:
			f.pictures = append(f.pictures, picture{path: path})
		case slices.Contains(imageExtensions, extension):
			f.pictures = append(f.pictures, picture{path, class})
		case slices.Contains(unreadExtensions, extension):
			return fmt.Errorf("%q: this format of image is not read; convert it to PNG or JPEG, or remove it", path)
		default:
			f.others++
		}
	}
	return nil
}
