package fitness

import "github.com/coppice/coppice/network"

// Distortions are the genes that make fresh training rows of images and signals. Each is the most
// that a row is changed by, or for Noise the usual. At zero they change nothing.
type Distortions struct {
	// Shift moves a signal by a share of its length, and Mask blanks such a share.
	Shift float64 `json:"shift,omitempty"`
	Mask  float64 `json:"mask,omitempty"`
	// Stretch is the logarithm of a change of speed. Warp lets the speed change along the signal.
	Stretch float64 `json:"stretch,omitempty"`
	Warp    float64 `json:"warp,omitempty"`
	// Gain is the logarithm of a change of size, or of the contrast among levels.
	Gain float64 `json:"gain,omitempty"`
	// Drift adds a slope to a channel, or a curve across the bands. Like Noise it is in spreads.
	// Noise also puts a floor under the levels, as a room does.
	Drift float64 `json:"drift,omitempty"`
	Noise float64 `json:"noise,omitempty"`
	// Rotation turns each three channels about each of their axes, in radians.
	Rotation float64 `json:"rotation,omitempty"`
	// An image takes Shift, Stretch, Warp and Rotation along both its sides. Share is how many of
	// its rows are distorted at all, and Flip how many of those are mirrored left to right.
	Share float64 `json:"share,omitempty"`
	Flip  float64 `json:"flip,omitempty"`
}

// DistortionNames follow Strengths.
var DistortionNames = []string{"shift", "mask", "stretch", "warp", "gain", "drift", "noise", "rotation"}

// Strengths lists the genes that say how far a row is changed.
func (d *Distortions) Strengths() []*float64 {
	return []*float64{&d.Shift, &d.Mask, &d.Stretch, &d.Warp, &d.Gain, &d.Drift, &d.Noise, &d.Rotation}
}

// SameWarps reports whether two sets differ at most in how many rows they distort.
func (d Distortions) SameWarps(other Distortions) bool {
	d.Share = other.Share
	return d == other
}

// UsualDistortions returns those that a search starts around. A kind that cannot apply to the data is zero.
func UsualDistortions(schema *network.Schema) Distortions {
	switch {
	case min(schema.Shape.Height, schema.Shape.Width) > 1:
		// A coarse image must move by more of its side before any pixel does.
		const coarseSide = 16
		if max(schema.Shape.Height, schema.Shape.Width) < coarseSide {
			return Distortions{Shift: 0.065, Stretch: 0.1, Warp: 0.17, Rotation: 0.15, Share: 0.5}
		}
		return Distortions{Shift: 0.045, Stretch: 0.07, Warp: 0.12, Rotation: 0.11, Share: 0.5}
	case !schema.IsSignal():
		return Distortions{}
	case schema.Rate > 0:
		// Voices and rooms differ far more than sensors do.
		return Distortions{Shift: 0.3, Mask: 0.05, Stretch: 0.35, Warp: 0.4, Gain: 0.3, Drift: 0.12, Noise: 0.22}
	}
	usual := Distortions{Shift: 0.07, Mask: 0.05, Stretch: 0.2, Warp: 0.2, Gain: 0.25, Drift: 0.15, Noise: 0.07}
	if len(schema.Channels)%3 == 0 {
		usual.Rotation = 0.15
	}
	return usual
}
