package run

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"os/exec"
	"strconv"
	"testing"
	"time"

	"github.com/coppice/coppice/fitness"
)

const victimVariable = "COPPICE_TEST_VICTIM"

// TestMain turns the test binary into a search that is to be killed, if asked.
// That search commits all the time, so that many kills land in a commit.
func TestMain(m *testing.M) {
	if path := os.Getenv(victimVariable); path != "" {
		checkpointEvery = 2 * time.Millisecond
		plan := cheapPlan(Budget{Time: time.Minute, Workers: must(strconv.Atoi(os.Args[1]))})
		if saved, err := Read(path); err == nil && saved.Reading.FirstRelease {
			plan = releasedPlan(plan.Budget)
		}
		fitness.Fingerprint() // so that the delays are not spent on it
		fmt.Println("ready")
		must(Search(context.Background(), path, plan))
		return
	}
	os.Exit(m.Run())
}

// killWhen starts a search, and kills it when wait returns.
func killWhen(t *testing.T, path string, workers int, wait func()) {
	t.Helper()
	victim := exec.Command(os.Args[0], strconv.Itoa(workers))
	victim.Env, victim.Stderr = append(os.Environ(), victimVariable+"="+path), os.Stderr
	output := must(victim.StdoutPipe())
	if err := victim.Start(); err != nil {
		t.Fatal(err)
	}
	must(bufio.NewReader(output).ReadString('\n'))
	wait()
	if err := victim.Process.Kill(); err != nil {
		t.Fatal(err)
	}
	_ = victim.Wait()
	if victim.ProcessState.ExitCode() == 2 {
		t.Fatal("the search panicked")
	}
}

func TestKillsLeaveNoTrace(t *testing.T) {
	if testing.Short() {
		t.Skip("dozens of processes")
	}
	random := rand.New(rand.NewPCG(1, 1))
	found := map[string]int{}
	for kills := 0; kills < 60; {
		path, generation := tempRun(t), 0
		// The delays grow until the search gets somewhere, however slow the machine.
		longest := 4 * time.Millisecond
		for enough := found["evolving"] + 10; found["evolving"] < enough || generation == 0; kills++ {
			killWhen(t, path, 1+random.IntN(8), func() { time.Sleep(time.Duration(random.Int64N(int64(longest)))) })
			saved, err := Read(path)
			switch {
			case errors.Is(err, fs.ErrNotExist):
				found["no file"]++
			case err != nil:
				t.Fatal(err)
			case saved.Running:
				t.Fatal("a killed search is said to be running")
			case saved.State == nil:
				found["founding"]++
			case saved.State.Generation < generation:
				t.Fatalf("the run went back from generation %d to %d", generation, saved.State.Generation)
			default:
				generation = saved.State.Generation
				found["evolving"]++
			}
			if generation == 0 {
				longest += longest / 2
			}
		}
		budget := Budget{Generations: generation + 1}
		expectSameRun(t, search(path, budget), search("", budget))
	}
	t.Log("kills by what they left:", found)
}
