package remote

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"slices"

	"github.com/coppice/coppice/fitness/dataset"
	"github.com/coppice/coppice/network/kernel"
)

// dataOutline is a data set without the inputs of its tiles, which follow it
// as plain bytes: CBOR would take many times as long over them.
type dataOutline struct {
	Data dataset.Data
	// Every tile has this many lanes of each kind.
	ByteLanes, FloatLanes int
	// Samples counts those of the training and the validation signals, which come last.
	Samples [2]int
}

// encodeData writes what training needs, and so neither test rows nor file names.
func encodeData(data *dataset.Data) []byte {
	outline := dataOutline{
		Data:      dataset.Data{Schema: data.Schema, Exhaustive: data.Exhaustive, Train: data.Train, Validation: data.Validation},
		ByteLanes: len(data.Train.Tiles[0].Bytes), FloatLanes: len(data.Train.Tiles[0].Floats),
	}
	outline.Data.Train.Tiles, outline.Data.Validation.Tiles = slices.Clone(data.Train.Tiles), slices.Clone(data.Validation.Tiles)
	for _, tile := range tilesOf(&outline.Data) {
		tile.Bytes, tile.Floats = nil, nil
	}
	samples := [2][]int16{samplesOf(data.Train), samplesOf(data.Validation)}
	outline.Samples = [2]int{len(samples[0]), len(samples[1])}
	tiles := tilesOf(data)
	out := slices.Grow(encode(outline), len(tiles)*kernel.Rows*(outline.ByteLanes+4*outline.FloatLanes))
	for _, tile := range tiles {
		for i := range tile.Bytes {
			out = append(out, tile.Bytes[i][:]...)
		}
		for i := range tile.Floats {
			out, _ = binary.Append(out, binary.LittleEndian, tile.Floats[i][:]) // Floats have a fixed size.
		}
	}
	for _, part := range samples {
		out, _ = binary.Append(out, binary.LittleEndian, part)
	}
	return out
}

func samplesOf(part dataset.Part) []int16 {
	if len(part.Tiles) == 0 {
		return nil
	}
	return part.Tiles[0].Samples
}

func decodeData(encoded []byte) (*dataset.Data, error) {
	var outline dataOutline
	rest, err := decoder.UnmarshalFirst(encoded, &outline)
	if err != nil {
		return nil, err
	}
	tiles, lanes := tilesOf(&outline.Data), bytes.NewReader(rest)
	// In floating point no claim can overflow.
	claimed := float64(len(tiles)) * kernel.Rows * (float64(outline.ByteLanes) + 4*float64(outline.FloatLanes))
	claimed += 2 * (float64(outline.Samples[0]) + float64(outline.Samples[1]))
	if min(outline.ByteLanes, outline.FloatLanes, outline.Samples[0], outline.Samples[1]) < 0 || claimed != float64(len(rest)) {
		return nil, errors.New("the data is not as long as it says")
	}
	for _, tile := range tiles {
		tile.Bytes = slices.Grow(tile.Bytes, outline.ByteLanes)[:outline.ByteLanes]
		tile.Floats = slices.Grow(tile.Floats, outline.FloatLanes)[:outline.FloatLanes]
		for i := range tile.Bytes {
			if _, err := io.ReadFull(lanes, tile.Bytes[i][:]); err != nil {
				return nil, err
			}
		}
		for i := range tile.Floats {
			if err := binary.Read(lanes, binary.LittleEndian, tile.Floats[i][:]); err != nil {
				return nil, err
			}
		}
	}
	for i, part := range []dataset.Part{outline.Data.Train, outline.Data.Validation} {
		samples := slices.Grow([]int16(nil), outline.Samples[i])[:outline.Samples[i]]
		if err := binary.Read(lanes, binary.LittleEndian, samples); err != nil {
			return nil, err
		}
		for k := range part.Tiles {
			part.Tiles[k].Samples = samples
		}
	}
	return &outline.Data, nil
}

func tilesOf(data *dataset.Data) []*dataset.Tile {
	var tiles []*dataset.Tile
	for _, part := range []dataset.Part{data.Train, data.Validation} {
		for i := range part.Tiles {
			tiles = append(tiles, &part.Tiles[i])
		}
	}
	return tiles
}
