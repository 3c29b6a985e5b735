package remote

import (
	"strings"
	"sync"
	"testing"

	"github.com/nats-io/nats-server/v2/server"
)

// existingCluster starts a server such as a user might have, and returns it with its host and port.
func existingCluster(t *testing.T) (*server.Server, string) {
	s, err := server.NewServer(&server.Options{
		Host: "127.0.0.1", Port: server.RANDOM_PORT, NoSigs: true,
		Username: "me", Password: "secret", JetStream: true, StoreDir: t.TempDir(), MaxPayload: 64 << 10,
	})
	check(t, err)
	s.Start()
	t.Cleanup(s.Shutdown)
	if !s.ReadyForConnections(requestTimeout) {
		t.Fatal("the server did not start")
	}
	return s, s.Addr().String()
}

func connectTo(url string) func(Options) (*Coordinator, error) {
	return func(options Options) (*Coordinator, error) {
		cluster, err := ParseCluster(url)
		if err != nil {
			return nil, err
		}
		return Connect(cluster, options)
	}
}

func TestRunsOnOneClusterDoNotMix(t *testing.T) {
	t.Parallel()
	s, address := existingCluster(t)
	connect := connectTo("nats://me:secret@" + address)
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
	_, address := existingCluster(t)
	connect, data := connectTo("nats://me:secret@"+address), load(t, "spirals", 1)
	first := openRig(t, Options{}, connect)
	first.startWorker("w", nil)
	first.expectAsLocal(data, newJob(data, 4, 1))
	first.conn.Close()
	second := openRig(t, Options{JoinFile: first.options.JoinFile}, connect)
	second.expectAsLocal(data, newJob(data, 4, 2))
}

func TestClusterCredentials(t *testing.T) {
	_, address := existingCluster(t)
	options := Options{JoinFile: t.TempDir() + "/run.join"}
	for _, url := range []string{"nats://me:hunter2@" + address, "nats://me:hunter2%zz@" + address} {
		if _, err := connectTo(url)(options); err == nil || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%s gave %v", url, err)
		}
	}
	t.Setenv("NATS_USER", "me")
	t.Setenv("NATS_PASSWORD", "secret")
	r := openRig(t, options, connectTo(address))
	r.startWorker("right", nil).await(t, "joined")
	t.Setenv("NATS_PASSWORD", "hunter2")
	expectRefusal(t, r.startWorker("wrong", nil), "check the NATS credentials")
	t.Setenv("NATS_CREDS", t.TempDir()+"/missing.creds")
	expectRefusal(t, r.startWorker("wrong", nil), "missing.creds")
}
