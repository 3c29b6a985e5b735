package remote

import (
	"bufio"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"runtime"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding/unicode"
)

func expectRefusal(t *testing.T, h *testWorker, reason string) {
	t.Helper()
	select {
	case err := <-h.ended:
		if !errors.Is(err, ErrRefused) || !strings.Contains(err.Error(), reason) || h.Join.token != "" && strings.Contains(err.Error(), h.Join.token) {
			t.Errorf("got %v, want a refusal for %q with no token in it", err, reason)
		}
	case <-time.After(time.Minute):
		t.Errorf("no refusal for %q", reason)
	}
}

func TestWrongWorkersAreRefusedWithTheReason(t *testing.T) {
	t.Parallel()
	r := newRig(t, Options{})
	stranger, err := newIdentity("", "another key")
	check(t, err)
	for reason, alter := range map[string]func(*testWorker){
		"token is wrong":             func(h *testWorker) { h.Join.token = rand.Text() },
		"certificate is not the one": func(h *testWorker) { h.Join.pin = stranger.pin },
		"version v0.0.1":             func(h *testWorker) { h.self.Build.Program = "v0.0.1" },
		"fingerprint is 0123":        func(h *testWorker) { h.self.Build.Fingerprint = "0123" },
	} {
		expectRefusal(t, r.startWorker("wrong", alter), reason)
	}
	if r.count("joined") != 0 || r.count("turned away") != 2 {
		t.Errorf("the coordinator said %q", r.lines)
	}
}

func TestClientWithoutTLSIsRefused(t *testing.T) {
	t.Parallel()
	r := newRig(t, Options{})
	conn, err := net.Dial("tcp", r.Address())
	check(t, err)
	defer conn.Close()
	check(t, conn.SetDeadline(time.Now().Add(time.Minute)))
	reader := bufio.NewReader(conn)
	greeting, err := reader.ReadString('\n')
	check(t, err)
	fmt.Fprintf(conn, "CONNECT {\"auth_token\":%q}\r\nPING\r\n", r.join.token)
	reply, err := io.ReadAll(reader)
	if !strings.Contains(greeting, `"tls_required":true`) || strings.Contains(string(reply), "PONG") || errors.Is(err, os.ErrDeadlineExceeded) {
		t.Errorf("greeting %q, reply %q, error %v", greeting, reply, err)
	}
}

func TestJoinStringAndWorkerOutlastARestart(t *testing.T) {
	t.Parallel()
	first, data := newRig(t, Options{}), load(t, "spirals", 1)
	h, path := first.startWorker("w", nil), first.options.JoinFile
	first.expectAsLocal(data, newJob(data, 4, 1))
	first.close()
	h.await(t, "waiting for the coordinator")
	check(t, os.Chmod(path, 0o644))

	second := newRig(t, Options{JoinFile: path})
	if second.join.secretText() != first.join.secretText() {
		t.Fatal("the join string changed")
	}
	second.expectAsLocal(data, newJob(data, 4, 2))
	for _, secret := range []string{path, path + ".key"} {
		if info, err := os.Stat(secret); err != nil || runtime.GOOS != "windows" && info.Mode().Perm() != 0o600 {
			t.Errorf("%s: %v, %v", secret, info, err)
		}
	}
}

func TestWorkerFollowsItsFileToAnotherAddress(t *testing.T) {
	t.Parallel()
	first, data := newRig(t, Options{}), load(t, "spirals", 1)
	path := first.options.JoinFile
	first.startWorker("w", func(h *testWorker) { h.JoinFile = path }).await(t, "joined")
	elsewhere := newRig(t, Options{JoinFile: path})
	first.close()
	elsewhere.await(t, "the join string has changed")
	elsewhere.expectAsLocal(data, newJob(data, 4, 1))
}

func TestDeletingEitherFileRevokesTheJoinString(t *testing.T) {
	t.Parallel()
	for _, suffix := range []string{"", ".key"} {
		first := newRig(t, Options{})
		first.close()
		check(t, os.Remove(first.options.JoinFile+suffix))
		if second := newRig(t, Options{JoinFile: first.options.JoinFile}); second.join.token == first.join.token || second.join.pin == first.join.pin {
			t.Errorf("without RUN.join%s, the token or the key stayed", suffix)
		}
	}
}

func TestAKillWouldLeaveNoTemporaryFolder(t *testing.T) {
	options, temporary := Options{JoinFile: t.TempDir() + "/run.join"}, t.TempDir()
	t.Setenv("TMPDIR", temporary)
	t.Setenv("TMP", temporary)
	r, data := newRig(t, options), load(t, "spirals", 1)
	r.startWorker("w", nil)
	r.expectAsLocal(data, newJob(data, 4, 1))
	if left, err := os.ReadDir(temporary); err != nil || len(left) > 0 {
		t.Errorf("a running coordinator has %v, %v", left, err)
	}
}

func TestPortInUseIsAnError(t *testing.T) {
	t.Parallel()
	address, err := ParseAddress(newRig(t, Options{}).Address())
	check(t, err)
	if _, err := Listen(address, Options{JoinFile: t.TempDir() + "/run.join"}); err == nil || !strings.Contains(err.Error(), "cannot listen") {
		t.Errorf("got %v", err)
	}
}

func TestAddresses(t *testing.T) {
	for text, want := range map[string]string{
		":4222": "127.0.0.1:4222", "4222": "127.0.0.1:4222", "[::1]:1": "[::1]:1", "localhost:0": "localhost:0",
		"": "", "localhost": "", ":65536": "", ":-1": "", "::1:4222": "", "nats://localhost:4222": "",
	} {
		if address, err := ParseAddress(text); (err != nil) != (want == "") || err == nil && address.reachableAt()[0] != want {
			t.Errorf("%q gave %v, %v", text, address, err)
		}
	}
	for _, server := range (Address{"0.0.0.0", 1}).reachableAt() {
		if server == "0.0.0.0:1" {
			t.Error("workers are sent to the wildcard address")
		}
	}
}

func TestJoinStrings(t *testing.T) {
	self, err := newIdentity(rand.Text(), "key")
	check(t, err)
	for want, join := range map[string]Join{
		"localhost:1, [::1]:2": {token: self.token, pin: self.pin, servers: []string{"localhost:1", "[::1]:2"}},
		"localhost:1":          {run: rand.Text(), servers: []string{"tls://me:secret@localhost:1"}},
	} {
		text := join.secretText()
		for _, saved := range []string{"\ufeff " + text + "\r\n", must(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text))} {
			if parsed, err := ParseJoin(saved); err != nil || parsed.secretText() != text || fmt.Sprint(parsed) != want {
				t.Errorf("%q gave %v, %v", saved, parsed, err)
			}
		}
		for _, damaged := range []string{"", text[1:], text[:30], text[:20] + text[21:], text + " x"} {
			if _, err := ParseJoin(damaged); err == nil {
				t.Errorf("%q was taken", damaged)
			}
		}
	}
}
