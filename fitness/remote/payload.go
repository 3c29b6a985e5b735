package remote

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"time"

	"github.com/nats-io/nats.go"
)

const (
	// maxInlineLen lets many cores wait for jobs on one slow line.
	maxInlineLen = 32 << 10
	// envelopeLen is room in a message for all but its payload.
	envelopeLen = 1024
	// A chunk has chunkUnit bytes times a power of two, up to maxDoublings.
	chunkUnit    = 16 << 10
	maxDoublings = 5
	chunkTimeout = 30 * time.Second
)

var errWithdrawn = errors.New("its sender has withdrawn it")

// payload is a job, a result or a data set. A small one travels in its message.
// A large one stays with its sender, and the receiver asks for a chunk at a time.
//
// JetStream's object store would send megabytes at once, and a server drops a
// client that takes over ten seconds to accept a write. It would also need room
// for the data in the account, and keep a marker of each object that it deletes.
type payload struct {
	Inline     []byte
	Sender, ID uint64
	Len        int
}

// chunkRequest asks for part of a payload. The reply may be shorter, and is empty if the payload is gone.
type chunkRequest struct {
	ID         uint64
	Start, Len int
}

// outbox holds the large payloads of one sender.
type outbox struct {
	sender   uint64
	lastID   atomic.Uint64
	contents sync.Map
}

func (o *outbox) put(content []byte) payload {
	p := payload{Sender: o.sender, ID: o.lastID.Add(1), Len: len(content)}
	o.contents.Store(p.ID, content)
	return p
}

func (o *outbox) remove(p payload) { o.contents.Delete(p.ID) }

func (o *outbox) chunk(request chunkRequest) []byte {
	stored, _ := o.contents.Load(request.ID)
	content, _ := stored.([]byte)
	if request.Start < 0 || request.Start > len(content) || request.Len < 0 {
		return nil
	}
	rest := content[request.Start:]
	return rest[:min(request.Len, len(rest))]
}

// wrap makes a payload, which the caller removes from the outbox when it has served its turn.
func (l *link) wrap(content []byte) payload {
	if len(content) <= min(maxInlineLen, int(l.conn.MaxPayload())-envelopeLen) {
		return payload{Inline: content}
	}
	return l.outbox.put(content)
}

func (l *link) sendChunk(message *nats.Msg) {
	if request, err := decode[chunkRequest](message.Data); err == nil {
		request.Len = min(request.Len, int(l.conn.MaxPayload()))
		_ = message.Respond(l.outbox.chunk(request)) // The receiver's request times out.
	}
}

// fetch returns a payload's content, given the part that has arrived before.
// With an error it returns the part that has arrived by then.
func (l *link) fetch(ctx context.Context, p payload, content []byte, size *chunkSize) ([]byte, error) {
	if p.Len == 0 {
		return p.Inline, nil
	}
	for len(content) < p.Len {
		request := chunkRequest{ID: p.ID, Start: len(content), Len: min(size.bytes(), p.Len-len(content))}
		began := time.Now()
		chunk, err := l.request(ctx, l.chunks(p.Sender), request, chunkTimeout)
		size.adapt(len(chunk), time.Since(began))
		if err != nil {
			return content, err
		}
		if len(chunk) == 0 {
			return content, errWithdrawn
		}
		content = append(content, chunk...)
	}
	return content, nil
}

// chunkSize follows the speed of a line, so that a heartbeat never waits long behind a chunk.
type chunkSize struct{ doublings atomic.Int32 }

func (c *chunkSize) bytes() int { return chunkUnit << c.doublings.Load() }

func (c *chunkSize) adapt(received int, took time.Duration) {
	switch doublings := c.doublings.Load(); {
	case took > heartbeatEvery:
		c.doublings.Store(max(doublings-1, 0))
	case took < heartbeatEvery/2 && received == c.bytes():
		c.doublings.Store(min(doublings+1, maxDoublings))
	}
}
