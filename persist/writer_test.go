package persist

import (
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	bolt "go.etcd.io/bbolt"

	"github.com/coppice/coppice/fitness"
)

func expectError(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "\n") {
		t.Fatalf("got %v, want one line with %q", err, want)
	}
}

func fileSize(t *testing.T, path string) int64 {
	t.Helper()
	info, err := os.Stat(path)
	check(t, err)
	return info.Size()
}

func TestCommitsRoundTripAndLeaveNothingElse(t *testing.T) {
	path, w, contents := newRun(t)
	expectContents(t, path, contents)
	check(t, w.Close())
	check(t, os.Chmod(path, 0o600))
	before, err := os.Stat(path)
	check(t, err)

	w, reopened, err := OpenWriter(path)
	check(t, err)
	check(t, w.Commit(reopened))
	check(t, w.Close())
	expectContents(t, path, contents)
	if after, _ := os.Stat(path); after.Mode() != before.Mode() {
		t.Errorf("the permissions went from %v to %v", before.Mode(), after.Mode())
	}
	if files, _ := os.ReadDir(filepath.Dir(path)); len(files) != 1 && filepath.Separator == '/' {
		t.Errorf("the folder holds %v", files)
	}
}

func TestFileStaysBounded(t *testing.T) {
	if testing.Short() {
		t.Skip("hundreds of commits")
	}
	path, w, contents := newRun(t)
	random, early := rand.New(rand.NewPCG(3, 4)), fileSize(t, path)
	for range 200 {
		contents = advanced(contents, random)
		check(t, w.Commit(contents))
	}
	if late := fileSize(t, path); late > 4*early {
		t.Errorf("the file grew from %d to %d bytes", early, late)
	}

	contents.Searches["founding"].Journal[2] = &fitness.Result{Failure: strings.Repeat("x", 2*slackBytes)}
	check(t, w.Commit(contents))
	delete(contents.Searches, "founding")
	// While no second copy can be made, checkpoints go on in the large file.
	obstacle := filepath.Join(filepath.Dir(path), ".a.coppice.tmp")
	check(t, os.MkdirAll(filepath.Join(obstacle, "inside"), 0o777))
	check(t, w.Commit(contents))
	expectContents(t, path, contents)
	check(t, os.RemoveAll(obstacle))
	check(t, w.Commit(contents))
	if size := fileSize(t, path); size > 4*early {
		t.Errorf("the file stayed at %d bytes after its large record went", size)
	}
	expectContents(t, path, contents)
}

func TestSecondWriterIsRefusedUnderAnyName(t *testing.T) {
	path, w, _ := newRun(t)
	link := filepath.Join(t.TempDir(), "link")
	if os.Symlink(path, link) != nil || !IsRunFile(link) {
		link = path
	}
	_, _, err := OpenWriter(link)
	expectError(t, err, "another search is running")
	if !InUse(link) {
		t.Error("an open run is not in use")
	}
	check(t, w.Close())
	if InUse(link) {
		t.Error("a closed run is in use")
	}
}

func TestStuckReaderDoesNotHoldUpCommits(t *testing.T) {
	if filepath.Separator != '/' {
		t.Skip("an open file cannot be replaced here")
	}
	path, w, contents := newRun(t)
	reader, err := bolt.Open(path, 0, &bolt.Options{ReadOnly: true})
	check(t, err)
	defer reader.Close()
	contents.Progress.Stop = Interrupted
	check(t, w.Commit(contents))
	expectContents(t, path, contents)
}

func TestWriterNeverTouchesAFileThatTookItsPlace(t *testing.T) {
	path, w, contents := newRun(t)
	otherPath, other, otherContents := newRun(t)
	otherContents.Progress.Stop = Complete
	check(t, other.Commit(otherContents))
	check(t, os.Rename(otherPath, path))
	expectError(t, w.Commit(contents), "removed, replaced")
	expectContents(t, path, otherContents)

	check(t, os.Truncate(path, 0))
	expectError(t, w.Commit(contents), "removed, replaced")
	if fileSize(t, path) != 0 {
		t.Error("an empty file was made into a store")
	}
	check(t, os.Remove(path))
	expectError(t, w.Commit(contents), "removed, replaced")
}

func TestUnwritablePlaceFailsAtOnce(t *testing.T) {
	_, _, err := OpenWriter(filepath.Join(t.TempDir(), "absent", "a.coppice"))
	expectError(t, err, "cannot write a run here")
}
