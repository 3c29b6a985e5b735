package remote

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"sync"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
)

// Options say how a coordinator works. None of them bears on a result.
type Options struct {
	// JoinFile is where the join string is kept.
	JoinFile string
	// Cores is how many jobs the coordinator runs itself at once. With zero it
	// runs only those that workers cannot do.
	Cores int
	// Width, unless zero, is the most jobs that the run asks for at once. The
	// coordinator says when that leaves cores idle.
	Width int
	// Notify, unless nil, is told of workers that come and go, a line at a time.
	// It must not call the coordinator.
	Notify func(line string)
}

// Coordinator shares jobs between its own cores and remote workers.
type Coordinator struct {
	link
	stream     jetstream.Stream
	options    Options
	build      build
	notify     *notifier
	stopServer func()
	// ctx ends if the server forbids something, and at Close, which then waits for the goroutines in busy.
	ctx    context.Context
	cancel context.CancelCauseFunc
	busy   sync.WaitGroup

	mutex sync.Mutex
	schedule
	peers         map[string]*peer
	evaluations   map[string]int
	remoteSeconds float64
}

// start makes a coordinator on a connection. earlier is the join string of the one before, if any.
func start(conn *nats.Conn, join, earlier Join, options Options, stopServer func()) (*Coordinator, error) {
	c := &Coordinator{
		link: newLink(conn, join, rand.Text()), options: options, notify: &notifier{show: options.Notify}, stopServer: stopServer,
		schedule: schedule{tasks: map[uint64]*task{}, paceWork: 0.01, paceSeconds: 0.01},
		peers:    map[string]*peer{}, evaluations: map[string]int{},
	}
	c.ctx, c.cancel = context.WithCancelCause(context.Background())
	onDenial(conn, func(err error) { c.cancel(fmt.Errorf("%s: %w", join, err)) })
	conn.SetClosedHandler(func(*nats.Conn) {
		c.cancel(fmt.Errorf("%s has closed the connection for good (%w); see the server's log", join, cmp.Or(conn.LastError(), nats.ErrConnectionClosed)))
	})
	conn.SetDisconnectErrHandler(func(_ *nats.Conn, err error) {
		if err != nil && c.ctx.Err() == nil {
			c.notify.printf("lost the connection to %s (%v), and will keep trying", join, err)
		}
	})
	err := c.open(earlier)
	if cause := cmp.Or(context.Cause(c.ctx), err); cause != nil {
		c.Close()
		return nil, cause
	}
	c.busy.Go(c.keepWatch)
	c.busy.Go(c.keepQueue)
	return c, nil
}

func (c *Coordinator) open(earlier Join) (err error) {
	c.build, err = ownBuild()
	if err != nil {
		return err
	}
	if _, err := c.request(c.ctx, c.heartbeats(), nil, silenceLimit()); err == nil {
		return fmt.Errorf("%s: another run is using this join string; delete the file to get a new one", c.options.JoinFile)
	}
	c.stream, err = c.createQueue()
	if err != nil {
		return err
	}
	if err := c.listen(map[string]nats.MsgHandler{c.results(): c.receive, c.heartbeats(): c.answerHeartbeat}); err != nil {
		return err
	}
	// These calls may first be needed in the night. A missing permission should show now.
	_ = c.stream.DeleteMsg(c.ctx, 1)
	if _, err := c.stream.Consumer(c.ctx, c.term); err != nil {
		return err
	}
	if len(earlier.servers) > 0 && earlier.secretText() != c.join.secretText() {
		c.notify.printf("the join string has changed; give the new one to workers that cannot read %s", c.options.JoinFile)
	}
	return writeSecret(c.options.JoinFile, c.join.secretText())
}

// Close stops all jobs and removes the queue. Workers wait for the next coordinator.
func (c *Coordinator) Close() {
	c.mutex.Lock()
	c.cancel(errClosed)
	c.mutex.Unlock()
	if c.stream != nil && c.conn.IsConnected() {
		c.removeQueue()
	}
	c.conn.Close()
	c.busy.Wait()
	c.stopServer()
}

// Address says where workers find the coordinator. It holds no secret.
func (c *Coordinator) Address() string { return c.join.String() }

// Cores returns how many jobs can run at once, here and on the workers that are present.
func (c *Coordinator) Cores() int {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	return c.options.Cores + c.remoteCores
}

// keepWatch does what only the passing of time calls for.
func (c *Coordinator) keepWatch() {
	ticker := time.NewTicker(heartbeatEvery / 40)
	defer ticker.Stop()
	for {
		select {
		case <-c.ctx.Done():
			return
		case <-ticker.C:
			c.mutex.Lock()
			c.dismissSilent()
			c.dispatch()
			c.copyLateJobs()
			c.mutex.Unlock()
		}
	}
}
