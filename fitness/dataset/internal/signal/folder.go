package signal

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/coppice/coppice/fitness/dataset/internal/cell"
	"github.com/coppice/coppice/fitness/dataset/internal/source"
)

// File is a recording in a folder, with what its place and its name say of it.
type File struct{ Path, Label, Group string }

var (
	tableName = regexp.MustCompile(`(?i)\.(csv|tsv)(\.gz)?$`)
	soundName = regexp.MustCompile(`(?i)\.wav(\.gz)?$`)
	// otherName matches the files that make a folder one of images or of arrays.
	otherName = regexp.MustCompile(`(?i)\.(png|jpe?g|np[yz])$|ubyte`)
	field     = regexp.MustCompile(`\\\{(label|group)\\\}`)
)

// List finds a folder's recordings: its WAV files, or else its tables. It finds none in a folder of
// images or arrays. Tables at the top count only if asked is set, since any folder may hold a few.
func List(folder, pattern string, asked bool) (files []File, err error) {
	var sounds, tables []File
	err = walk(folder, "", 0, func(file File) error {
		switch name := filepath.Base(file.Path); {
		case soundName.MatchString(name):
			sounds = append(sounds, file)
		case tableName.MatchString(name) && (asked || file.Label != ""):
			tables = append(tables, file)
		case otherName.MatchString(name) && sounds == nil && !asked:
			return fs.SkipAll
		}
		return nil
	})
	switch {
	case errors.Is(err, fs.SkipAll):
		return nil, nil
	case err != nil:
		return nil, source.Wrap(folder, err)
	case sounds != nil:
		return sounds, readNames(sounds, pattern)
	}
	return tables, readNames(tables, pattern)
}

// walk labels each file by the sub-folder at the top. It follows links, so a depth ends any loop of them.
func walk(folder, label string, depth int, visit func(File) error) error {
	const deepest = 4
	entries, err := os.ReadDir(folder)
	for i := 0; i < len(entries) && err == nil; i++ {
		name := entries[i].Name()
		path := filepath.Join(folder, name)
		switch info, statErr := os.Stat(path); {
		case strings.HasPrefix(name, ".") || name == "__MACOSX":
		case statErr != nil || !info.IsDir():
			err = visit(File{Path: path, Label: label})
		case depth < deepest:
			err = walk(path, cmp.Or(label, strings.ToValidUTF8(name, "\ufffd")), depth+1, visit)
		}
	}
	return err
}

// readNames takes labels and groups from the files' names. The pattern may leave out their extension.
func readNames(files []File, pattern string) error {
	if pattern == "" {
		return nil
	}
	quoted := strings.ReplaceAll(regexp.QuoteMeta(pattern), `\*`, ".*")
	matcher, err := regexp.Compile("^" + field.ReplaceAllString(quoted, "(?P<$1>.+?)") + `(?i:\.(?:wav|csv|tsv)(?:\.gz)?)?$`)
	if err != nil || matcher.NumSubexp() == 0 {
		return fmt.Errorf("--names %s has neither {label} nor {group}; write it like '{label}_{group}_*'", cell.Quote(pattern))
	}
	for i, file := range files {
		parts := matcher.FindStringSubmatch(strings.ToValidUTF8(filepath.Base(file.Path), "\ufffd"))
		if parts == nil {
			return fmt.Errorf("%q does not fit --names %s; rename or remove it, or correct the pattern", file.Path, cell.Quote(pattern))
		}
		if at := matcher.SubexpIndex("label"); at > 0 {
			files[i].Label = parts[at]
		}
		if at := matcher.SubexpIndex("group"); at > 0 {
			files[i].Group = parts[at]
		}
	}
	return nil
}
