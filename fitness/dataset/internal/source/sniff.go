package source

import (
	"bytes"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Format is a kind of file that can be read.
type Format int

// The formats. Zip may be a NumPy archive or a workbook; only its list of members can tell.
const (
	Delimited Format = iota
	LIBSVM
	IDX
	NumPy
	Zip
	Image
	Parquet
	ARFF
	// Series is a .ts file, or an ARFF file with a relational attribute.
	Series
	WAV
)

const sniffLength = 4096

var readable = []struct {
	magic  string
	format Format
}{
	{"\x93NUMPY", NumPy},
	{"PK\x03\x04", Zip},
	{"PAR1\x15", Parquet},
	{"\x89PNG", Image},
	{"\xff\xd8\xff", Image},
}

const (
	saveAsCSV = "save the table as CSV"
	unpack    = "unpack it first"
)

var foreign = []struct {
	at               int
	magic, what, fix string
}{
	{0, "version https://git-lfs", "a Git LFS pointer, not the data", "fetch the data with git lfs pull"},
	{0, "\xd0\xcf\x11\xe0", "an old Excel workbook, or one with a password", "save it as .xlsx with no password, or as CSV"},
	{0, "PARE\x15", "an encrypted Parquet file", "save it without encryption"},
	{0, "ARROW1", "an Arrow or Feather file", saveAsCSV},
	{0, "\x89HDF", "an HDF5 file", "save the arrays with numpy.savez"},
	{0, "MATLAB ", "a MATLAB file", saveAsCSV},
	{0, "SQLite format", "an SQLite database", saveAsCSV},
	{0, "%PDF-", "a PDF document", saveAsCSV},
	{0, "\x80\x02", "a Python pickle", saveAsCSV},
	{0, "\x80\x03", "a Python pickle", saveAsCSV},
	{0, "\x80\x04", "a Python pickle", saveAsCSV},
	{0, "\x80\x05", "a Python pickle", saveAsCSV},
	{4, "1AY&SY", "packed with bzip2", unpack},
	{0, "\xfd7zXZ", "packed with xz", unpack},
	{0, "\x28\xb5\x2f\xfd", "packed with Zstandard", unpack},
	{0, "\x1f\x8b", "packed with gzip twice", unpack},
	{0, "7z\xbc\xaf", "a 7-Zip archive", unpack},
	{0, "Rar!\x1a", "a RAR archive", unpack},
	{257, "ustar\x00", "a tar archive", unpack},
	{257, "ustar  \x00", "a tar archive", unpack},
}

var foreignText = []struct {
	start *regexp.Regexp
	what  string
}{
	{regexp.MustCompile(`^\s*(\{\s*"|\[\s*[\[{])`), "JSON"},
	{regexp.MustCompile(`(?i)^\s*<(!doctype|html|\?xml|table)`), "HTML or XML"},
}

var (
	// arffStart also matches comments that fill the whole head.
	arffStart   = regexp.MustCompile(`(?i)^(\s*%[^\r\n]*[\r\n])*\s*@relation\s|^(\s*%[^\r\n]*[\r\n])+\s*(%.*|@[a-z]*)?$`)
	seriesStart = regexp.MustCompile(`(?i)^(\s*[#%][^\r\n]*[\r\n])*\s*(@(problemname|timestamps|univariate|classlabel)\s|@relation\s[^@]*@attribute\s+\S+\s+relational\s)`)
	libsvmLine  = regexp.MustCompile(`^\s*([+-]?[\d.]+([eE][+-]?\d+)?(,\d+)*)?(\s+qid:\d+)?((^|\s+)\d+:[^\s:,;]*)*\s*$`)
	libsvmPair  = regexp.MustCompile(`(^|\s)\d+:`)
)

func sniff(head []byte) (Format, error) {
	if len(head) == 0 {
		return 0, errors.New("the file is empty, with no rows; save or export it again")
	}
	for _, kind := range readable {
		if bytes.HasPrefix(head, []byte(kind.magic)) {
			return kind.format, nil
		}
	}
	for _, kind := range foreign {
		if bytes.HasPrefix(head[min(kind.at, len(head)):], []byte(kind.magic)) {
			return 0, fmt.Errorf("this is %s; %s", kind.what, kind.fix)
		}
	}
	if len(head) >= 12 && string(head[:4]) == "RIFF" && string(head[8:12]) == "WAVE" {
		return WAV, nil
	}
	if len(head) >= 4 && head[0] == 0 && head[1] == 0 && head[2] >= 0x08 && head[2] <= 0x0e && head[3] > 0 {
		return IDX, nil
	}
	// Text that cannot be decoded is reported when its lines are read.
	text, _, _ := transform.String(unicode.BOMOverride(transform.Nop), string(head))
	for _, kind := range foreignText {
		if kind.start.MatchString(text) {
			return 0, fmt.Errorf("this is %s, a format that is not read; %s", kind.what, saveAsCSV)
		}
	}
	if seriesStart.MatchString(text) {
		return Series, nil
	}
	if arffStart.MatchString(text) {
		return ARFF, nil
	}
	if isLIBSVM(text, len(head) == sniffLength) {
		return LIBSVM, nil
	}
	return Delimited, nil
}

// isLIBSVM goes by the first lines only, so that a fault further down is
// reported as one of a LIBSVM file.
func isLIBSVM(text string, cut bool) bool {
	if cut {
		text = text[:max(strings.LastIndexAny(text, " \t\r\n"), 0)]
	}
	for line := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == '\n' || r == '\r' }) {
		line, _, _ = strings.Cut(line, "#")
		if !libsvmLine.MatchString(line) {
			return false
		}
		if libsvmPair.MatchString(line) {
			return true
		}
	}
	return false
}
