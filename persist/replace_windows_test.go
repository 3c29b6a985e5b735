package persist

import (
	"io"
	"os"
	"path/filepath"
	"testing"
	"time"
)

func TestReplacingWaitsForAProgramThatHasTheFileOpen(t *testing.T) {
	path := filepath.Join(t.TempDir(), "report.html")
	check(t, os.WriteFile(path, []byte("old"), 0o666))
	write := func(w io.Writer) error {
		_, err := io.WriteString(w, "new")
		return err
	}
	expect := func(want string) {
		t.Helper()
		files, _ := os.ReadDir(filepath.Dir(path))
		if got, _ := os.ReadFile(path); string(got) != want || len(files) != 1 {
			t.Fatalf("got %q among %v, want %q alone", got, files, want)
		}
	}
	viewer, err := os.Open(path)
	check(t, err)
	expectError(t, WriteFile(path, write), "another program has it open")
	expect("old")
	time.AfterFunc(50*time.Millisecond, func() { viewer.Close() })
	check(t, WriteFile(path, write))
	expect("new")
}

func TestRunThatIsOpenElsewhereLosesNothing(t *testing.T) {
	path, w, contents := newRun(t)
	backup, err := os.Open(path)
	check(t, err)
	contents.Progress.Stop = Interrupted
	check(t, w.Commit(contents))
	check(t, w.Close())

	// Resuming writes the file afresh.
	w, later, err := OpenWriter(path)
	check(t, err)
	defer w.Close()
	later.Progress.Stop = Complete
	expectError(t, w.Commit(later), "another program has it open")
	expectContents(t, path, contents)
	check(t, backup.Close())
	check(t, w.Commit(later))
	expectContents(t, path, later)
}
