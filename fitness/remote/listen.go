package remote

import (
	"cmp"
	"crypto/tls"
	"errors"
	"fmt"
	"math"
	"net"
	"os"

	"github.com/nats-io/nats-server/v2/server"
	"github.com/nats-io/nats.go"
)

// Listen starts a coordinator with a NATS server of its own, which demands TLS
// and a token. It writes the join string to options.JoinFile and the private
// key beside it, and takes both up again if they exist.
func Listen(address Address, options Options) (*Coordinator, error) {
	earlier, err := readJoin(options.JoinFile)
	if err != nil {
		return nil, err
	}
	keyFile := options.JoinFile + ".key"
	self, err := loadIdentity(earlier, keyFile)
	if err != nil {
		return nil, err
	}
	if address.port == 0 && earlier.pin != "" {
		address = address.preferring(earlier)
	}
	embedded, err := startServer(address, self)
	if err != nil {
		return nil, err
	}
	stop := embedded.Shutdown
	address.port = embedded.Addr().(*net.TCPAddr).Port
	join := Join{token: self.token, pin: self.pin, servers: address.reachableAt()}
	if err := writeSecret(keyFile, self.secret); err != nil {
		stop()
		return nil, err
	}
	conn, err := nats.Connect("", append([]nats.Option{nats.InProcessServer(embedded), nats.Token(self.token)}, commonOptions...)...)
	if err != nil {
		stop()
		return nil, err
	}
	return start(conn, join, earlier, options, stop)
}

func startServer(address Address, self identity) (*server.Server, error) {
	// JetStream insists on a folder to start in, but streams in memory never use
	// it. It goes at once, so that a kill leaves nothing behind.
	folder, err := os.MkdirTemp("", "coppice-nats-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(folder)
	embedded, err := server.NewServer(&server.Options{
		Host: address.host, Port: cmp.Or(address.port, server.RANDOM_PORT), NoSigs: true,
		Authorization: self.token, AuthTimeout: requestTimeout.Seconds(),
		TLSConfig:  &tls.Config{Certificates: []tls.Certificate{self.certificate}, MinVersion: tls.VersionTLS13},
		TLSTimeout: requestTimeout.Seconds(),
		JetStream:  true, StoreDir: folder, JetStreamMaxMemory: math.MaxInt64 / 2, JetStreamMaxStore: 1,
	})
	if err != nil {
		return nil, err
	}
	failure := make(fatalLog, 1)
	embedded.SetLogger(failure, false, false)
	embedded.Start()
	select {
	case err = <-failure:
	default:
		if embedded.ReadyForConnections(requestTimeout) {
			return embedded, nil
		}
		err = errors.New("the NATS server did not start")
	}
	embedded.Shutdown()
	return nil, fmt.Errorf("cannot listen: %w; choose another address", err)
}

// fatalLog is a server's logger that keeps only the reason why it could not start.
type fatalLog chan error

func (f fatalLog) Fatalf(format string, args ...any) {
	reason := fmt.Errorf(format, args...)
	for _, arg := range args {
		if cause, ok := arg.(error); ok {
			reason = cause
		}
	}
	select {
	case f <- reason:
	default:
	}
}

func (fatalLog) Noticef(string, ...any) {}
func (fatalLog) Warnf(string, ...any)   {}
func (fatalLog) Errorf(string, ...any)  {}
func (fatalLog) Debugf(string, ...any)  {}
func (fatalLog) Tracef(string, ...any)  {}
