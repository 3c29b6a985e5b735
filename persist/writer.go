package persist

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
	bolt "go.etcd.io/bbolt"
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
func OpenWriter(path string) (_ *Writer, _ Contents, err error) {
	if _, name := filepath.Split(path); name == "" {
		return nil, Contents{}, fmt.Errorf("%s names a folder; give the run a file's name", path)
	}
	w := &Writer{name: path, path: resolve(path)}
	if w.lock, err = acquire(path); err != nil {
		return nil, Contents{}, err
	}
	defer func() {
		if err != nil {
			w.Close()
		}
	}()
	if _, err := os.Lstat(path); errors.Is(err, fs.ErrNotExist) {
		return w, Contents{Searches: map[string]Search{}, Cells: map[string]*Cell{}}, nil
	}
	contents, commits, err := read(path)
	if err != nil {
		return nil, Contents{}, err
	}
	// A rename would replace even a file that its owner has made read-only.
	file, err := os.OpenFile(path, os.O_RDWR, 0)
	if err != nil {
		return nil, Contents{}, unwritable(path, err)
	}
	w.commits = commits
	return w, contents, file.Close()
}

// Close lets other processes take the run. It commits nothing.
func (w *Writer) Close() error {
	if !w.lock.Locked() {
		return nil
	}
	return release(w.lock)
}

// Commit replaces the file's contents durably. If it fails, or the process
// dies, the file holds one whole checkpoint, the old or the new.
//
// The first commit writes a fresh file. Reading verifies the records but not
// bbolt's list of free pages, and damage there would have it overwrite them.
func (w *Writer) Commit(contents Contents) error {
	var err error
	fresh := w.stored == nil || w.stored.fileBytes > slackFactor*w.stored.liveBytes+slackBytes
	if !fresh {
		err = w.update(contents)
	}
	if fresh || errors.Is(err, bolterrors.ErrTimeout) {
		err = w.rewrite(contents)
	}
	switch {
	case err == nil:
		w.commits++
		return nil
	case w.commits == 0:
		return unwritable(w.name, err)
	case errors.Is(err, errReplaced), errors.Is(err, errPages), !IsRunFile(w.path):
		return fmt.Errorf("%s: cannot save: %w; if it was moved, resume it under its new name", w.name, errReplaced)
	}
	return fmt.Errorf("%s: cannot save: %w; the last checkpoint is whole, so make room on the disk and resume", w.name, cause(err))
}

func (w *Writer) update(contents Contents) error {
	// bbolt would make a new store of an empty file.
	if !IsRunFile(w.path) {
		return errReplaced
	}
	return w.write(w.path, w.stored, contents)
}

// rewrite writes a whole file beside the run and renames it into place.
func (w *Writer) rewrite(contents Contents) error {
	old, err := os.Stat(w.path)
	if (err == nil) != (w.commits > 0) {
		return errReplaced
	}
	// The lock makes a fixed name safe, and so kills leave at most one stray file.
	folder, name := filepath.Split(w.path)
	temporary := filepath.Join(folder, "."+name+".tmp")
	os.Remove(temporary)
	defer os.Remove(temporary)
	file, err := os.OpenFile(temporary, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	if old != nil {
		_ = file.Chmod(old.Mode()) // some file systems have no permissions
	}
	if err = file.Close(); err == nil {
		err = w.write(temporary, &inventory{}, contents)
	}
	if err == nil {
		err = os.Rename(temporary, w.path)
	}
	if err != nil {
		w.stored = nil
		return err
	}
	syncFolder(folder)
	return nil
}

// syncFolder makes a rename survive a power cut, on those systems that can sync a folder.
func syncFolder(path string) {
	if folder, err := os.Open(path); err == nil {
		_ = folder.Sync()
		folder.Close()
	}
}

// write brings a store that holds old up to date.
func (w *Writer) write(path string, old *inventory, contents Contents) error {
	p := packer{stored: old.names, used: map[identity]hash{}}
	frames := p.pack(contents, w.commits+1)
	next := &inventory{names: p.used, places: map[hash]place{}, index: frames[len(frames)-1]}
	return withStore(path, false, writerPatience, func(db *bolt.DB, _ *os.File) error {
		if old.index == nil {
			// In a transaction of its own, the spare header lands at the start of the file.
			if err := db.Update(func(tx *bolt.Tx) error { return createBuckets(tx, frames[0]) }); err != nil {
				return err
			}
		}
		if err := db.Update(func(tx *bolt.Tx) error { return next.replace(old, frames, tx) }); err != nil {
			return err
		}
		w.stored = next
		// bbolt falls back on the transaction before last if a meta page is
		// damaged. An empty one makes that the same checkpoint, not an older one.
		return db.Update(func(tx *bolt.Tx) error {
			next.fileBytes = tx.Size()
			return nil
		})
	})
}

func unwritable(path string, err error) error {
	return fmt.Errorf("%s: cannot write a run here: %w; choose another place for it", path, cause(err))
}

// cause drops the name of a lock or a temporary file from an error.
func cause(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return pathErr.Err
	}
	return err
}
