package remote

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/nats-io/nats-server/v2/server"
)

// usersServer is a NATS server on loopback such as a user might have.
type usersServer struct {
	*server.Server
	t       *testing.T
	address string
	file    string
	storage string
}

// startUsersServer starts a server with JetStream and the given configuration.
func startUsersServer(t *testing.T, config string) *usersServer {
	s := &usersServer{t: t, address: "127.0.0.1:-1", file: filepath.Join(t.TempDir(), "server.conf")}
	s.start(config)
	return s
}

// start begins with empty storage, at the address that the server had before.
func (s *usersServer) start(config string) {
	s.storage = s.t.TempDir()
	s.configure(config)
	options, err := server.ProcessConfigFile(s.file)
	check(s.t, err)
	options.NoSigs = true
	s.Server, err = server.NewServer(options)
	check(s.t, err)
	s.Start()
	s.t.Cleanup(s.Shutdown)
	if !s.ReadyForConnections(requestTimeout) {
		s.t.Fatal("the server did not start")
	}
	s.address = s.Addr().String()
}

func (s *usersServer) configure(config string) {
	common := fmt.Sprintf("listen: %q\njetstream {store_dir: %q}\n", s.address, s.storage)
	check(s.t, os.WriteFile(s.file, []byte(common+config), 0o600))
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

// connectError returns why a coordinator does not start.
func connectError(t *testing.T, url string) string {
	c, err := connectTo(url)(Options{JoinFile: filepath.Join(t.TempDir(), "run.join")})
	if err != nil {
		return err.Error()
	}
	c.Close()
	return ""
}
