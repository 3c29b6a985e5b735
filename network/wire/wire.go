// Package wire is the binary form of a network, for run files and for workers.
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

	// The options are constant and valid.
	encoder, _ = cbor.EncOptions{Sort: cbor.SortCoreDeterministic, NilContainers: cbor.NilContainerAsEmpty}.EncMode()
	decoder, _ = cbor.DecOptions{MaxArrayElements: math.MaxInt32}.DecMode()

	errShort = errors.New("a network is cut short")
)

// Append writes a network's outline in CBOR, then its weights in a fixed
// layout, which is many times quicker. Equal networks give equal bytes, and a nil
// one adds nothing.
func Append(out []byte, net *network.Network) []byte {
	if net == nil {
		return out
	}
	outline := *net
	outline.Groups, outline.Hidden, outline.Outputs = slices.Clone(net.Groups), slices.Clone(net.Hidden), slices.Clone(net.Outputs)
	for _, list := range connectionLists(&outline) {
		*list = nil
	}
	var layers [][]network.Weight
	if net.Mixer != nil {
		mixer := *net.Mixer
		layers, mixer.Layers = mixer.Layers, make([][]network.Weight, len(mixer.Layers))
		outline.Mixer = &mixer
	}
	encoded, err := encoder.Marshal(outline)
	if err != nil {
		panic(err) // only a field that CBOR cannot hold would cause it
	}
	out = append(out, encoded...)

	for _, layer := range layers {
		out = le.AppendUint32(slices.Grow(out, 4+len(layer)*weightLen), uint32(len(layer)))
		for _, weight := range layer {
			out = appendWeight(out, weight)
		}
	}
	lists, room := connectionLists(net), 0
	for _, list := range lists {
		room += 4 + len(*list)*(sourceLen+weightLen)
	}
	out = slices.Grow(out, room)
	for _, list := range lists {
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

// Decode is the inverse of Append. It does not validate the network.
func Decode(in []byte) (*network.Network, error) {
	if len(in) == 0 {
		return nil, nil
	}
	net := new(network.Network)
	in, err := decoder.UnmarshalFirst(in, net)
	if err != nil {
		return nil, err
	}
	if net.Mixer != nil {
		for i := range net.Mixer.Layers {
			net.Mixer.Layers[i], in, err = decodeList(in, weightLen, decodeWeight)
			if err != nil {
				return nil, err
			}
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
