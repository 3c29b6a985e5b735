package remote

import (
	"crypto/sha256"
	"math"
	"time"

	"github.com/fxamacker/cbor/v2"

	"github.com/coppice/coppice/fitness"
	"github.com/coppice/coppice/network/wire"
)

// heartbeatEvery is how often a worker says that it is alive. Tests quicken it.
var heartbeatEvery = time.Second

// silenceLimit is how long a worker may be silent before its jobs go to others.
func silenceLimit() time.Duration { return 5 * heartbeatEvery }

// heartbeat is a worker's request to join, and then to stay. It and its reply
// are read by other versions, which must still find the build and the refusal.
type heartbeat struct {
	ID, Name string
	Build    build
	// Cores is zero from a worker that is leaving.
	Cores int
	Tasks []uint64
}

// heartbeatReply is the reply to a heartbeat.
type heartbeatReply struct {
	Term    string
	Refusal string
	// Settled are those of the worker's tasks that need no result any more.
	Settled []uint64
}

// jobMessage is a job in the queue.
type jobMessage struct {
	Task uint64
	Job  payload
	Data payload
	Hash dataHash
}

type dataHash = [sha256.Size]byte

// resultMessage is a worker's reply to a job message.
type resultMessage struct {
	Task   uint64
	Worker string
	Result payload
	// Declined takes the place of a result for a job that other workers died of.
	Declined bool
}

// Class names need not be UTF-8. The options are constant, so there is no error.
var decoder, _ = cbor.DecOptions{UTF8: cbor.UTF8DecodeInvalid, MaxArrayElements: math.MaxInt32}.DecMode()

func encode(value any) []byte {
	encoded, err := cbor.Marshal(value)
	if err != nil {
		panic(err) // Only a type that CBOR cannot hold causes this.
	}
	return encoded
}

func decode[T any](encoded []byte) (value T, err error) {
	err = decoder.Unmarshal(encoded, &value)
	return value, err
}

// A job or a result is written without its network, which follows in a quicker form.

func encodeJob(job fitness.Job) []byte {
	net := job.Network
	job.Network = nil
	return wire.Append(encode(job), net)
}

func decodeJob(encoded []byte) (job fitness.Job, err error) {
	job.Network, err = wire.Decode(encoded, &job)
	return job, err
}

func encodeResult(result fitness.Result) []byte { return wire.Append(encode(result), result.Network) }

func decodeResult(encoded []byte) (result fitness.Result, err error) {
	result.Network, err = wire.Decode(encoded, &result)
	return result, err
}
