package persist

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"time"

	bolt "go.etcd.io/bbolt"
	bolterrors "go.etcd.io/bbolt/errors"
)

// readerPatience is far longer than a commit, unless the writer has been suspended in one.
const readerPatience = 5 * time.Second

var errForeign = errors.New("not a Coppice run file; name one that coppice search made")

// Read returns the last checkpoint of a run file, with every record verified.
// It writes nothing, and holds up a search only while it copies the bytes.
func Read(path string) (Contents, error) {
	contents, _, err := read(path)
	return contents, err
}

func read(path string) (_ Contents, commit uint64, _ error) {
	if err := checkRegular(path); err != nil {
		return Contents{}, 0, err
	}
	values, err := copyValues(path)
	if err != nil {
		return Contents{}, 0, explainRead(path, err)
	}
	u := newUnpacker()
	var last frame
	for _, value := range values {
		last = frameAt(value)
		if last == nil {
			return Contents{}, 0, explainRead(path, errors.New("a record fails its checksum"))
		}
		if err := last.checkVersion(path); err != nil {
			return Contents{}, 0, err
		}
		u.frames[last.hash()] = last
	}
	var root index
	if last.kind() != indexRecord || last.decode(&root) != nil {
		return Contents{}, 0, explainRead(path, errNoIndex)
	}
	contents := u.contents(root)
	if u.lost > 0 {
		return Contents{}, 0, explainRead(path, errors.New("records are missing"))
	}
	return contents, root.Commit, nil
}

var errNoIndex = errors.New("its index is missing")

func checkRegular(path string) error {
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return fmt.Errorf("%s: %w; check the run's name", path, fs.ErrNotExist)
	case err != nil:
		return err
	case !info.Mode().IsRegular():
		return fmt.Errorf("%s: %w", path, errForeign)
	case info.Size() == 0:
		return fmt.Errorf("%s: the file is empty, so it holds no run; remove it or name another", path)
	}
	return nil
}

// copyValues returns the frames of a file in order, unverified. There is at least one.
func copyValues(path string) (values [][]byte, err error) {
	err = withStore(path, true, readerPatience, func(db *bolt.DB, file *os.File) error {
		return db.View(func(tx *bolt.Tx) error {
			records, err := openRecords(tx, file)
			if err != nil {
				return err
			}
			var lastKey []byte
			room := tx.Size()
			err = records.ForEach(func(key, value []byte) error {
				room -= int64(len(value))
				if room < 0 {
					return errors.New("its records are longer than the file")
				}
				if value != nil {
					values, lastKey = append(values, bytes.Clone(value)), key
				}
				return nil
			})
			if err == nil && !bytes.Equal(lastKey, recordKey(records.Sequence())) {
				return errNoIndex
			}
			return err
		})
	})
	return values, err
}

// openRecords returns the bucket of records once it is safe to walk.
func openRecords(tx *bolt.Tx, file *os.File) (*bolt.Bucket, error) {
	info, err := file.Stat()
	switch {
	case err != nil:
		return nil, err
	case tx.DB().Info().PageSize != pageSize:
		return nil, errForeign
	case info.Size() < tx.Size() || info.Size()%pageSize != 0:
		return nil, errors.New("it is cut short")
	}
	seen := map[uint64]bool{}
	if err := checkTree(file, uint64(tx.Cursor().Bucket().Root()), seen); err != nil {
		return nil, err
	}
	records := tx.Bucket(recordsBucket)
	if records == nil {
		return nil, errForeign
	}
	return records, checkTree(file, uint64(records.Root()), seen)
}

func explainRead(path string, err error) error {
	switch {
	case errors.Is(err, fs.ErrPermission):
		return err
	case lacksLocks(err):
		return fmt.Errorf("%s: %w", path, errNoLocks)
	case errors.Is(err, bolterrors.ErrTimeout):
		return fmt.Errorf("%s: another process keeps the file locked; if it is a suspended search, let it continue", path)
	case (errors.Is(err, errForeign) || !IsRunFile(path)) && !holdsFrames(path):
		return fmt.Errorf("%s: %w", path, errForeign)
	case errors.Is(err, errForeign):
		err = errNoIndex
	}
	return fmt.Errorf("%s: the run file is damaged (%w); coppice salvage can save what is left of it", path, err)
}

// holdsFrames tells a run file whose first pages are ruined from some other file.
func holdsFrames(path string) bool {
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	start := make([]byte, 1<<20)
	n, _ := file.ReadAt(start, 0)
	return bytes.Contains(start[:n], []byte(magic))
}
