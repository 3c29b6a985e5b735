package remote

import (
	"io"
	"math/rand/v2"
	"net"
	"sync/atomic"
	"testing"
	"time"

	"github.com/coppice/coppice/fitness/dataset"
)

// slowLine is a proxy on loopback that carries so many bytes a second each way.
type slowLine struct {
	rate int
	// cutAt, unless zero, breaks the line once, when it has carried that much.
	cutAt int64

	carried, waiting, mostWaiting atomic.Int64
}

// connect sends a worker over the line.
func (l *slowLine) connect(t *testing.T, h *testWorker, address string) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	check(t, err)
	t.Cleanup(func() { listener.Close() })
	h.Join.servers = []string{listener.Addr().String()}
	go func() {
		for {
			near, err := listener.Accept()
			if err != nil {
				return
			}
			if far, err := net.Dial("tcp", address); err == nil {
				go l.carry(near, far)
				go l.carry(far, near)
			}
		}
	}()
}

// carry reads at once and writes slowly, so that it sees how much a sender leaves waiting.
func (l *slowLine) carry(to io.WriteCloser, from io.Reader) {
	defer to.Close()
	packets := make(chan []byte, 1<<12)
	go func() {
		defer close(packets)
		for {
			packet := make([]byte, 8<<10)
			n, err := from.Read(packet)
			if err != nil {
				return
			}
			l.mostWaiting.Store(max(l.mostWaiting.Load(), l.waiting.Add(int64(n))))
			packets <- packet[:n]
		}
	}()
	for packet := range packets {
		n := int64(len(packet))
		time.Sleep(time.Duration(n) * time.Second / time.Duration(l.rate))
		l.waiting.Add(-n)
		if carried := l.carried.Add(n); carried >= l.cutAt && carried-n < l.cutAt {
			return
		}
		if _, err := to.Write(packet); err != nil {
			return
		}
	}
}

// noise returns a table of 500 columns.
func noise(t *testing.T, rows int) *dataset.Data {
	random := rand.New(rand.NewPCG(1, 1))
	inputs, targets := make([][]float32, rows), make([]float32, rows)
	for row := range inputs {
		for range 500 {
			inputs[row] = append(inputs[row], random.Float32())
		}
		targets[row] = inputs[row][0]
	}
	return must(must(dataset.FromRows("noise", nil, inputs, targets, dataset.Reading{})).Split(1))
}

// A heartbeat is five times as quick in tests, so this line stands for one of 1 Mbit/s.
func TestASlowLineIsNeverFlooded(t *testing.T) {
	t.Parallel()
	line, data := &slowLine{rate: 5_000_000 / 8}, noise(t, 800)
	r := newRig(t, Options{})
	r.startWorker("w", func(h *testWorker) { line.connect(t, h, r.Address()) })
	r.expectAsLocal(data, newJob(data, 40, 1))
	r.expectCounts(map[string]int{"w": 1})
	// A server drops a client that it cannot write to for ten heartbeats, and the coordinator one that is silent for five.
	if delay := time.Duration(line.mostWaiting.Load()) * time.Second / time.Duration(line.rate); delay > 2*heartbeatEvery {
		t.Errorf("messages had to wait for up to %v", delay)
	}
}

func TestAFetchGoesOnWhereTheLineBroke(t *testing.T) {
	t.Parallel()
	data := noise(t, 2500)
	size := int64(len(encodeData(data)))
	r, line := newRig(t, Options{}), &slowLine{rate: 1 << 30, cutAt: size * 9 / 10}
	h := r.startWorker("w", func(h *testWorker) { line.connect(t, h, r.Address()) })
	r.expectAsLocal(data, newJob(data, 1, 1))
	if carried := line.carried.Load(); h.count("waiting") == 0 || h.count("fetched") != 1 || carried > size*3/2 {
		t.Errorf("the line carried %d bytes for data of %d; the worker said %q", carried, size, h.lines)
	}
}

func TestChunksFollowTheSpeedOfTheLine(t *testing.T) {
	var size chunkSize
	for _, step := range []struct{ bytesPerHeartbeat, want int }{{1 << 30, 512 << 10}, {125_000, 64 << 10}, {1000, 16 << 10}, {125_000, 64 << 10}} {
		for range 10 {
			size.adapt(size.bytes(), heartbeatEvery*time.Duration(size.bytes())/time.Duration(step.bytesPerHeartbeat))
		}
		if size.bytes() != step.want {
			t.Errorf("at %d bytes a heartbeat a chunk has %d, want %d", step.bytesPerHeartbeat, size.bytes(), step.want)
		}
	}
}
