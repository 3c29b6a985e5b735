package remote

import (
	"crypto/rand"
	mathrand "math/rand/v2"
	"runtime"
	"strings"
	"testing"

	"github.com/coppice/coppice/fitness"
	"github.com/coppice/coppice/network/networktest"
)

func FuzzJoin(f *testing.F) {
	for _, seed := range []string{
		"coppice:" + rand.Text() + ":" + rand.Text() + rand.Text() + "@localhost:1,[::1]:2",
		"coppice:" + rand.Text() + "@tls://me:secret@localhost:1,token@localhost",
		"nats://me:secret@localhost", ":4222",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if address, err := ParseAddress(text); err == nil && (address.host == "" || address.port < 0 || address.port > 65535) {
			t.Errorf("the address is %v", address)
		}
		if cluster, err := ParseCluster(text); err == nil {
			// Workers must be able to read what the coordinator writes.
			written := Join{run: rand.Text(), servers: cluster.servers}.secretText()
			if read, err := ParseJoin(written); err != nil || read.secretText() != written {
				t.Errorf("%q came back as %q, %v", written, read.secretText(), err)
			}
		}
		join, err := ParseJoin(text)
		if err != nil {
			return
		}
		if again, err := ParseJoin(join.secretText()); err != nil || again.secretText() != join.secretText() {
			t.Errorf("%q came back as %q, %v", join.secretText(), again.secretText(), err)
		}
		if shown := join.String(); shown == "" || strings.Contains(shown, "@") {
			t.Errorf("it is shown as %q", shown)
		}
	})
}

// A password with one of these characters would be taken for a host and a port, which messages show.
func TestAPasswordThatNeedsEscapingIsRefused(t *testing.T) {
	for _, password := range []string{"123/abc", "123#abc", "123?abc", "123,abc", "123 abc"} {
		if cluster, err := ParseCluster("nats://me:" + password + "@localhost:4222"); err == nil {
			t.Errorf("%s gave the hosts %v", password, Join{servers: cluster.servers})
		}
	}
}

// FuzzMessages reads its input as each kind of message, and treats it as its receiver would.
func FuzzMessages(f *testing.F) {
	data := load(f, "xor", 1)
	job := newJob(data, 1, 1)
	for _, seed := range [][]byte{
		encode(heartbeat{ID: "id", Cores: 1, Tasks: []uint64{1}}), encode(heartbeatReply{Term: "term", Settled: []uint64{1}}),
		encode(jobMessage{Task: 1, Data: payload{Len: 9}}), encode(resultMessage{Task: 1}), encode(chunkRequest{ID: 1, Start: 1, Len: 2}),
		encodeJob(job), encodeResult(must(fitness.Local{Data: data}.Evaluate(f.Context(), job))), encodeData(data),
		encode(dataOutline{Data: *data, FloatLanes: 1 << 40}), encode(dataOutline{Data: *data, ByteLanes: -1}),
	} {
		f.Add(seed)
	}
	for _, quantised := range []bool{false, true} {
		net := networktest.Random(mathrand.New(mathrand.NewPCG(1, 1)), networktest.Options{Kind: networktest.Grouped, Quantised: quantised})
		f.Add(encodeResult(fitness.Result{Network: net}))
	}
	f.Fuzz(func(t *testing.T, message []byte) {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		if beat, err := decode[heartbeat](message); err == nil {
			c := &Coordinator{ctx: t.Context(), notify: &notifier{}, peers: map[string]*peer{}}
			c.admit(beat)
			if c.remoteCores < 0 || c.remoteCores > maxCores {
				t.Errorf("there are %d cores", c.remoteCores)
			}
		}
		if request, err := decode[chunkRequest](message); err == nil {
			var box outbox
			box.put([]byte("content"))
			if chunk := box.chunk(request); len(chunk) > max(request.Len, 0) {
				t.Errorf("%+v gave %q", request, chunk)
			}
		}
		if result, err := decodeResult(message); err == nil {
			_ = checkResult(result, job, &data.Schema)
		}
		_, _ = decode[heartbeatReply](message)
		_, _ = decode[jobMessage](message)
		_, _ = decode[resultMessage](message)
		_, _ = decodeJob(message)
		_, _ = decodeData(message)
		runtime.ReadMemStats(&after)
		// One byte can stand for an empty tile, which takes a few hundred.
		if used := after.TotalAlloc - before.TotalAlloc; used > 16<<20+4096*uint64(len(message)) {
			t.Errorf("%d bytes took %d of memory", len(message), used)
		}
	})
}
