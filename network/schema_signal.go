package network

import "fmt"

// SignalChannel is one channel of a signal. Its raw values are (sample − Offset)·Factor.
type SignalChannel struct {
	Name   string  `json:"name"`
	Offset float32 `json:"offset"`
	Factor float32 `json:"factor"`
}

// IsSignal reports whether the inputs are the samples of a signal.
func (s *Schema) IsSignal() bool { return len(s.Channels) > 0 }

// ChannelName names a channel of a signal, or of an image of one row, counting from 0.
func (s *Schema) ChannelName(channel int) string {
	if s.IsSignal() {
		return s.Channels[channel].Name
	}
	return fmt.Sprint("channel ", channel+1)
}

// ScaleSamples turns a signal's samples into a raw row, in place. They run step by
// step, with the channels of one step side by side. Any other row is left as it is.
func (s *Schema) ScaleSamples(row []float32) {
	for i := 0; i < len(row) && s.IsSignal(); i++ {
		channel := &s.Channels[i%len(s.Channels)]
		row[i] = (row[i] - channel.Offset) * channel.Factor
	}
}
