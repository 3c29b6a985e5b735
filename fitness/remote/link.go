package remote

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
)

const requestTimeout = 10 * time.Second

var commonOptions = []nats.Option{
	nats.Name("coppice"), nats.PingInterval(requestTimeout), nats.MaxPingsOutstanding(3),
	// An account then needs no access to the replies that other programs get.
	nats.CustomInboxPrefix("coppice.inbox"),
}

// link is a connection as used during one coordinator's term.
type link struct {
	conn *nats.Conn
	js   jetstream.JetStream
	join Join
	// term is new for each coordinator, so that none hears the results meant for another.
	term   string
	outbox *outbox
}

func newLink(conn *nats.Conn, join Join, term string) link {
	js, _ := jetstream.New(conn, jetstream.WithDefaultTimeout(requestTimeout)) // The option is valid.
	return link{conn: conn, js: js, join: join, term: term, outbox: &outbox{sender: rand.Uint64()}}
}

// listen subscribes to some subjects, and to the requests for this link's payloads.
func (l *link) listen(handlers map[string]nats.MsgHandler) error {
	handlers[l.chunks(l.outbox.sender)] = l.sendChunk
	for subject, handler := range handlers {
		if _, err := l.conn.Subscribe(subject, handler); err != nil {
			return err
		}
	}
	return nil
}

func (l *link) request(ctx context.Context, subject string, message any, timeout time.Duration) ([]byte, error) {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	reply, err := l.conn.RequestWithContext(ctx, subject, encode(message))
	if err != nil {
		return nil, err
	}
	return reply.Data, nil
}

// onDenial reports what a server forbids, which fails no call: its caller would just wait for a reply.
func onDenial(conn *nats.Conn, report func(error)) {
	conn.SetErrorHandler(func(_ *nats.Conn, _ *nats.Subscription, err error) {
		switch {
		case errors.Is(err, nats.ErrPermissionViolation):
			report(fmt.Errorf("%w; allow the NATS user every subject that docs/nats.md lists", err))
		case errors.Is(err, nats.ErrMaxSubscriptionsExceeded):
			report(fmt.Errorf("%w; allow each connection four subscriptions, and one more for each core of a worker", err))
		}
	})
}

// runName needs to be particular only on a cluster, which runs may share.
func (j Join) runName() string { return cmp.Or(j.run, "run") }

func (l *link) streamName() string { return "coppice_" + l.join.runName() }

// The subjects of a run. Only that of heartbeats outlasts a coordinator.
func (l *link) heartbeats() string { return "coppice." + l.join.runName() + ".heartbeats" }
func (l *link) jobs() string       { return "coppice." + l.term + ".jobs" }
func (l *link) results() string    { return "coppice." + l.term + ".results" }
func (l *link) drops() string      { return "coppice." + l.term + ".drops" }

func (l *link) chunks(sender uint64) string {
	return fmt.Sprintf("coppice.%s.chunks.%x", l.term, sender)
}
