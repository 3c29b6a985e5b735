// Package atomicfile writes a file whole or not at all.
//
// The libraries for this either leave out Windows or ignore the umask.
package atomicfile

import (
	"bytes"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

// Write replaces the file at path with what render writes. After an error or a
// crash, the earlier content is still there. A symbolic link is followed, and
// a file that exists keeps its permissions.
func Write(path string, render func(io.Writer) error) error {
	var content bytes.Buffer
	if err := render(&content); err != nil {
		return err
	}
	if err := replace(path, content.Bytes()); err != nil {
		// The cause alone, since the temporary name means nothing to the user.
		if cause := errors.Unwrap(err); cause != nil {
			err = cause
		}
		return fmt.Errorf("cannot write %s: %w", path, err)
	}
	return nil
}

func replace(path string, content []byte) error {
	mode := fs.FileMode(0o666)
	existing, err := os.Stat(path)
	if err == nil {
		if !existing.Mode().IsRegular() {
			// A pipe or a device takes the bytes; a rename would destroy it.
			return os.WriteFile(path, content, mode)
		}
		mode = existing.Mode().Perm()
		if path, err = filepath.EvalSymlinks(path); err != nil {
			return err
		}
	}
	temporary := filepath.Join(filepath.Dir(path), "."+rand.Text()+".tmp")
	file, err := os.OpenFile(temporary, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	defer os.Remove(temporary)
	defer file.Close()
	if existing != nil {
		// Undoes the umask. Some file systems have no permissions to set.
		_ = file.Chmod(mode)
	}
	if _, err := file.Write(content); err != nil {
		return err
	}
	// Without the sync, a power cut could keep the new name but not the content.
	if err := file.Sync(); err != nil {
		return err
	}
	if err := file.Close(); err != nil {
		return err
	}
	return os.Rename(temporary, path)
}
