//go:build unix

package cli

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/coppice/coppice/evolve/run"
	"github.com/coppice/coppice/persist"
)

// nightly is a real process that searches in a folder of its own.
type nightly struct {
	*exec.Cmd
	t              *testing.T
	path           string
	stdout, stderr bytes.Buffer
}

// newNightly prepares a shell command, in which $1 is the run file.
func newNightly(t *testing.T, path, command string) *nightly {
	n := &nightly{Cmd: exec.Command("sh", "-c", command, "sh", path), t: t, path: path}
	n.Dir, n.Stdout, n.Stderr = filepath.Dir(path), &n.stdout, &n.stderr
	return n
}

func nightlyPath(t *testing.T) string { return filepath.Join(t.TempDir(), "a.coppice") }

const cheapSearch = `exec coppice search spirals --run "$1" --sizes 20,40 --workers 1`

// startUntil starts the process, and waits until its run file satisfies a condition.
func (n *nightly) startUntil(condition func(*run.Snapshot) bool) {
	n.t.Helper()
	if err := n.Start(); err != nil {
		n.t.Fatal(err)
	}
	n.t.Cleanup(func() { _ = n.Process.Kill() })
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(20 * time.Millisecond) {
		if saved, err := run.Read(n.path); err == nil && condition(saved) {
			return
		}
	}
	n.t.Fatal("the search did not get there in a minute")
}

func (n *nightly) signal(sent os.Signal) {
	if err := n.Process.Signal(sent); err != nil {
		n.t.Fatal(err)
	}
}

// expectEnd waits for the process, and returns the run that it leaves.
func (n *nightly) expectEnd(status int, stop persist.Stop) *run.Snapshot {
	n.t.Helper()
	if n.Process == nil {
		_ = n.Run()
	} else {
		_ = n.Wait()
	}
	saved, err := run.Read(n.path)
	if err != nil || n.ProcessState.ExitCode() != status || saved.Stop != stop || saved.Running {
		n.t.Fatalf("%v, want status %d and the stop %q; the file: %+v, %v\n%s", n.ProcessState, status, stop, saved, err, &n.stderr)
	}
	return saved
}

func isRunning(s *run.Snapshot) bool { return s.Running }

func TestSignalsSaveAndSayHowToResume(t *testing.T) {
	for sent, status := range map[os.Signal]int{syscall.SIGINT: 130, syscall.SIGTERM: 143, syscall.SIGHUP: 143} {
		path := nightlyPath(t)
		// No evaluation this long could end by itself.
		n := newNightly(t, path, `printf '[search]\ncycle_steps = 10000000' > long.toml; `+cheapSearch+" --config long.toml --generations 9")
		n.startUntil(isRunning)
		if sent == syscall.SIGHUP && signal.Ignored(sent) { // the tests themselves are under nohup
			sent = syscall.SIGTERM
		}
		n.signal(sent)
		n.expectEnd(status, persist.Interrupted)
		if want := "coppice resume " + shellWord(path) + " --generations 9 --workers 1\n"; !strings.Contains(n.stdout.String(), want) {
			t.Errorf("%v: the output lacks %q:\n%s", sent, want, &n.stdout)
		}
	}
}

func TestNohupIsRespected(t *testing.T) {
	n := newNightly(t, nightlyPath(t), "trap '' HUP; "+cheapSearch+" --time 5m")
	n.startUntil(isRunning)
	// Had the first signal counted, the status would be that of a hang-up.
	n.signal(syscall.SIGHUP)
	n.signal(syscall.SIGINT)
	n.expectEnd(exitInterrupted, persist.Interrupted)
}

func TestLiveRunCanBeReadButNotTakenAndSurvivesAKill(t *testing.T) {
	path := nightlyPath(t)
	n := newNightly(t, path, cheapSearch+" --time 5m")
	n.startUntil(func(s *run.Snapshot) bool { return s.State != nil })
	for command, want := range map[string]string{"status": ", running", "resume": "another search is running"} {
		var output bytes.Buffer
		if Main([]string{command, path}, nil, &output, &output); !strings.Contains(output.String(), want) {
			t.Errorf("%s printed %s", command, &output)
		}
	}
	n.signal(syscall.SIGKILL)
	rest := fmt.Sprintf("%s --generations %d", cheapSearch, n.expectEnd(-1, persist.Killed).State.Generation+1)
	resumed := newNightly(t, path, rest).expectEnd(0, persist.AllGenerations)
	unbroken := newNightly(t, nightlyPath(t), rest).expectEnd(0, persist.AllGenerations)
	if resumed.State.Digest() != unbroken.State.Digest() {
		t.Error("the kill changed the result")
	}
}

func TestClosedOutputHarmsNothing(t *testing.T) {
	reader, writer, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	reader.Close()
	defer writer.Close()
	n := newNightly(t, nightlyPath(t), cheapSearch+" --generations 2")
	n.Stdout, n.Stderr = writer, writer
	n.expectEnd(0, persist.AllGenerations)
}

func TestFullDiskKeepsTheLastCheckpoint(t *testing.T) {
	path := nightlyPath(t)
	// 256 blocks hold a new run, but not these founders.
	const search = `exec coppice search digits --run "$1" --sizes 8000 --families graph --generations 1`
	n := newNightly(t, path, "ulimit -f 256; "+search)
	n.expectEnd(1, persist.Killed)
	if !strings.Contains(n.stderr.String(), "the last checkpoint is whole, so make room") {
		t.Errorf("stderr: %s", &n.stderr)
	}
	newNightly(t, path, search).expectEnd(0, persist.AllGenerations)
}

func TestTimeEndsAReadThatNeverWould(t *testing.T) {
	t.Parallel()
	reader, writer, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	defer reader.Close()
	defer writer.Close()
	n := newNightly(t, nightlyPath(t), `exec coppice search - --run "$1" --time 1ms`)
	n.Stdin = reader
	_ = n.Run()
	if n.ProcessState.ExitCode() != exitFailed || !strings.Contains(n.stderr.String(), "longer --time") || !isMissing(n.path) {
		t.Errorf("%v: %s", n.ProcessState, &n.stderr)
	}
}
