//go:build unix

package cli

import (
	"bufio"
	"fmt"
	"net"
	"strings"
	"syscall"
	"testing"
)

// muteCluster starts a server that accepts one client and answers none of its requests.
// It returns its address, and a channel that is closed at the first of them.
func muteCluster(t *testing.T) (string, <-chan struct{}) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { listener.Close() })
	asked := make(chan struct{})
	go func() {
		defer close(asked)
		conn, err := listener.Accept()
		if err != nil {
			return
		}
		t.Cleanup(func() { conn.Close() })
		fmt.Fprint(conn, "INFO {\"max_payload\":1048576,\"headers\":true}\r\n")
		for lines := bufio.NewScanner(conn); lines.Scan() && !strings.HasPrefix(lines.Text(), "PUB"); {
			if lines.Text() == "PING" {
				fmt.Fprint(conn, "PONG\r\n")
			}
		}
	}()
	return listener.Addr().String(), asked
}

// Left to itself, each of these commands would fail with status 2 when its requests time out.
func TestAMuteClusterHoldsUpNeitherTimeNorASignal(t *testing.T) {
	t.Parallel()
	for _, command := range []string{"search", "compare"} {
		address, _ := muteCluster(t)
		timed := newSite(t).start(command, "xor", "--nats", address, "--time", "1ms")
		address, asked := muteCluster(t)
		interrupted := newSite(t).start(command, "xor", "--nats", address)
		<-asked
		interrupted.send(syscall.SIGINT)
		_, _ = interrupted.Wait(), timed.saying("before the NATS cluster answered").Wait()
		if interrupted.ProcessState.ExitCode() != exitInterrupted || timed.ProcessState.ExitCode() != exitFailed {
			t.Errorf("%s: %v after a signal, and %v after its time", command, interrupted.ProcessState, timed.ProcessState)
		}
	}
}
