package persist

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"syscall"
	"time"

	"github.com/gofrs/flock"
)

// bbolt's own lock is held only during a commit. A lock on a side file, held
// for as long as a Writer is open, keeps two searches apart.
const lockSuffix = ".lock"

var errNoLocks = errors.New("this file system has no file locks, which a run needs; keep the run on another, such as a local disk, or have this one mounted with locks")

// InUse reports whether a Writer has the run open, in this process or another.
func InUse(path string) bool {
	probe := flock.New(resolve(path)+lockSuffix, flock.SetFlag(os.O_RDONLY))
	defer probe.Close()
	free, err := probe.TryRLock()
	return err == nil && !free
}

// resolve gives all the names of a file one lock, whatever the working folder becomes.
func resolve(path string) string {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	if absolute, err := filepath.Abs(path); err == nil {
		path = absolute
	}
	return path
}

func acquire(path string) (*flock.Flock, error) {
	// NFS gives an exclusive lock only on a file that is open for writing.
	lock := flock.New(resolve(path)+lockSuffix, flock.SetFlag(os.O_CREATE|os.O_RDWR), flock.SetPermissions(0o666))
	// InUse holds the lock for an instant, so one refusal proves nothing.
	for range 20 {
		locked, err := lock.TryLock()
		if lacksLocks(err) {
			removeIfEmpty(lock.Path())
			return nil, fmt.Errorf("%s: %w", path, errNoLocks)
		}
		if err != nil {
			return nil, unwritable(path, err)
		}
		if locked && isCurrent(lock) {
			return lock, nil
		}
		lock.Close()
		time.Sleep(10 * time.Millisecond)
	}
	return nil, fmt.Errorf("%s: another search is running on this file; stop it first, or name another run file", path)
}

// lacksLocks knows the refusals of NFS without its lock service, of Lustre mounted
// without flock, and of Cray's DVS, whose number has no name outside the kernel.
func lacksLocks(err error) bool {
	return errors.Is(err, syscall.ENOLCK) || errors.Is(err, errors.ErrUnsupported) || errors.Is(err, syscall.Errno(524))
}

// isCurrent is false for a lock file that its last holder removed as this process opened it.
func isCurrent(lock *flock.Flock) bool {
	held, heldErr := lock.Stat()
	named, namedErr := os.Stat(lock.Path())
	return heldErr == nil && namedErr == nil && os.SameFile(held, named)
}

func release(lock *flock.Flock) error {
	if lock.Locked() && isCurrent(lock) {
		removeIfEmpty(lock.Path())
	}
	return lock.Close()
}

// removeIfEmpty spares a file that only happens to have the lock's name. Where
// an open file cannot be removed, as on Windows, it stays and does no harm.
func removeIfEmpty(path string) {
	if info, err := os.Stat(path); err == nil && info.Size() == 0 {
		os.Remove(path)
	}
}
