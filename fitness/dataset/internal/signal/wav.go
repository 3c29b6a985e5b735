package signal

import (
	"bufio"
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
)

// The codes of the ways to write a sample. An extensible file gives its own further on.
const wholeNumbers, floats, extensible = 1, 3, 0xFFFE

// mostSamples bounds one sound. It is about six minutes at 44.1 kHz.
const mostSamples = 16 << 20

type wavFormat struct {
	Code, Channels  uint16
	Rate, ByteRate  uint32
	FrameSize, Bits uint16
}

// ReadWAV returns a sound's samples from −1 to 1, as the mean of its channels, and their rate.
// It believes no size in the file, since one that was piped claims 4 GiB.
func ReadWAV(file io.Reader) (samples []float64, rate int, err error) {
	r := bufio.NewReader(file)
	var format wavFormat
	_, err = r.Discard(len("RIFF....WAVE"))
	for err == nil {
		var chunk struct {
			Name [4]byte
			Size uint32
		}
		if binary.Read(r, binary.LittleEndian, &chunk) != nil {
			break
		}
		// Chunks start at even places.
		body := io.LimitReader(r, int64(chunk.Size)+int64(chunk.Size%2))
		switch string(chunk.Name[:]) {
		case "fmt ":
			format = readFormat(body)
		case "data":
			size := cmp.Or(int64(chunk.Size), math.MaxInt64)
			samples, err = format.read(io.LimitReader(r, size))
			return samples, int(format.Rate), err
		}
		_, err = io.Copy(io.Discard, body)
	}
	return nil, 0, errors.New("the WAV file ends before its samples; save it again")
}

// readFormat leaves the format zero if the chunk is short, which read then refuses.
func readFormat(chunk io.Reader) (f wavFormat) {
	_ = binary.Read(chunk, binary.LittleEndian, &f)
	var more struct {
		_    [8]byte
		Code uint16
	}
	if f.Code == extensible && binary.Read(chunk, binary.LittleEndian, &more) == nil {
		f.Code = more.Code
	}
	return f
}

func (f wavFormat) read(data io.Reader) (samples []float64, err error) {
	size := int(f.FrameSize) / max(int(f.Channels), 1)
	known := f.Code == wholeNumbers && size >= 1 && size <= 4 || f.Code == floats && (size == 4 || size == 8)
	if !known || f.Rate == 0 || size*int(f.Channels) != int(f.FrameSize) {
		return nil, errors.New("the WAV file is compressed or damaged; save it as PCM of 8 to 32 bits, or as floats")
	}
	for frame := make([]byte, f.FrameSize); len(samples) <= mostSamples; {
		_, err := io.ReadFull(data, frame)
		if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
			return samples, nil
		} else if err != nil {
			return nil, err
		}
		sum := 0.0
		for sample := range slices.Chunk(frame, size) {
			sum += f.decode(sample)
		}
		samples = append(samples, sum/float64(f.Channels))
	}
	return nil, fmt.Errorf("the sound has more than the limit of %d samples; cut it into shorter files", mostSamples)
}

func (f wavFormat) decode(sample []byte) float64 {
	switch {
	case len(sample) == 8:
		return math.Float64frombits(binary.LittleEndian.Uint64(sample))
	case f.Code == floats:
		return float64(math.Float32frombits(binary.LittleEndian.Uint32(sample)))
	case len(sample) == 1:
		return float64(sample[0])/128 - 1 // Bytes alone have no sign.
	}
	var word [4]byte
	copy(word[4-len(sample):], sample)
	return float64(int32(binary.LittleEndian.Uint32(word[:]))) / (1 << 31)
}
