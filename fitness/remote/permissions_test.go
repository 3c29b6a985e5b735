package remote

import (
	"os"
	"regexp"
	"strings"
	"sync"
	"testing"
)

// manualsPermissions returns a configuration whose two users have just the permissions that the manual lists.
func manualsPermissions(t *testing.T) string {
	page, err := os.ReadFile("../../docs/nats.md")
	check(t, err)
	return strings.Split(string(page), "```")[1] + `authorization {users: [
		{user: coordinator, password: secret, permissions: $COORDINATOR}
		{user: worker, password: secret, permissions: $WORKER}
	]}`
}

func (s *usersServer) url(user string) string { return "nats://" + user + ":secret@" + s.address }

func (s *usersServer) asWorker(h *testWorker) { h.Join.servers = []string{s.url("worker")} }

func TestTheManualsPermissionsAreEnough(t *testing.T) {
	t.Parallel()
	s, data := startUsersServer(t, manualsPermissions(t)), load(t, "digits", 1)
	r := openRig(t, Options{}, connectTo(s.url("coordinator")))
	// A stuck worker has a job kept alive, copied and withdrawn.
	slow := r.startWorker("stuck", func(h *testWorker) { s.asWorker(h); stuck(h) })
	var evaluating sync.WaitGroup
	evaluating.Go(func() { r.expectAsLocal(data, newJob(data, 60, 1)) })
	slow.await(t, "took a job")
	sound := r.startWorker("sound", s.asWorker)
	evaluating.Wait()
	slow.await(t, "dropped a job")
	slow.quit()
	check(t, r.js.DeleteStream(t.Context(), r.streamName()))
	r.expectAsLocal(data, newJob(data, 4, 2))
	r.expectCounts(map[string]int{"sound": 2})
	r.close()
	if left := s.GlobalAccount().JetStreamUsage().Streams; left > 0 || len(sound.ended) > 0 || strings.Contains((<-slow.ended).Error(), "Violation") {
		t.Errorf("%d streams are left, or a worker was refused", left)
	}
}

func TestEachMissingPermissionIsAnErrorThatNamesIt(t *testing.T) {
	t.Parallel()
	config, data := manualsPermissions(t), load(t, "spirals", 1)
	subjects := regexp.MustCompile(`"([^"*>]+)[^"]*"`).FindAllStringSubmatchIndex(config, -1)
	if len(subjects) == 0 {
		t.Fatal("the manual lists no subjects")
	}
	for _, at := range subjects {
		s := startUsersServer(t, config[:at[0]]+`"other"`+config[at[1]:])
		want := ` to "` + config[at[2]:at[3]]
		if at[0] < strings.Index(config, "WORKER") {
			if got := connectError(t, s.url("coordinator")); !strings.Contains(got, want) || !strings.Contains(got, "docs/nats.md") {
				t.Errorf("a coordinator with no right%s gave %q", want, got)
			}
			continue
		}
		r := openRig(t, Options{}, connectTo(s.url("coordinator")))
		var evaluating sync.WaitGroup
		evaluating.Go(func() { _, _ = r.Evaluator(data).Evaluate(t.Context(), newJob(data, 4, 1)) })
		expectRefusal(t, r.startWorker("w", s.asWorker), want)
		r.close()
		evaluating.Wait()
	}
}

func TestAPermissionThatIsTakenAwayEndsTheRun(t *testing.T) {
	t.Parallel()
	config, data := manualsPermissions(t), load(t, "spirals", 1)
	s := startUsersServer(t, config)
	r := openRig(t, Options{}, connectTo(s.url("coordinator")))
	s.address = "127.0.0.1:-1"
	s.configure(strings.Replace(config, "CONSUMER.INFO", "OTHER", 1))
	check(t, s.Reload())
	if _, err := r.Evaluator(data).Evaluate(t.Context(), newJob(data, 4, 1)); err == nil || !strings.Contains(err.Error(), "$JS.API.CONSUMER.INFO.") {
		t.Errorf("got %v", err)
	}
}
