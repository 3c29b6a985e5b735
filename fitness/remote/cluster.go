package remote

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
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
		return Cluster{}, errors.New("not a NATS URL; use nats://HOST:PORT or tls://HOST:PORT, with commas between several")
	}
	return Cluster{servers}, nil
}

// Connect starts a coordinator on an existing cluster. The run's subjects and
// streams carry a random name, which is kept in options.JoinFile.
func Connect(cluster Cluster, options Options) (*Coordinator, error) {
	earlier, err := readJoin(options.JoinFile)
	if err != nil {
		return nil, err
	}
	join := Join{run: cmp.Or(earlier.run, rand.Text()), servers: cluster.servers}
	conn, err := join.dial(nats.MaxReconnects(-1))
	if err != nil {
		return nil, fmt.Errorf("cannot connect to %s: %w; check the URL and the credentials", join, err)
	}
	return start(conn, join, earlier, options, func() {})
}

// credentialsFromEnvironment reads the variables that the nats command reads.
func credentialsFromEnvironment() []nats.Option {
	var options []nats.Option
	add := func(variable string, option func(value string) nats.Option) {
		if value := os.Getenv(variable); value != "" {
			options = append(options, option(value))
		}
	}
	add("NATS_USER", func(user string) nats.Option { return nats.UserInfo(user, os.Getenv("NATS_PASSWORD")) })
	add("NATS_TOKEN", nats.Token)
	add("NATS_CREDS", func(file string) nats.Option { return nats.UserCredentials(file) })
	add("NATS_CA", func(file string) nats.Option { return nats.RootCAs(file) })
	add("NATS_CERT", func(file string) nats.Option { return nats.ClientCert(file, os.Getenv("NATS_KEY")) })
	add("NATS_NKEY", func(file string) nats.Option {
		option, err := nats.NkeyOptionFromSeed(file)
		if err != nil {
			return func(*nats.Options) error { return err }
		}
		return option
	})
	return options
}
