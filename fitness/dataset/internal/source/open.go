package source

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
)

// Stdin is the path that stands for standard input.
const Stdin = "-"

// File is an open file, unpacked as it is read.
type File struct {
	io.Reader
	io.Closer
	Format Format
	// Size is the number of bytes to be read, or -1 if that is not known.
	Size int64
	// Regular is false for a pipe, which can be read only once.
	Regular bool
}

// Open opens a file in one of the formats, and explains any other.
func Open(path string) (*File, error) {
	raw := os.Stdin
	if path != Stdin {
		var err error
		if raw, err = os.Open(path); err != nil {
			return nil, Wrap(path, err)
		}
	}
	file, err := identify(raw)
	if err != nil {
		raw.Close()
		return nil, Wrap(path, err)
	}
	return file, nil
}

func identify(raw *os.File) (*File, error) {
	info, err := raw.Stat()
	if err != nil {
		return nil, err
	}
	file := &File{Closer: raw, Size: -1, Regular: info.Mode().IsRegular() && raw != os.Stdin}
	if file.Regular {
		file.Size = info.Size()
	}
	if file.Size > MaxBytes {
		return nil, errTooLarge
	}
	packed := &counter{Reader: raw}
	content := bufio.NewReaderSize(packed, 1<<16)
	if magic, _ := content.Peek(2); bytes.Equal(magic, []byte("\x1f\x8b")) {
		unpacked, err := gzip.NewReader(content)
		if err != nil {
			return nil, err
		}
		file.Size = -1
		waiting := content
		consumed := func() int64 { return packed.count - int64(waiting.Buffered()) }
		content = bufio.NewReaderSize(&guard{counter{Reader: unpacked}, consumed}, 1<<16)
	}
	head, err := content.Peek(sniffLength)
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	}
	file.Reader = content
	file.Format, err = sniff(head)
	return file, err
}

// Wrap puts the path before an error of reading, in words that suggest the cure.
func Wrap(path string, err error) error {
	var pathError *fs.PathError
	switch {
	case errors.Is(err, fs.ErrNotExist):
		err = errors.New("no such file or folder; check the path")
	case errors.Is(err, io.ErrUnexpectedEOF), errors.Is(err, io.EOF):
		err = errors.New("the file is truncated: it ends before the data that it announces; copy or download it again")
	case errors.Is(err, gzip.ErrChecksum), errors.Is(err, gzip.ErrHeader):
		err = fmt.Errorf("the file is damaged (%w); copy or download it again", err)
	case errors.As(err, &pathError):
		err = pathError.Err
	}
	return fmt.Errorf("%s: %w", path, err)
}

type counter struct {
	io.Reader
	count int64
}

func (c *counter) Read(p []byte) (int, error) {
	n, err := c.Reader.Read(p)
	c.count += int64(n)
	return n, err
}

// A file that unpacks to more than maxRatio times its size repeats one pattern
// over and over. It is refused as soon as it is also large.
const (
	maxRatio    = 500
	ratioExempt = 8 << 20
)

var errTooLarge = fmt.Errorf("more than the limit of %d GiB; use a sample of the rows", MaxBytes>>30)

// guard ends the unpacking of a file that grows past the limits.
type guard struct {
	unpacked counter
	// consumed is how many packed bytes that took.
	consumed func() int64
}

func (g *guard) Read(p []byte) (int, error) {
	switch size := g.unpacked.count; {
	case size > MaxBytes:
		return 0, errTooLarge
	case size > ratioExempt && size > maxRatio*g.consumed():
		return 0, fmt.Errorf("unpacks to more than the limit of %d times its size; if that is right, unpack it first", maxRatio)
	}
	return g.unpacked.Read(p)
}
