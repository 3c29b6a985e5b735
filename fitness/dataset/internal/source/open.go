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

// maxWhole bounds a file that has to be held in memory to be read.
const maxWhole = 512 << 20

// Section gives access to any part of a file of which nothing has been read yet.
// A pipe or a gzipped file is held in memory for that.
func (f *File) Section() (*io.SectionReader, error) {
	if raw, ok := f.Closer.(io.ReaderAt); ok && f.Size >= 0 {
		return io.NewSectionReader(raw, 0, f.Size), nil
	}
	whole, err := io.ReadAll(io.LimitReader(f, maxWhole+1))
	if len(whole) > maxWhole {
		err = fmt.Errorf("more than the limit of %d MiB for this format in a pipe or gzipped; save it as a plain file", maxWhole>>20)
	}
	return io.NewSectionReader(bytes.NewReader(whole), 0, int64(len(whole))), err
}

// Open opens a file in one of the formats, and explains any other.
func Open(path string) (*File, error) {
	raw := os.Stdin
	if path != Stdin {
		var err error
		raw, err = os.Open(path)
		if err != nil {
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
		return nil, ErrTooLarge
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
	if err == nil && (head[0] == '#' || head[0] == '%') {
		// The archives of time series describe a set at length before its header. An error here comes again with the rows.
		if more, _ := content.Peek(content.Size()); seriesStart.Match(more) {
			file.Format = Series
		}
	}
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
