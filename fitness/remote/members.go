package remote

import (
	"fmt"
	"time"

	"github.com/nats-io/nats.go"
)

// member is a worker that has joined at some time.
type member struct {
	name string
	// cores is zero while it is absent.
	cores   int
	heard   time.Time
	faults  int
	refusal string
}

// greet answers a heartbeat. An empty one comes from a coordinator that is
// starting, and any reply tells it that the run is taken.
func (c *Coordinator) greet(message *nats.Msg) {
	reply := welcome{Refusal: "the heartbeat is unreadable; run the same build on both"}
	if beat, err := decode[heartbeat](message.Data); err == nil {
		reply = c.admit(beat)
	}
	_ = message.Respond(encode(reply)) // The worker asks again.
}

func (c *Coordinator) admit(beat heartbeat) welcome {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	worker := c.members[beat.ID]
	if worker == nil {
		worker = &member{name: fmt.Sprintf("%.80s", beat.Name)}
		c.members[beat.ID] = worker
		if refusal := c.build.refusal(beat.Build); refusal != "" {
			c.turnAway(worker, refusal)
		}
	}
	if worker.refusal != "" {
		return welcome{Refusal: worker.refusal}
	}
	worker.heard = time.Now()
	switch cores := min(max(beat.Cores, 0), mostCores); cores {
	case worker.cores:
	case 0:
		c.setCores(worker, 0, "left")
	default:
		c.setCores(worker, cores, "joined")
		if all := c.options.Cores + c.remoteCores; c.options.Width > 0 && all > c.options.Width {
			c.notify.printf("a generation is %d wide, too narrow for the %d cores present; a new run with --config cluster or more members would use them",
				c.options.Width, all)
		}
		c.dispatch()
	}
	reply := welcome{Term: c.term}
	for _, id := range beat.Tasks {
		if t := c.tasks[id]; t != nil && len(t.offers) > 0 {
			t.held = worker.heard
		} else {
			reply.Settled = append(reply.Settled, id)
		}
	}
	return reply
}

// The methods below need the mutex held.

func (c *Coordinator) setCores(worker *member, cores int, event string) {
	c.remoteCores += cores - worker.cores
	worker.cores = cores
	c.notify.printf("worker %s %s (cores: %d local, %d remote)", worker.name, event, c.options.Cores, c.remoteCores)
}

func (c *Coordinator) turnAway(worker *member, refusal string) {
	c.remoteCores -= worker.cores
	worker.cores, worker.refusal = 0, refusal
	c.notify.printf("worker %s was turned away: %s", worker.name, refusal)
}

func (c *Coordinator) dismissSilent() {
	for _, worker := range c.members {
		if worker.cores > 0 && time.Since(worker.heard) > patience() {
			c.setCores(worker, 0, "fell silent")
		}
	}
}
