//go:build unix

package cli

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/coppice/coppice/evolve/run"
)

// site is a folder with one run, and real processes that work on it over loopback.
type site struct {
	t               testing.TB
	folder, program string
}

const siteRun = "a.coppice"

func newSite(t testing.TB) site { return site{t, t.TempDir(), "coppice"} }

func (s site) read(name string) string {
	content, _ := os.ReadFile(filepath.Join(s.folder, name)) // A missing file fails whatever looks for its text.
	return string(content)
}

// machine is a process with a log.
type machine struct {
	*exec.Cmd
	site
	log    string
	stdout bytes.Buffer
}

func (s site) start(args ...string) *machine { return s.prepare(s.program, args...).launch() }

func (s site) prepare(program string, args ...string) *machine {
	m := &machine{Cmd: exec.CommandContext(s.t.Context(), program, args...), site: s}
	m.Dir, m.Stdout = s.folder, &m.stdout
	m.Env = append(os.Environ(), "COPPICE_JOIN="+s.read(siteRun+".join"), "TMPDIR="+s.t.TempDir())
	return m
}

func (m *machine) launch() *machine {
	log, err := os.CreateTemp(m.folder, "*.log")
	if err != nil {
		m.t.Fatal(err)
	}
	defer log.Close()
	m.Stderr, m.log = log, filepath.Base(log.Name())
	if err := m.Start(); err != nil {
		m.t.Fatal(err)
	}
	m.t.Cleanup(func() { _ = m.Wait() })
	return m
}

func (s site) search(args ...string) *machine {
	return s.start(append([]string{"search", "--run", siteRun, "--json"}, args...)...)
}

// coordinate starts a search that has no cores of its own.
func (s site) coordinate(args ...string) *machine {
	return s.search(append(args, "--listen", ":0", "--workers", "0")...).saying("Workers can join")
}

func (s site) worker(cores string) *machine {
	return s.start("worker", "--workers", cores, "--cache", s.t.TempDir())
}

func (m *machine) until(what string, holds func() bool) *machine {
	m.t.Helper()
	for deadline := time.Now().Add(time.Minute); !holds(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			m.t.Fatalf("waited a minute for: %s\n%s", what, m.read(m.log))
		}
	}
	return m
}

func (m *machine) saying(words string) *machine {
	m.t.Helper()
	return m.until(words, func() bool { return strings.Contains(m.read(m.log), words) })
}

func (m *machine) send(signal syscall.Signal) {
	if err := m.Process.Signal(signal); err != nil {
		m.t.Fatal(err)
	}
}

// machinesOutcome is the part of a search's JSON that bears on workers.
type machinesOutcome struct {
	Digest                  string
	Generation, Evaluations int
	Seconds                 float64
}

func (m *machine) finish() (outcome machinesOutcome) {
	m.t.Helper()
	// A search that fails prints nothing.
	_ = m.Wait()
	if json.Unmarshal(m.stdout.Bytes(), &outcome) != nil || outcome.Digest == "" {
		m.t.Fatalf("%v\n%s", m.ProcessState, m.read(m.log))
	}
	return outcome
}

// reaching waits for a checkpoint that satisfies a condition, and returns its generation.
func (m *machine) reaching(what string, holds func(*run.Snapshot) bool) (generation int) {
	m.t.Helper()
	m.until(what, func() bool {
		saved, err := run.Read(filepath.Join(m.folder, siteRun))
		if err != nil || saved.State == nil {
			return false
		}
		generation = saved.State.Generation
		return holds(saved)
	})
	return generation
}

// finishAfter stops a search once each of the workers has had a part in it, and
// a further generation has shown that no job from before then is left hanging.
func (m *machine) finishAfter(workers ...*machine) machinesOutcome {
	m.t.Helper()
	helped := m.reaching("every worker's results", func(saved *run.Snapshot) bool {
		return !slices.ContainsFunc(workers, func(worker *machine) bool { return saved.Workers[worker.name()] == 0 })
	})
	m.reaching("another generation", func(saved *run.Snapshot) bool { return saved.State.Generation > helped })
	m.send(syscall.SIGINT)
	return m.finish()
}

func (m *machine) name() string {
	host, _ := os.Hostname() // Without it, no worker is found.
	return fmt.Sprint(host, "/", m.Process.Pid)
}

