package persist

import (
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"runtime/debug"
	"time"

	bolt "go.etcd.io/bbolt"
)

var (
	// recordsBucket holds the frames under ascending numbers, the index last.
	recordsBucket = []byte("coppice")
	// spareBucket, inside it, holds a second copy of the header for Salvage. It
	// also keeps bbolt from inlining its parent, which checkTree could not follow.
	spareBucket = []byte("spare")

	errPages = errors.New("its pages do not form a tree")
)

// bbolt's page layout, as far as it takes to recognise and to walk a file safely.
const (
	pageHeaderLen = 16
	branchLen     = 16
	branchPage    = 0x01
	leafPage      = 0x02
	boltMagic     = 0xED0CDAED
	pageSize      = 4096
)

var native = binary.NativeEndian

func recordKey(number uint64) []byte { return binary.BigEndian.AppendUint64(nil, number) }

// IsRunFile reports whether path looks like a run file, be it whole or damaged.
func IsRunFile(path string) bool {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return false
	}
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	for _, meta := range []int64{0, pageSize} {
		var word [4]byte
		if _, err := file.ReadAt(word[:], meta+pageHeaderLen); err == nil && native.Uint32(word[:]) == boltMagic {
			return true
		}
	}
	return false
}

// withStore opens the bbolt file at path for the length of one call, so that
// readers and the writer take turns. It never creates the file. bbolt trusts
// its pages, so the panics and faults that damage causes come back as errors.
func withStore(path string, readOnly bool, wait time.Duration, use func(*bolt.DB, *os.File) error) (err error) {
	var file *os.File
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		if recover() != nil {
			file.Close()
			err = errPages
		}
	}()
	db, err := bolt.Open(path, 0, &bolt.Options{
		ReadOnly: readOnly, Timeout: wait, PageSize: pageSize, NoStatistics: true,
		OpenFile: func(path string, flag int, _ fs.FileMode) (_ *os.File, err error) {
			file, err = os.OpenFile(path, flag&^os.O_CREATE, 0)
			return file, err
		},
	})
	if err != nil {
		return err
	}
	defer func() { err = cmp.Or(err, db.Close()) }()
	// With no slack at its end, a file that is cut short is seen to be.
	db.AllocSize = 0
	return use(db, file)
}

// checkTree makes sure that the pages below root form a tree. bbolt would
// follow a loop until memory ran out, which nothing can recover from.
func checkTree(file io.ReaderAt, root uint64, seen map[uint64]bool) error {
	if root < 2 || seen[root] {
		return errPages
	}
	seen[root] = true
	page := make([]byte, pageSize)
	if _, err := file.ReadAt(page, int64(root)*pageSize); err != nil {
		return fmt.Errorf("page %d cannot be read", root)
	}
	flags, count := native.Uint16(page[8:]), int(native.Uint16(page[10:]))
	if flags == leafPage {
		return nil
	}
	if flags != branchPage || count == 0 || pageHeaderLen+count*branchLen > pageSize {
		return errPages
	}
	for i := range count {
		if err := checkTree(file, native.Uint64(page[pageHeaderLen+i*branchLen+8:]), seen); err != nil {
			return err
		}
	}
	return nil
}
