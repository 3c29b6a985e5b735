package persist

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
	bolterrors "go.etcd.io/bbolt/errors"
)

const (
	// writerPatience is how long a commit waits for readers before it goes round them.
	writerPatience = 300 * time.Millisecond
	// A file is written afresh once it is larger than its records by this factor and this margin.
	slackFactor = 4
	slackBytes  = 8 << 20
)

var errReplaced = errors.New("the file was removed, replaced or damaged while in use")

// Writer commits checkpoints to one run file. It is not for concurrent use.
type Writer struct {
	name, path string
	lock       *flock.Flock
	// commits is zero until the file exists.
	commits uint64
	// stored is nil until this Writer has written the file.
	stored *inventory
}

// OpenWriter takes a run file for this process, and returns what it holds. If
// there is no such file the contents have no Header, and the first Commit creates it.
func OpenWriter(path string) (*Writer, Contents, error) {
	if _, name := filepath.Split(path); name == "" {
		return nil, Contents{}, fmt.Errorf("%s names a folder; give the run a file's name", path)
	}
	lock, err := acquire(path)
	if err != nil {
		return nil, Contents{}, err
	}
	w := &Writer{name: path, path: resolve(path), lock: lock}
	if _, err := os.Lstat(path); errors.Is(err, fs.ErrNotExist) {
		return w, NewContents(), nil
	}
	contents, commits, err := read(path)
	if err == nil {
		err = checkWritable(path)
	}
	if err != nil {
		w.Close()
		return nil, Contents{}, err
	}
	w.commits = commits
	return w, contents, nil
}

// checkWritable is needed because a rename would replace even a file that its owner has made read-only.
func checkWritable(path string) error {
	file, err := os.OpenFile(path, os.O_RDWR, 0)
	if err != nil {
		return unwritable(path, err)
	}
	return file.Close()
}

// Close lets other processes take the run. It commits nothing.
func (w *Writer) Close() error { return release(w.lock) }

// Commit replaces the file's contents durably. If it fails, or the process
// dies, the file holds one whole checkpoint, the old or the new.
//
// The first commit writes a fresh file. Reading verifies the records but not
// bbolt's list of free pages, and damage there would have it overwrite them.
func (w *Writer) Commit(contents Contents) error {
	err := w.commit(contents)
	switch {
	case err == nil:
		w.commits++
		return nil
	case w.commits == 0:
		return unwritable(w.name, err)
	case errors.Is(err, errReplaced), errors.Is(err, errPages), !IsRunFile(w.path):
		return fmt.Errorf("%s: cannot save: %w; if it was moved, resume it under its new name", w.name, errReplaced)
	case errors.Is(err, errHeldOpen):
		return fmt.Errorf("%s: the last checkpoint is whole, but the next cannot be saved: %w", w.name, err)
	}
	return fmt.Errorf("%s: cannot save: %w; the last checkpoint is whole, so make room on the disk and resume", w.name, cause(err))
}

func (w *Writer) commit(contents Contents) error {
	if w.stored == nil {
		return w.rewrite(contents)
	}
	// bbolt would make a new store of an empty file.
	if !IsRunFile(w.path) {
		return errReplaced
	}
	stored, err := w.stored.update(w.path, contents, w.commits+1)
	if errors.Is(err, bolterrors.ErrTimeout) {
		return w.rewrite(contents)
	}
	if err != nil {
		return err
	}
	w.stored = stored
	if stored.fileBytes > slackFactor*stored.liveBytes+slackBytes {
		_ = w.rewrite(contents) // The checkpoint is safe, and shrinking the file can wait.
	}
	return nil
}

// rewrite writes a whole file beside the run and renames it into place.
func (w *Writer) rewrite(contents Contents) error {
	if _, err := os.Stat(w.path); (err == nil) != (w.commits > 0) {
		return errReplaced
	}
	// The lock makes a fixed name safe, and so kills leave at most one stray file.
	temporary := filepath.Join(filepath.Dir(w.path), "."+filepath.Base(w.path)+".tmp")
	os.Remove(temporary)
	stored := &inventory{}
	err := replace(w.path, temporary, func(*os.File) (err error) {
		stored, err = stored.update(temporary, contents, w.commits+1)
		return err
	})
	if err == nil {
		w.stored = stored
	}
	return err
}

func unwritable(path string, err error) error {
	return fmt.Errorf("%s: cannot write a run here: %w; choose another place for it", path, cause(err))
}
