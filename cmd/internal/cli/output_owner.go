package cli

import (
	"bytes"
	"encoding/binary"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
)

// openings match the start of each kind of file that any version of Coppice writes, but for C and PNG.
var openings = regexp.MustCompile(`^(?:` +
	`\{\s*"format": ?"coppice-model"` +
	`|\x08.\x12\x07coppice` + // ONNX: the version, then the producer
	`|strict digraph coppice \{` +
	`|// A neural network.*written by Coppice` +
	`|<!doctype html>(?s:.*)<title>.* · Coppice (?:search|study)</title>` +
	`|<svg width="[\d.]+pt" height="[\d.]+pt" viewBox="[^"]*"\n\txmlns=.*\n\txmlns:xlink=.*\n<g transform="scale\(1, -1\)` +
	`|size,method,seeds,test,test_low,test_high,.*,verdict,doubt\n)`)

var cOpening = regexp.MustCompile(`^/\* A neural network.*written by Coppice`)

// writtenByCoppice goes by content alone, so that it also knows a file that was moved or copied.
func writtenByCoppice(file io.ReaderAt, size int64) bool {
	const span = 4096
	read := func(from int64) []byte {
		part, _ := io.ReadAll(io.NewSectionReader(file, from, span)) // What cannot be read matches nothing.
		return part
	}
	head := read(0)
	if bytes.HasPrefix(head, []byte("\x89PNG")) {
		return isFigure(head, size)
	}
	// Git on Windows may have changed the line ends.
	head = bytes.ReplaceAll(head, []byte("\r\n"), []byte("\n"))
	if cOpening.Match(head) {
		// Code below the include guard is the user's.
		return bytes.HasSuffix(bytes.TrimSpace(read(max(size-span, 0))), []byte("#endif"))
	}
	return openings.Match(head)
}

// isFigure knows a PNG by its Software field. The first release wrote none, but
// only a few widths, in opaque colour, with Go's chunks of pixels straight after the header.
func isFigure(head []byte, size int64) bool {
	const widthAt, depthAt, chunkAt, framing, fullChunk = 16, 24, 33, 57, 1 << 15
	if len(head) < framing {
		return false
	}
	number := func(at int) int64 { return int64(binary.BigEndian.Uint32(head[at:])) }
	return bytes.Contains(head, []byte("tEXtSoftware\x00Coppice")) ||
		slices.Contains([]int64{1167, 1750, 2100, 3583}, number(widthAt)) && string(head[depthAt:][:2]) == "\x08\x02" &&
			number(chunkAt) == min(size-framing, fullChunk) && string(head[chunkAt+4:][:4]) == "IDAT"
}

// companionName matches the files that are read with a source beside them: its labels, or its test rows.
var companionName = regexp.MustCompile(`(?i)\.np[yz]$|-idx\d|ubyte|_(train|test)\.`)

// feeds reports whether reading a source may read a file, under whatever name.
func feeds(source string, file fs.FileInfo) bool {
	const deepest = 3 // split, class, file; it also ends a cycle of links
	info, err := os.Stat(source)
	if err != nil {
		return false
	}
	if info.IsDir() {
		return holds(source, file, deepest, func(string) bool { return true })
	}
	return companionName.MatchString(info.Name()) && holds(filepath.Dir(source), file, 1, companionName.MatchString)
}

func holds(folder string, file fs.FileInfo, depth int, counts func(name string) bool) bool {
	entries, _ := os.ReadDir(folder) // What cannot be listed cannot be read as data.
	return slices.ContainsFunc(entries, func(entry fs.DirEntry) bool {
		path := filepath.Join(folder, entry.Name())
		info, err := os.Stat(path)
		return err == nil && counts(entry.Name()) && (os.SameFile(info, file) || info.IsDir() && depth > 1 && holds(path, file, depth-1, counts))
	})
}

func sameFile(a, b string) bool {
	first, firstErr := os.Stat(a)
	second, secondErr := os.Stat(b)
	return firstErr == nil && secondErr == nil && os.SameFile(first, second)
}
