package input

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"

	"github.com/coppice/coppice/fitness/dataset/internal/builtin"
	"github.com/coppice/coppice/fitness/dataset/internal/published"
	"github.com/coppice/coppice/fitness/dataset/internal/source"
)

const defaultSet = "digits"

// BuiltInPrefix before the name of a data set means that set, whatever files there are.
const BuiltInPrefix = "builtin:"

// IsBuiltIn reports whether path is the name of a data set instead. A file or
// a folder of that name comes first.
func IsBuiltIn(path string) bool {
	name, prefixed := strings.CutPrefix(path, BuiltInPrefix)
	if builtin.Sets[name] == nil && published.Sets[name] == nil {
		return path == ""
	}
	_, err := os.Stat(path)
	return prefixed || err != nil
}

// Name is the short name of the data: wine for tables/wine.csv.gz.
func Name(path string) string {
	if IsBuiltIn(path) {
		return cmp.Or(strings.TrimPrefix(path, BuiltInPrefix), defaultSet)
	}
	if absolute, err := filepath.Abs(path); err == nil && path != source.Stdin {
		path = absolute
	}
	name := filepath.Base(path)
	if info, err := os.Stat(path); err != nil || !info.IsDir() {
		if strings.EqualFold(filepath.Ext(name), ".gz") {
			name = name[:len(name)-len(".gz")]
		}
		name = strings.TrimSuffix(name, filepath.Ext(name))
	}
	return cmp.Or(strings.Trim(strings.ToValidUTF8(name, "_"), `./\-`), "data")
}
