// Package wire is the binary form of a record and its network, for run files and for workers.
// Unlike a model file it keeps all that training needs to carry on.
// It makes no promise: its names may change.
package wire

import (
	"encoding/binary"
	"errors"
	"math"
	"slices"

	"github.com/fxamacker/cbor/v2"

	"github.com/coppice/coppice/network"
)

// The packed lengths of a weight and of the source that goes before it in a connection.
const (
	weightLen = 14
	sourceLen = 8
)

var (
	le = binary.LittleEndian

	// Nil and empty are written alike, so that a digest survives a round trip, and
	// paths need not be UTF-8. The options are constant, so there is no error.
	encoder, _ = cbor.EncOptions{Sort: cbor.SortCoreDeterministic, NilContainers: cbor.NilContainerAsEmpty}.EncMode()
	decoder, _ = cbor.DecOptions{UTF8: cbor.UTF8DecodeInvalid, MaxArrayElements: math.MaxInt32, MaxMapPairs: math.MaxInt32}.DecMode()

	errShort = errors.New("a network is cut short")
)

// Marshal returns the CBOR of a record. Equal records give equal bytes.
func Marshal(record any) []byte {
	encoded, err := encoder.Marshal(record)
	if err != nil {
		panic(err) // Only a type that CBOR cannot hold causes this.
	}
	return encoded
}

// Append writes a network after a record: its outline in CBOR, then its weights
// in a fixed layout, which is many times quicker. A nil network adds nothing.
func Append(out []byte, net *network.Network) []byte {
	if net == nil {
		return out
	}
	outline, room := net.Clone(), 0
	for _, list := range weightLists(outline) {
		*list, room = nil, room+4+len(*list)*weightLen
	}
	for _, list := range connectionLists(outline) {
		*list, room = nil, room+4+len(*list)*(sourceLen+weightLen)
	}
	out = slices.Grow(append(out, Marshal(outline)...), room)
	for _, list := range weightLists(net) {
		out = le.AppendUint32(out, uint32(len(*list)))
		for _, weight := range *list {
			out = appendWeight(out, weight)
		}
	}
	for _, list := range connectionLists(net) {
		out = le.AppendUint32(out, uint32(len(*list)))
		for _, c := range *list {
			out = appendWeight(le.AppendUint32(le.AppendUint32(out, uint32(c.Owner)), uint32(c.Index)), c.Weight)
		}
	}
	return out
}

func appendWeight(out []byte, w network.Weight) []byte {
	out = le.AppendUint32(out, math.Float32bits(w.Value))
	out = le.AppendUint32(out, math.Float32bits(w.Threshold))
	out = le.AppendUint32(out, math.Float32bits(w.Moment))
	return le.AppendUint16(out, w.Tie)
}

// Decode fills in a record, and returns the network that follows it, if any, without validating it.
func Decode(in []byte, record any) (*network.Network, error) {
	in, err := decoder.UnmarshalFirst(in, record)
	if err != nil || len(in) == 0 {
		return nil, err
	}
	net := new(network.Network)
	in, err = decoder.UnmarshalFirst(in, net)
	if err != nil {
		return nil, err
	}
	for _, list := range weightLists(net) {
		*list, in, err = decodeList(in, weightLen, decodeWeight)
		if err != nil {
			return nil, err
		}
	}
	for _, list := range connectionLists(net) {
		*list, in, err = decodeList(in, sourceLen+weightLen, decodeConnection)
		if err != nil {
			return nil, err
		}
	}
	return net, nil
}

func decodeList[T any](in []byte, itemLen int, decodeItem func([]byte) T) (items []T, rest []byte, err error) {
	if len(in) < 4 || uint64(le.Uint32(in)) > uint64((len(in)-4)/itemLen) {
		return nil, nil, errShort
	}
	count, in := int(le.Uint32(in)), in[4:]
	items = slices.Grow(items, count)
	for range count {
		items, in = append(items, decodeItem(in)), in[itemLen:]
	}
	return slices.Clip(items), in, nil
}

func decodeWeight(in []byte) network.Weight {
	return network.Weight{
		Value:     math.Float32frombits(le.Uint32(in)),
		Threshold: math.Float32frombits(le.Uint32(in[4:])),
		Moment:    math.Float32frombits(le.Uint32(in[8:])),
		Tie:       le.Uint16(in[12:]),
	}
}

func decodeConnection(in []byte) network.Connection {
	return network.Connection{
		Source: network.Source{Owner: network.ID(le.Uint32(in)), Index: int32(le.Uint32(in[4:]))},
		Weight: decodeWeight(in[sourceLen:]),
	}
}

// weightLists returns the layers of a mixer, then the weights of each channel of each bank.
func weightLists(net *network.Network) (lists []*[]network.Weight) {
	for i := 0; net.Mixer != nil && i < len(net.Mixer.Layers); i++ {
		lists = append(lists, &net.Mixer.Layers[i])
	}
	for _, bank := range net.Banks {
		for i := range bank.Channels {
			lists = append(lists, &bank.Channels[i].Weights)
		}
	}
	return lists
}

// connectionLists returns the taps of each group, then the connections of each unit.
func connectionLists(net *network.Network) []*[]network.Connection {
	var lists []*[]network.Connection
	for i := range net.Groups {
		lists = append(lists, &net.Groups[i].Taps)
	}
	for unit := range net.Units() {
		lists = append(lists, &unit.Connections)
	}
	return lists
}
