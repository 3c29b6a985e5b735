//go:build unix

package cli

import (
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"

	"github.com/coppice/coppice/evolve/run"
)

// onLoopback turns the manual's search into a small one, which ends at the generation $LAST.
var onLoopback = strings.NewReplacer(
	"mnist --config cluster --work 500000", `spirals --sizes 20,40 --json --run `+siteRun+` --generations "$LAST"`,
	"mnist.coppice", siteRun, "0.0.0.0:0", "127.0.0.1:0", "sleep 5", "sleep 0.1",
)

// submit runs a script as Slurm does: from its first line, with all its processes in one group.
func (s site) submit(script string, variables ...string) *machine {
	m := s.prepare("bash", "-c", onLoopback.Replace(script))
	m.Env = append(append(m.Env, "USER=me", "PATH="+s.folder+":"+os.Getenv("PATH")), variables...)
	m.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	m.Cancel = func() error { return syscall.Kill(-m.Process.Pid, syscall.SIGKILL) }
	return m.launch()
}

func (m *machine) preempt() {
	m.t.Helper()
	for _, signal := range []syscall.Signal{syscall.SIGCONT, syscall.SIGTERM} {
		if err := syscall.Kill(-m.Process.Pid, signal); err != nil {
			m.t.Fatal(err)
		}
	}
	_ = m.Wait()
	if m.ProcessState.ExitCode() != exitTerminated {
		m.t.Fatalf("%v\n%s", m.ProcessState, m.read(m.log))
	}
}

func TestTheManualsSlurmJobsOutlastPreemption(t *testing.T) {
	if _, err := exec.LookPath("bash"); err != nil && os.Getenv("COPPICE_REQUIRE_TOOLS") == "" {
		t.Skip("needs bash")
	}
	t.Parallel()
	scripts := regexp.MustCompile("(?s)```bash\n(.*?)```").FindAllStringSubmatch(readText(t, repository+"/docs/slurm.md"), -1)
	searchScript, workerScript, s := scripts[0][1], scripts[1][1], newSite(t)
	if err := os.WriteFile(filepath.Join(s.folder, "scancel"), []byte("#!/bin/sh\necho \"$@\" >> cancelled\n"), 0o700); err != nil {
		t.Fatal(err)
	}
	// The array starts first. The search gets no core, so it needs the workers to get anywhere.
	steady, unlucky := s.submit(workerScript, "SLURM_CPUS_PER_TASK=1"), s.submit(workerScript, "SLURM_CPUS_PER_TASK=1")
	search := s.submit(searchScript, "SLURM_CPUS_PER_TASK=0", "LAST=1000000")
	unlucky.saying("fetched data").preempt()
	search.reaching("the other worker's results", func(saved *run.Snapshot) bool { return saved.Workers[steady.name()] > 0 })
	search.preempt()
	last := fmt.Sprint(search.finish().Generation + 2)
	if s.read("cancelled") != "" {
		t.Error("a preempted search cancelled its workers")
	}

	// With its port taken, the search comes back at another address, as it would on another node.
	_, address, _ := strings.Cut(strings.TrimSpace(s.read(siteRun+".join")), "@")
	if taken, err := net.Listen("tcp", address); err == nil {
		defer taken.Close()
	}
	search = s.submit(searchScript, "SLURM_CPUS_PER_TASK=0", "LAST="+last).saying("the join string has changed")
	if got, want := search.finish(), newSite(t).search("spirals", "--sizes", "20,40", "--generations", last).finish(); got.Digest != want.Digest {
		t.Errorf("digest %s, want %s", got.Digest, want.Digest)
	}
	name := regexp.MustCompile(`--job-name=(\S+)`).FindStringSubmatch(workerScript)[1]
	if got := s.read("cancelled"); got != "--user=me --name="+name+"\n" || !search.ProcessState.Success() {
		t.Errorf("the finished search ended with %v, and cancelled %q", search.ProcessState, got)
	}
}
