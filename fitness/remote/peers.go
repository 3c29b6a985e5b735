package remote

import (
	"fmt"
	"time"

	"github.com/nats-io/nats.go"
)

// peer is a worker that has joined at some time.
type peer struct {
	name string
	// cores is zero while it is absent.
	cores     int
	heard     time.Time
	faults    int
	refusal   string
	chunkSize chunkSize
}

// answerHeartbeat answers a heartbeat. A blank one comes from a coordinator that is
// starting, and any reply tells it that the run is taken.
func (c *Coordinator) answerHeartbeat(message *nats.Msg) {
	reply := heartbeatReply{Refusal: "the heartbeat is unreadable; run the same build on both"}
	if beat, err := decode[heartbeat](message.Data); err == nil && beat.ID != "" {
		reply = c.admit(beat)
	}
	_ = message.Respond(encode(reply)) // The worker asks again.
}

func (c *Coordinator) admit(beat heartbeat) heartbeatReply {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	worker := c.peers[beat.ID]
	if worker == nil {
		worker = &peer{name: fmt.Sprintf("%.80s", beat.Name)}
		c.peers[beat.ID] = worker
		if refusal := c.build.refusal(beat.Build); refusal != "" {
			c.refuse(worker, refusal)
		}
	}
	if worker.refusal != "" {
		return heartbeatReply{Refusal: worker.refusal}
	}
	worker.heard = time.Now()
	switch cores := min(max(beat.Cores, 0), maxCores); cores {
	case worker.cores:
	case 0:
		c.setCores(worker, 0, "left")
	default:
		c.setCores(worker, cores, "joined")
		if all := c.options.Cores + c.remoteCores; c.options.Width > 0 && all > c.options.Width {
			c.notify.printf("a generation is %d wide, too narrow for the %d cores present; a new run with --config cluster or more members would use them",
				c.options.Width, all)
		}
		if c.remoteCores > c.maxOffers {
			c.notify.printf("the NATS account lets workers hold %d jobs at once, too few for their %d cores; raise its max_ack_pending", c.maxOffers, c.remoteCores)
		}
		c.dispatch()
	}
	reply := heartbeatReply{Term: c.term}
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

func (c *Coordinator) setCores(worker *peer, cores int, event string) {
	c.remoteCores += cores - worker.cores
	worker.cores = cores
	c.notify.printf("worker %s %s (cores: %d local, %d remote)", worker.name, event, c.options.Cores, c.remoteCores)
}

func (c *Coordinator) refuse(worker *peer, refusal string) {
	c.remoteCores -= worker.cores
	worker.cores, worker.refusal = 0, refusal
	c.notify.printf("worker %s was turned away: %s", worker.name, refusal)
}

func (c *Coordinator) dismissSilent() {
	for _, worker := range c.peers {
		if worker.cores > 0 && time.Since(worker.heard) > silenceLimit() {
			c.setCores(worker, 0, "fell silent")
		}
	}
}