// No scenario races the end of its search: each runs until it has shown what it is for.
func TestWorkersNeverChangeTheResult(t *testing.T) {
	t.Parallel()
	search := []string{"digits", "--sizes", "100,400", "--time", "3m"}
	var (
		mutex    sync.Mutex
		outcomes = map[string]machinesOutcome{}
	)
	scenarios := map[string]func(site) machinesOutcome{
		"one worker": func(s site) machinesOutcome {
			coordinator := s.coordinate(search...)
			return coordinator.finishAfter(s.worker("1"))
		},
		"three workers and a local core": func(s site) machinesOutcome {
			coordinator := s.search(append(search, "--listen", ":0", "--workers", "1")...).saying("Workers can join")
			return coordinator.finishAfter(s.worker("1"), s.worker("1"), s.worker("1"))
		},
		"a worker killed": func(s site) machinesOutcome {
			coordinator := s.coordinate(search...)
			// It says so with a job in hand.
			s.worker("2").saying("fetched data").send(syscall.SIGKILL)
			return coordinator.finishAfter(s.worker("1"))
		},
		"a worker frozen": func(s site) machinesOutcome {
			coordinator := s.coordinate(search...)
			s.worker("2").saying("fetched data").send(syscall.SIGSTOP)
			return coordinator.finishAfter(s.worker("1"))
		},
		"a worker frozen and thawed": func(s site) machinesOutcome {
			coordinator := s.coordinate(search...)
			frozen := s.worker("1").saying("fetched data")
			frozen.send(syscall.SIGSTOP)
			coordinator.saying("fell silent")
			frozen.send(syscall.SIGCONT)
			return coordinator.finishAfter(frozen)
		},
		"the coordinator killed": func(s site) machinesOutcome {
			coordinator := s.coordinate(search...)
			worker := s.worker("1")
			coordinator.reaching("the founders", isRunning)
			coordinator.send(syscall.SIGKILL)
			_ = coordinator.Wait()
			return s.start("resume", siteRun, "--json", "--listen", ":0", "--workers", "0", "--time", "3m").saying("joined").finishAfter(worker)
		},
	}
	t.Run("with", func(t *testing.T) {
		for name, scenario := range scenarios {
			t.Run(name, func(t *testing.T) {
				t.Parallel()
				s := newSite(t)
				got := scenario(s)
				s.expectTokenOnlyInJoinFile()
				mutex.Lock()
				defer mutex.Unlock()
				outcomes[name] = got
			})
		}
	})
	alone := newSite(t)
	for _, name := range slices.SortedFunc(maps.Keys(outcomes), func(a, b string) int { return outcomes[a].Generation - outcomes[b].Generation }) {
		got := outcomes[name]
		if want := alone.search(append(search, "--generations", fmt.Sprint(got.Generation))...).finish(); got.Digest != want.Digest {
			t.Errorf("%s: digest %q at generation %d, want %q", name, got.Digest, got.Generation, want.Digest)
		}
	}
}

func TestBusyPortLeavesNoRun(t *testing.T) {
	taken, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer taken.Close()
	for _, command := range []string{"search", "compare"} {
		var output bytes.Buffer
		folder := t.TempDir()
		status := Main([]string{command, "xor", "--run", filepath.Join(folder, "a.coppice"), "--listen", taken.Addr().String()}, nil, &output, &output)
		if left, _ := os.ReadDir(folder); status != exitBadInput || len(left) > 0 || !strings.Contains(output.String(), "cannot listen") {
			t.Errorf("%s: status %d, left %v: %s", command, status, left, &output)
		}
	}
}

func (s site) expectTokenOnlyInJoinFile() {
	token := strings.Split(s.read(siteRun+".join"), ":")[1]
	files, _ := os.ReadDir(s.folder)
	for _, file := range files {
		if strings.Contains(s.read(file.Name()), token) != (file.Name() == siteRun+".join") {
			s.t.Errorf("the token is in %s", file.Name())
		}
	}
}

func TestWorkerWithAWrongJoinStringOrBuildExits(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	s.coordinate("xor", "--time", "3m")
	expectRefusal := func(m *machine, reason string) {
		t.Helper()
		_ = m.saying(reason).Wait()
		if m.ProcessState.ExitCode() != exitBadInput {
			t.Errorf("%s: %v", reason, m.ProcessState)
		}
	}
	join := s.read(siteRun + ".join")
	for reason, secret := range map[string]string{"token is wrong": `:\w{26}:`, "certificate is not the one": `:\w{52}@`} {
		wrong := regexp.MustCompile(secret).ReplaceAllStringFunc(join, func(right string) string {
			return right[:1] + strings.Repeat("A", len(right)-2) + right[len(right)-1:]
		})
		expectRefusal(s.start("worker", "--join", wrong), reason)
	}
	if runtime.GOOS != "linux" {
		return // Elsewhere a program that has been changed may not start.
	}
	s.program = filepath.Join(t.TempDir(), "coppice")
	if out, err := exec.Command("sh", "-c", `cp "$(command -v coppice)" "$0" && echo >> "$0"`, s.program).CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	expectRefusal(s.worker("1"), "run the same build")
}

// BenchmarkRemoteCore runs one search on a local core and then on a worker's,
// and reports the ratio of their evaluations per second. The worker's time
// includes joining and fetching the data, which COPPICE_BENCH_DATA names.
func BenchmarkRemoteCore(b *testing.B) {
	search := []string{cmp.Or(os.Getenv("COPPICE_BENCH_DATA"), "digits"), "--sizes", "500,3000", "--work", "40"}
	var local, remote float64
	for b.Loop() {
		here := newSite(b).search(append(search, "--workers", "1")...).finish()
		s := newSite(b)
		coordinator := s.coordinate(search...)
		s.worker("1")
		there := coordinator.finish()
		if there.Digest != here.Digest {
			b.Fatal("the digests differ")
		}
		local += float64(here.Evaluations) / here.Seconds
		remote += float64(there.Evaluations) / there.Seconds
	}
	b.ReportMetric(local/float64(b.N), "local-evaluations/s")
	b.ReportMetric(100*remote/local, "%-of-local")
}
