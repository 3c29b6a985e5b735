package persist

import (
	"bytes"
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/rogpeppe/go-internal/robustio"
)

var errHeldOpen = errors.New("another program has it open; close that program and try again")

// WriteFile replaces the file at path with what render writes, whole or not at
// all. A symbolic link is followed, and a file that exists keeps its permissions.
func WriteFile(path string, render func(io.Writer) error) error {
	var content bytes.Buffer
	if err := render(&content); err != nil {
		return err
	}
	target := resolve(path)
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		// A pipe or a device takes the bytes; a rename would destroy it.
		return os.WriteFile(path, content.Bytes(), 0)
	}
	err := replace(target, filepath.Join(filepath.Dir(target), "."+rand.Text()+".tmp"), func(file *os.File) error {
		_, err := content.WriteTo(file)
		return err
	})
	if err != nil {
		return fmt.Errorf("cannot write %s: %w", path, cause(err))
	}
	return nil
}

// replace has fill write a temporary file, and renames that to path. The
// libraries for this either leave out Windows or ignore the umask.
func replace(path, temporary string, fill func(*os.File) error) error {
	mode := fs.FileMode(0o666)
	old, err := os.Stat(path)
	if err == nil {
		mode = old.Mode().Perm()
	}
	file, err := os.OpenFile(temporary, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	defer os.Remove(temporary)
	if old != nil {
		_ = file.Chmod(mode) // This undoes the umask, on file systems that have permissions.
	}
	// Without the sync, a power cut could keep the new name but not the content.
	if err := cmp.Or(fill(file), file.Sync(), file.Close()); err != nil {
		return err
	}
	// Windows renames nothing over an open file, so this tries for two seconds.
	err = robustio.Rename(temporary, path)
	if robustio.IsEphemeralError(err) {
		return errHeldOpen
	}
	if err != nil {
		return err
	}
	// The rename too must survive a power cut, on those systems that can sync a folder.
	if folder, err := os.Open(filepath.Dir(path)); err == nil {
		_ = folder.Sync()
		folder.Close()
	}
	return nil
}

// cause drops the name of a lock or a temporary file from an error.
func cause(err error) error { return cmp.Or(errors.Unwrap(err), err) }
