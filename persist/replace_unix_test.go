//go:build unix

package persist

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func writing(text string, failure error) func(io.Writer) error {
	return func(w io.Writer) error {
		_, err := io.WriteString(w, text)
		return errors.Join(err, failure)
	}
}

func expectFile(t *testing.T, path, want string, files int) {
	t.Helper()
	got, err := os.ReadFile(path)
	if entries, _ := os.ReadDir(filepath.Dir(path)); err != nil || string(got) != want || len(entries) != files {
		t.Errorf("got %q, %v, among %v; want %q among %d files", got, err, entries, want, files)
	}
}

func TestAFailureLeavesTheEarlierFile(t *testing.T) {
	path, failure := filepath.Join(t.TempDir(), "model.h"), errors.New("failed")
	if err := WriteFile(path, writing("whole", nil)); err != nil {
		t.Fatal(err)
	}
	if err := WriteFile(path, writing("half", failure)); !errors.Is(err, failure) {
		t.Errorf("got %v", err)
	}
	expectFile(t, path, "whole", 1)
}

func TestALinkIsFollowedAndPermissionsStay(t *testing.T) {
	dir := t.TempDir()
	path, link := filepath.Join(dir, "private"), filepath.Join(dir, "link")
	if err := errors.Join(os.WriteFile(path, nil, 0o600), os.Symlink(path, link), WriteFile(link, writing("new", nil))); err != nil {
		t.Fatal(err)
	}
	expectFile(t, path, "new", 2)
	if info, err := os.Stat(path); err != nil || info.Mode().Perm() != 0o600 {
		t.Errorf("got %v, %v", info, err)
	}
}

func TestAnErrorNamesTheFileAndNotTheTemporary(t *testing.T) {
	path := filepath.Join(t.TempDir(), "missing", "model.h")
	if err := WriteFile(path, writing("", nil)); err == nil || !strings.Contains(err.Error(), path) || strings.Contains(err.Error(), ".tmp") {
		t.Errorf("got %v", err)
	}
}
