//go:build unix

package cli

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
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

func (s site) start(args ...string) *machine {
	log, err := os.CreateTemp(s.folder, "*.log")
	if err != nil {
		s.t.Fatal(err)
	}
	defer log.Close()
	m := &machine{Cmd: exec.CommandContext(s.t.Context(), s.program, args...), site: s, log: filepath.Base(log.Name())}
	m.Dir, m.Stdout, m.Stderr = s.folder, &m.stdout, log
	m.Env = append(os.Environ(), "COPPICE_JOIN="+s.read(siteRun+".join"), "TMPDIR="+s.t.TempDir())
	if err := m.Start(); err != nil {
		s.t.Fatal(err)
	}
	s.t.Cleanup(func() { _ = m.Wait() })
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
	for deadline := time.Now().Add(time.Minute); !holds(); time.Sleep(5 * time.Millisecond) {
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
	Digest      string
	Evaluations int
	Seconds     float64
	Workers     []workerJSON
}

func (m *machine) finish() (outcome machinesOutcome) {
	m.t.Helper()
	if err := m.Wait(); err != nil || json.Unmarshal(m.stdout.Bytes(), &outcome) != nil {
		m.t.Fatalf("%v\n%s", err, m.read(m.log))
	}
	return outcome
}

func (o machinesOutcome) by(worker *machine) int {
	for _, listed := range o.Workers {
		if strings.HasSuffix(listed.Name, fmt.Sprint("/", worker.Process.Pid)) {
			return listed.Evaluations
		}
	}
	return 0
}

func TestWorkersNeverChangeTheResult(t *testing.T) {
	t.Parallel()
	search := []string{"digits", "--sizes", "100,400", "--generations", "8", "--time", "3m"}
	want := newSite(t).search(search...).finish()
	for name, scenario := range map[string]func(site) (got machinesOutcome, needed []*machine){
		"one worker": func(s site) (machinesOutcome, []*machine) {
			coordinator := s.coordinate(search...)
			worker := s.worker("1")
			got := coordinator.finish()
			if got.by(worker) != got.Evaluations {
				s.t.Errorf("of %d evaluations, the worker did %d", got.Evaluations, got.by(worker))
			}
			return got, nil
		},
		"three workers": func(s site) (machinesOutcome, []*machine) {
			coordinator := s.coordinate(search...)
			var workers []*machine
			for i := range 3 {
				workers = append(workers, s.worker("1").saying("joined"))
				workers[i].send(syscall.SIGSTOP) // so that the last does not find the run over
			}
			for _, worker := range workers {
				worker.send(syscall.SIGCONT)
			}
			return coordinator.finish(), workers
		},
		"a worker and a local core": func(s site) (machinesOutcome, []*machine) {
			coordinator := s.search(append(search, "--listen", ":0", "--workers", "1")...).saying("Workers can join")
			coordinator.send(syscall.SIGSTOP) // while the worker starts
			worker := s.worker("1")
			time.Sleep(time.Second)
			coordinator.send(syscall.SIGCONT)
			return coordinator.finish(), []*machine{worker}
		},
		"a worker killed": func(s site) (machinesOutcome, []*machine) {
			coordinator := s.coordinate(search...)
			// It says so with a job in hand.
			s.worker("2").saying("fetched data").send(syscall.SIGKILL)
			second := s.worker("1")
			return coordinator.finish(), []*machine{second}
		},
		"a worker frozen": func(s site) (machinesOutcome, []*machine) {
			coordinator := s.coordinate(search...)
			frozen := s.worker("2").saying("fetched data")
			frozen.send(syscall.SIGSTOP)
			second := s.worker("1")
			return coordinator.finish(), []*machine{second}
		},
		"a worker frozen and thawed": func(s site) (machinesOutcome, []*machine) {
			coordinator := s.coordinate(search...)
			frozen := s.worker("2").saying("fetched data")
			frozen.send(syscall.SIGSTOP)
			coordinator.saying("fell silent")
			frozen.send(syscall.SIGCONT)
			return coordinator.finish(), []*machine{frozen}
		},
		"the coordinator killed": func(s site) (machinesOutcome, []*machine) {
			coordinator := s.coordinate(search...)
			worker := s.worker("1").saying("fetched data")
			coordinator.until("a checkpoint with results", func() bool {
				// The worker runs in short spells, so that the search cannot end first.
				worker.send(syscall.SIGCONT)
				time.Sleep(time.Millisecond)
				worker.send(syscall.SIGSTOP)
				time.Sleep(20 * time.Millisecond)
				saved, err := run.Read(filepath.Join(s.folder, siteRun))
				return err == nil && len(saved.Workers) > 0
			}).send(syscall.SIGKILL)
			_ = coordinator.Wait()
			worker.send(syscall.SIGCONT)
			resumed := s.start("resume", siteRun, "--json", "--listen", ":0", "--workers", "0", "--generations", "8", "--time", "3m")
			return resumed.saying("joined").finish(), []*machine{worker}
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := newSite(t)
			got, needed := scenario(s)
			if got.Digest != want.Digest || got.Digest == "" {
				t.Errorf("digest %q, want %q", got.Digest, want.Digest)
			}
			for _, worker := range needed {
				if got.by(worker) == 0 {
					t.Errorf("worker %d did nothing: %v", worker.Process.Pid, got.Workers)
				}
			}
			s.expectTokenOnlyInJoinFile()
		})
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
		if _ = m.saying(reason).Wait(); m.ProcessState.ExitCode() != exitBadInput {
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
