package persist

import (
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
)

// bbolt's own lock is held only during a commit. A lock on a side file, held
// for as long as a Writer is open, keeps two searches apart.
const lockSuffix = ".lock"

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
	lock := flock.New(resolve(path)+lockSuffix, flock.SetPermissions(0o666))
	// InUse holds the lock for an instant, so one refusal proves nothing.
	for range 20 {
		locked, err := lock.TryLock()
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

// isCurrent is false for a lock file that its last holder removed as this process opened it.
func isCurrent(lock *flock.Flock) bool {
	held, heldErr := lock.Stat()
	named, namedErr := os.Stat(lock.Path())
	return heldErr == nil && namedErr == nil && os.SameFile(held, named)
}

func release(lock *flock.Flock) error {
	// A file with something in it only happens to have the lock's name. Where
	// an open file cannot be removed, as on Windows, it stays and does no harm.
	if info, err := lock.Stat(); err == nil && info.Size() == 0 && lock.Locked() && isCurrent(lock) {
		os.Remove(lock.Path())
	}
	return lock.Close()
}
