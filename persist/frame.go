package persist

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"fmt"
)

// formatVersion is the version of the run file that this package writes, and the latest that it reads.
const formatVersion = 2

// A frame wraps each record so that it can be found and verified without
// bbolt's help. Its layout is the same in every version of the format:
//
//	magic, hash of all that follows, version, kind, length of the payload, payload
type frame []byte

const (
	magic = "\x89coppice"

	hashAt    = len(magic)
	versionAt = hashAt + len(hash{})
	kindAt    = versionAt + 1
	lengthAt  = kindAt + 1
	payloadAt = lengthAt + 4
)

var le = binary.LittleEndian

// hash is a record's checksum, and the name by which the index refers to it.
type hash [16]byte

type recordKind byte

const (
	indexRecord    recordKind = 'i'
	headerRecord   recordKind = 'h'
	ancestorRecord recordKind = 'a'
	memberRecord   recordKind = 'm'
	championRecord recordKind = 'c'
	resultRecord   recordKind = 'r'
	pointRecord    recordKind = 'p'
	cellRecord     recordKind = 's'
)

// openFrame starts a frame. Append the rest of its payload, then seal it.
func openFrame(kind recordKind, payload []byte) frame {
	f := make(frame, payloadAt, payloadAt+len(payload))
	copy(f, magic)
	f[versionAt], f[kindAt] = formatVersion, byte(kind)
	return append(f, payload...)
}

func (f frame) seal() frame {
	le.PutUint32(f[lengthAt:], uint32(len(f)-payloadAt))
	sum := f.sum()
	copy(f[hashAt:], sum[:])
	return f
}

// frameAt returns the frame that data starts with, or nil if none verifies.
func frameAt(data []byte) frame {
	if len(data) < payloadAt || !bytes.HasPrefix(data, []byte(magic)) {
		return nil
	}
	length := uint64(payloadAt) + uint64(le.Uint32(data[lengthAt:]))
	if length > uint64(len(data)) {
		return nil
	}
	if f := frame(data[:length]); f.sum() == f.hash() {
		return f
	}
	return nil
}

func (f frame) sum() hash {
	sum := sha256.Sum256(f[versionAt:])
	return hash(sum[:])
}

func (f frame) hash() hash       { return hash(f[hashAt:]) }
func (f frame) kind() recordKind { return recordKind(f[kindAt]) }
func (f frame) payload() []byte  { return f[payloadAt:] }

func (f frame) checkVersion(path string) error {
	if f[versionAt] > formatVersion {
		return fmt.Errorf("%s: run format %d, but this program reads formats up to %d; use the version of Coppice that wrote it, or a newer one",
			path, f[versionAt], formatVersion)
	}
	return nil
}
