package remote

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"strings"

	"github.com/nats-io/nats.go"
)

// Cluster is the servers of an existing NATS cluster that has JetStream.
type Cluster struct{ servers []string }

// ParseCluster reads URLs with commas between them. They may hold a password,
// so its error quotes none of them.
func ParseCluster(urls string) (Cluster, error) {
	servers := strings.Fields(strings.ReplaceAll(urls, ",", " "))
	if len(Join{servers: servers}.hosts()) == 0 {
		return Cluster{}, errors.New("not a NATS URL; use nats://HOST:PORT or tls://HOST:PORT, with commas between several, and percent-encode any punctuation in a password")
	}
	return Cluster{servers}, nil
}

// Connect starts a coordinator on an existing cluster. The run's subjects and
// stream carry a random name, which is kept in options.JoinFile.
func Connect(cluster Cluster, options Options) (*Coordinator, error) {
	earlier, err := readJoin(options.JoinFile)
	if err != nil {
		return nil, err
	}
	join := Join{run: cmp.Or(earlier.run, rand.Text()), servers: cluster.servers}
	conn, err := join.dial(nats.MaxReconnects(-1), nats.IgnoreAuthErrorAbort())
	if err != nil {
		return nil, fmt.Errorf("cannot connect to %s: %w; check the URL and the credentials", join, err)
	}
	return start(conn, join, earlier, options, func() {})
}
