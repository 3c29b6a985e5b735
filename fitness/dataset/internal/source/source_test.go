package source

import (
	"bytes"
	"compress/gzip"
	"errors"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
)

func packed(content []byte) []byte {
	var file bytes.Buffer
	w := gzip.NewWriter(&file)
	_, _ = w.Write(content)
	w.Close()
	return file.Bytes()
}

func readAll(t *testing.T, content []byte) (Format, error) {
	path := filepath.Join(t.TempDir(), "data")
	if err := os.WriteFile(path, content, 0o600); err != nil {
		t.Fatal(err)
	}
	file, err := Open(path)
	if err != nil {
		return 0, err
	}
	defer file.Close()
	_, err = io.Copy(io.Discard, file)
	if err != nil {
		err = Wrap(path, err)
	}
	return file.Format, err
}

func TestFormatsAreKnownByContent(t *testing.T) {
	for content, want := range map[string]Format{
		"a,b\n1,2\n":                        Delimited,
		"5,2024-01-01 10:30\n":              Delimited,
		"Exported 10:30\na,b\n":             Delimited,
		"[id],[name]\n1,a\n":                Delimited,
		"# comment\n0\n+1 2:0.5 7:1\n":      LIBSVM,
		"\xff\xfe3\x00 \x001\x00:\x002\x00": LIBSVM,
		"PAR1\x15\x04":                      Parquet,
		"% iris\n@RELATION iris\n":          ARFF,
		"%fat,n\n1,2\n":                     Delimited,
		"3 qid:1 1:1\n":                     LIBSVM,
		"\x00\x00\x08\x01\x00\x00\x00\x00":  IDX,
		"\x93NUMPY\x01\x00":                 NumPy,
	} {
		for _, saved := range [][]byte{[]byte(content), packed([]byte(content))} {
			if got, err := readAll(t, saved); err != nil || got != want {
				t.Errorf("%q: got format %d, %v; want %d", content, got, err, want)
			}
		}
	}
}

func TestUnreadableFilesAreNamed(t *testing.T) {
	long := packed(bytes.Repeat([]byte("1,2,3\n"), 10000))
	for want, content := range map[string]string{
		"empty":          "",
		"Git LFS":        "version https://git-lfs.github.com/spec/v1\noid sha256:00\n",
		"JSON":           "[\n  {\"a\": 1}]",
		"HTML":           "<!DOCTYPE html><html>",
		"truncated":      string(long[:len(long)-10]),
		"times its size": string(packed(make([]byte, ratioExempt+1<<20))),
	} {
		if _, err := readAll(t, []byte(content)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func allLines(r io.Reader, encoding string) (all []string, err error) {
	lines, err := NewLines(r, "file", encoding)
	for err == nil {
		var line string
		line, err = lines.Next()
		if err == nil {
			all = append(all, line)
		}
	}
	if errors.Is(err, io.EOF) {
		err = nil
	}
	return all, err
}

func TestLinesEndInAnyWay(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	for range 100 {
		var want []string
		text := ""
		for range 1 + random.IntN(8) {
			want = append(want, strings.Repeat("é", 1+random.IntN(4)))
			text += want[len(want)-1] + []string{"\n", "\r", "\r\n"}[random.IntN(3)]
		}
		if random.IntN(2) == 0 {
			text = strings.TrimRight(text, "\r\n")
		}
		if got, err := allLines(iotest.OneByteReader(strings.NewReader(text)), ""); err != nil || !slices.Equal(got, want) {
			t.Fatalf("%q: got %q, %v", text, got, err)
		}
	}
}

func TestTextIsDecoded(t *testing.T) {
	for text, encoding := range map[string]string{"\ufeffé\n": "", "\xff\xfe\xe9\x00": "", "\xe9\n": "windows-1252"} {
		if got, err := allLines(strings.NewReader(text), encoding); err != nil || !slices.Equal(got, []string{"é"}) {
			t.Errorf("%q: got %q, %v", text, got, err)
		}
	}
	if _, err := allLines(strings.NewReader("a\nb\nc\xe9\nd\n"), ""); err == nil || !strings.Contains(err.Error(), "file:3: this is not UTF-8") {
		t.Errorf("a Latin-1 byte gave %v", err)
	}
	if _, err := allLines(bytes.NewReader(make([]byte, MaxLine+1)), ""); err == nil || !strings.Contains(err.Error(), "longer than the limit") {
		t.Errorf("an endless line gave %v", err)
	}
}
