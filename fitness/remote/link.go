package remote

import (
	"cmp"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
)

const requestTimeout = 10 * time.Second

var commonOptions = []nats.Option{
	nats.Name("coppice"), nats.PingInterval(requestTimeout), nats.MaxPingsOutstanding(3),
	// The default handler writes to stderr. What matters fails a call as well.
	nats.ErrorHandler(func(*nats.Conn, *nats.Subscription, error) {}),
}

// link is a connection to the queue and the object store of one coordinator.
type link struct {
	conn *nats.Conn
	js   jetstream.JetStream
	// name is that of the run's stream and of its object store.
	name string
	// term is new for each coordinator, so that none hears the results meant for another.
	term  string
	store jetstream.ObjectStore
}

func newLink(conn *nats.Conn, join Join, term string) link {
	js, _ := jetstream.New(conn, jetstream.WithDefaultTimeout(requestTimeout)) // The option is valid.
	return link{conn: conn, js: js, name: "coppice_" + join.runName(), term: term}
}

// runName needs to be particular only on a cluster, which runs may share.
func (j Join) runName() string { return cmp.Or(j.run, "run") }

// The subjects of a run. Only that of heartbeats outlasts a coordinator.
func (j Join) heartbeats() string { return "coppice." + j.runName() + ".heartbeats" }
func (l *link) jobs() string      { return "coppice." + l.term + ".jobs" }
func (l *link) results() string   { return "coppice." + l.term + ".results" }
func (l *link) drops() string     { return "coppice." + l.term + ".drops" }
