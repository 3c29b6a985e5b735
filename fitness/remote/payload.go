package remote

import (
	"bytes"
	"context"
	"crypto/rand"
	"fmt"
	"iter"
	"time"

	"github.com/nats-io/nats.go/jetstream"
)

const (
	// partLen keeps an upload within what a server buffers, and partTimeout
	// allows it a slow line that many workers share.
	partLen     = 8 << 20
	partTimeout = 5 * time.Minute
	// chunkLen is what the store sends at a time, unless the server takes less.
	chunkLen = 128 << 10
	// envelopeLen is room in a message for all but its payload.
	envelopeLen = 1024
)

// payload carries bytes in a message or, if they do not fit, names them in the object store.
type payload struct {
	Inline []byte
	Object string
	Len    int
}

// parts yields where each stored part starts, and its name.
func (p payload) parts() iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		for start := 0; start < p.Len; start += partLen {
			if !yield(start, fmt.Sprint(p.Object, "-", start)) {
				return
			}
		}
	}
}

func (l *link) wrap(ctx context.Context, content []byte) (payload, error) {
	if int64(len(content)+envelopeLen) <= l.conn.MaxPayload() {
		return payload{Inline: content}, nil
	}
	return l.upload(ctx, content)
}

func (l *link) upload(ctx context.Context, content []byte) (payload, error) {
	p := payload{Object: rand.Text(), Len: len(content)}
	options := &jetstream.ObjectMetaOptions{ChunkSize: uint32(min(chunkLen, l.conn.MaxPayload()-envelopeLen))}
	for start, name := range p.parts() {
		part := content[start:min(start+partLen, len(content))]
		// A put that is cut short cannot clear its own chunks away.
		putting, cancel := context.WithTimeout(context.WithoutCancel(ctx), partTimeout)
		_, err := await(ctx, func() (*jetstream.ObjectInfo, error) {
			defer cancel()
			info, err := l.store.Put(putting, jetstream.ObjectMeta{Name: name, Opts: options}, bytes.NewReader(part))
			if ctx.Err() != nil {
				_ = l.store.Delete(putting, name)
			}
			return info, err
		})
		if err != nil {
			l.discard(p)
			return payload{}, err
		}
	}
	return p, nil
}

func (l *link) unwrap(ctx context.Context, p payload) ([]byte, error) {
	content := p.Inline
	for _, name := range p.parts() {
		part, err := await(ctx, func() ([]byte, error) {
			getting, cancel := context.WithTimeout(ctx, partTimeout)
			defer cancel()
			return l.store.GetBytes(getting, name)
		})
		if err != nil {
			return nil, err
		}
		content = append(content, part...)
	}
	return content, nil
}

// discard frees a payload's room. What it misses goes with the whole store.
func (l *link) discard(p payload) {
	for _, name := range p.parts() {
		if !l.conn.IsConnected() || l.store.Delete(context.Background(), name) != nil {
			return
		}
	}
}

// await gives up on a transfer as soon as ctx ends. A stalled one would wait for its deadline.
func await[T any](ctx context.Context, transfer func() (T, error)) (T, error) {
	var (
		value, none T
		done        = make(chan error, 1)
	)
	go func() {
		var err error
		value, err = transfer()
		done <- err
	}()
	select {
	case err := <-done:
		return value, err
	case <-ctx.Done():
		return none, ctx.Err()
	}
}
