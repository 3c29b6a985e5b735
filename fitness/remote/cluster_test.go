package remote

import (
	"strings"
	"sync"
	"testing"

	"github.com/coppice/coppice/fitness"
)

const smallMessages = "max_payload: 8KB"

func TestRunsOnOneClusterDoNotMix(t *testing.T) {
	t.Parallel()
	s := startUsersServer(t, smallMessages)
	connect := connectTo(s.address)
	rigs := map[string]*rig{"spirals": openRig(t, Options{}, connect), "digits": openRig(t, Options{}, connect)}
	var evaluating sync.WaitGroup
	for name, r := range rigs {
		data := load(t, name, 1)
		r.startWorker(name, nil)
		evaluating.Go(func() { r.expectAsLocal(data, newJob(data, 4, 1), newJob(data, 4, 2), newJob(data, 60, 3)) })
	}
	evaluating.Wait()

	options := Options{JoinFile: rigs["digits"].options.JoinFile}
	if _, err := connect(options); err == nil || !strings.Contains(err.Error(), "another run is using") {
		t.Errorf("a second coordinator for one join string gave %v", err)
	}
	for name, r := range rigs {
		r.expectCounts(map[string]int{name: 3})
		r.close()
	}
	if left := s.GlobalAccount().JetStreamUsage().Streams; left != 0 {
		t.Errorf("%d streams were left behind", left)
	}
}

func TestWorkerFollowsACoordinatorThatDiedOnACluster(t *testing.T) {
	t.Parallel()
	connect, data := connectTo(startUsersServer(t, "").address), load(t, "spirals", 1)
	first := openRig(t, Options{}, connect)
	first.startWorker("w", nil)
	first.expectAsLocal(data, newJob(data, 4, 1))
	first.conn.Close()
	second := openRig(t, Options{JoinFile: first.options.JoinFile}, connect)
	second.expectAsLocal(data, newJob(data, 4, 2))
}

func TestAClusterThatComesBackEmptyIsSetUpAgain(t *testing.T) {
	t.Parallel()
	s, data := startUsersServer(t, ""), load(t, "spirals", 1)
	r := openRig(t, Options{}, connectTo(s.address))
	first := r.startWorker("first", stuck)
	var evaluating sync.WaitGroup
	evaluating.Go(func() { r.expectAsLocal(data, newJob(data, 4, 1)) })
	first.await(t, "took a job")
	second := r.startWorker("second", nil)
	s.Shutdown()
	first.quit()
	second.await(t, "waiting")
	s.start("")
	r.await(t, "lost the connection")
	r.await(t, "set up again")
	evaluating.Wait()
	r.expectAsLocal(data, newJob(data, 4, 2))
	r.expectCounts(map[string]int{"second": 2})
}

func TestNothingPilesUpOnACluster(t *testing.T) {
	t.Parallel()
	s, data := startUsersServer(t, smallMessages), load(t, "digits", 1)
	r := openRig(t, Options{}, connectTo(s.address))
	r.startWorker("w", nil)
	var jobs []fitness.Job
	for seed := range uint64(30) {
		jobs = append(jobs, newJob(data, 1+int(seed), seed))
	}
	r.expectAsLocal(data, jobs...)
	eventually(t, "the account to be empty, and the outbox to hold only the data", func() bool {
		held := 0
		for range r.outbox.contents.Range {
			held++
		}
		usage := s.GlobalAccount().JetStreamUsage()
		return usage.Store == 0 && usage.Streams == 1 && held == 1
	})
}
