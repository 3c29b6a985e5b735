package fitness

import (
	"math"
	"math/rand/v2"

	"github.com/coppice/coppice/network"
	"github.com/coppice/coppice/network/kernel"
)

const (
	// chanceLanes is how many lanes of normal numbers all noise is drawn from.
	chanceLanes = 64
	// knots is how often the speed of a signal of usual length changes.
	knots = 4
	// curves is how many cosines make the drift across bands.
	curves = 3
	// rowSpread gives a normal number the spread of one that is uniform within ±1.
	rowSpread = 0.577
	// The floor under levels spreads floorPerNoise times as far as their noise, and slopes by floorTilt of that.
	floorPerNoise, floorTilt = 4, 0.4
	// The lowest band of a sound drifts bassPerDrift times as far as the others, and the next few each half
	// as far again. They say more about the pitch of a voice and about the microphone than about what is said.
	bassPerDrift, bassBands = 6, 3
	// loudest is the level that a change of contrast leaves where it is.
	loudest = network.LoudestLevel
)

// The first weights of a warper. Each frame's follow.
const (
	slotOne, slotLessOne, slotNoise, slotLessNoise, slotDrift, slotGain, slotFloor = 0, 1, 2, 3, 4, 5, 6
	slotBass, slotRotation                                                         = 7, 7 + bassBands
	// Each column of levels has its place on each curve, and then on the floor's slope.
	slotCurves, columnSlots = slotRotation + 9, curves + 1
	// A frame has the shares of the two frames that it lies between, and its place on the slope.
	frameSlots = 3
)

// warper distorts the features of a tile of signals. It works behind the front end, so
// that a spectrum is computed once and not at every step. Each result is a sum of a few
// lanes, which the sparse kernel computes.
type warper struct {
	Distortions
	random                *rand.Rand
	frames, width, signed int
	// length is the frames of a usual signal.
	length float32
	sound  bool
	gains  []float32

	// lanes holds the features, the same once rotated, the results, what contrast adds to levels, two
	// offsets for each column of levels, and chance.
	lanes                                      []kernel.Lane
	rotated, result, contrast, offsets, chance int32
	// turned is how many of a frame's features are rotated, and drifts says which columns have a slope.
	turned     int
	drifts     []bool
	weights    []float32
	frameSlot  int32
	nodes      []kernel.Node
	terms      []kernel.Term
	slopeLanes [][2]int32
	// nearest is the frame that each result mostly comes from.
	nearest []int
}

func newWarper(f *network.FrontEnd, d Distortions, length float32, sound bool, random *rand.Rand) *warper {
	w := &warper{Distortions: d, random: random, frames: f.Frames(), width: f.Out().Channels, signed: f.Signed(), length: length, sound: sound}
	features := int32(f.Out().Len())
	w.rotated, w.result, w.contrast, w.offsets, w.chance = features, 2*features, 3*features, 3*features+1, 3*features+1+2*int32(w.width)
	w.lanes, w.slopeLanes = kernel.Lanes(int(w.chance)+chanceLanes), make([][2]int32, w.signed)
	w.nearest = make([]int, w.frames)
	for i := range kernel.Flat(w.lanes[w.chance:]) {
		kernel.Flat(w.lanes[w.chance:])[i] = float32(random.NormFloat64())
	}
	for range 4 * kernel.Rows {
		w.gains = append(w.gains, float32(math.Exp(float64(w.within(d.Gain)))))
	}
	for column := range w.signed {
		statistic := f.Statistics[column/f.Channels]
		w.drifts = append(w.drifts, d.Drift > 0 && statistic != network.Difference)
		if d.Rotation > 0 && f.Channels%3 == 0 && (statistic == network.Mean || statistic == network.Difference) {
			w.turned++
		}
	}
	noise := float32(d.Noise)
	w.weights = make([]float32, slotCurves)
	copy(w.weights, []float32{
		slotOne: 1, slotLessOne: -1, slotNoise: noise, slotLessNoise: -noise, slotFloor: floorPerNoise * noise,
		slotDrift: rowSpread * float32(d.Drift), slotGain: rowSpread * float32(d.Gain) / 2,
	})
	for band := range bassBands {
		w.weights[slotBass+band] = bassPerDrift * float32(d.Drift) / float32(int(1)<<band)
	}
	for column := range w.width - w.signed {
		place := (float64(column) + 0.5) / float64(w.width-w.signed)
		for curve := range curves {
			w.weights = append(w.weights, w.weights[slotDrift]*float32(math.Cos(math.Pi*float64(curve+1)*place)))
		}
		w.weights = append(w.weights, w.weights[slotFloor]*floorTilt*float32(place-0.5))
	}
	w.frameSlot = int32(len(w.weights))
	w.weights = append(w.weights, make([]float32, frameSlots*w.frames)...)
	return w
}

func (w *warper) within(most float64) float32 {
	return float32(most * (float64(2*w.random.Float64()) - 1))
}

func (w *warper) anyChance() int32 { return w.chance + w.random.Int32N(chanceLanes) }

// source is where the features go before each warp.
func (w *warper) source() []kernel.Lane { return w.lanes[:w.rotated] }

// warp returns the features under new distortions.
func (w *warper) warp() []kernel.Lane {
	if w.Distortions == (Distortions{}) {
		return w.source()
	}
	gains := (*kernel.Lane)(w.gains[w.random.IntN(len(w.gains)-kernel.Rows):])
	kernel.ScaleRows(w.source(), gains)
	for row, gain := range gains {
		w.lanes[w.contrast][row] = loudest * (1 - gain)
	}
	w.nodes, w.terms = w.nodes[:0], w.terms[:0]
	w.addRotation()
	w.addOffsets()
	w.addFrames()
	kernel.Forward(w.lanes, w.weights, w.nodes, w.terms)
	// A short sound is padded with silence, but a stream never falls silent. A network has to know both.
	silent := w.signed < w.width && (!w.sound || w.random.IntN(2) == 0)
	for frame := 0; frame < w.frames && silent; frame++ {
		levels, source := w.lanes[int(w.result)+frame*w.width:][w.signed:w.width], w.lanes[w.nearest[frame]*w.width:][w.signed:w.width]
		kernel.Passed(levels, source, kernel.Affine{Scale: 1, High: math.MaxFloat32})
	}
	return w.lanes[w.result:w.contrast]
}

// end makes a lane the sum of the terms that have been added since the last.
func (w *warper) end(lane int32, activation network.Activation) {
	node := kernel.Node{Lane: lane, To: int32(len(w.terms)), Activation: int32(activation)}
	if len(w.nodes) > 0 {
		node.From = w.nodes[len(w.nodes)-1].To
	}
	w.nodes = append(w.nodes, node)
}

func (w *warper) add(slot, lane int32) {
	w.terms = append(w.terms, kernel.Term{Slot: slot, Lane: lane})
}

// addRotation takes the angles to be small.
func (w *warper) addRotation() {
	a, b, c := w.within(w.Rotation), w.within(w.Rotation), w.within(w.Rotation)
	copy(w.weights[slotRotation:], []float32{1, a, b, -a, 1, c, -b, -c, 1})
	for first := int32(0); first < w.rotated && w.turned > 0; first += int32(w.width) {
		for column := range int32(w.turned) {
			for axis := range int32(3) {
				w.add(slotRotation+column%3*3+axis, first+column/3*3+axis)
			}
			w.end(w.rotated+first+column, network.Identity)
		}
	}
}

// addOffsets gives each row a slope for each signed column. For each column of levels
// it works out the contrast less the floor, and then the floor with a loudness and a curve.
func (w *warper) addOffsets() {
	for column := range w.slopeLanes {
		w.slopeLanes[column] = [2]int32{w.anyChance(), w.anyChance()}
	}
	floor, tilt, loudness, shapes := w.anyChance(), w.anyChance(), w.anyChance(), [curves]int32{w.anyChance(), w.anyChance(), w.anyChance()}
	for column := range int32(w.width - w.signed) {
		slot, below, above := slotCurves+column*columnSlots, w.offsets+2*column, w.offsets+2*column+1
		w.add(slotFloor, floor)
		w.add(slot+curves, tilt)
		w.end(above, network.Identity)
		w.add(slotOne, w.contrast)
		w.add(slotLessOne, above)
		w.end(below, network.Identity)
		w.add(slotOne, above)
		w.add(slotGain, loudness)
		if w.sound && column < bassBands {
			w.add(slotBass+column, w.anyChance())
		}
		for curve, lane := range shapes {
			w.add(slot+int32(curve), lane)
		}
		w.end(above, network.Identity)
	}
}

// addFrames reads each frame from between two others. Beyond either end, the nearest goes on.
func (w *warper) addFrames() {
	speed, shift := float32(math.Exp(float64(w.within(w.Stretch)))), w.within(w.Shift)
	masked := float32(w.random.Float64() * w.Mask)
	maskFrom := float32(w.random.Float32() * (1 - masked))
	knot, before, after := 0, w.within(w.Warp), w.within(w.Warp)
	for frame := range w.frames {
		share := float32(frame) / w.length
		for ; float32(knot+1) <= share*knots; knot++ {
			before, after = after, w.within(w.Warp)
		}
		bend := (before + float32((float32(share*knots)-float32(knot))*(after-before))) / knots
		at := min(max((float32((share-0.5)*speed)+0.5+shift+bend)*w.length, 0), float32(w.frames-1))
		from, slot := int(at), w.frameSlot+int32(frameSlots*frame)
		w.nearest[frame] = int(at + 0.5)
		weights := w.weights[slot:][:frameSlots]
		weights[0], weights[1], weights[2] = 1-(at-float32(from)), at-float32(from), w.weights[slotDrift]*(min(share, 1)-0.5)
		if share >= maskFrom && share < maskFrom+masked {
			clear(weights)
		}
		w.addFrame(w.result+int32(frame*w.width), slot, int32(from*w.width), int32(min(from+1, w.frames-1)*w.width))
	}
}

func (w *warper) addFrame(result, slot, first, second int32) {
	var coins uint64
	for column := range int32(w.width) {
		source, activation := column, network.Identity
		if int(column) < w.turned {
			source += w.rotated
		}
		w.add(slot, first+source)
		w.add(slot+1, second+source)
		if level := column - int32(w.signed); level >= 0 {
			// The greater of a level and the floor is the floor, plus what lies above it.
			activation = network.ReLU
			w.add(slotOne, w.offsets+2*level)
			w.end(result+column, activation)
			w.add(slotOne, result+column)
			w.add(slotOne, w.offsets+2*level+1)
		}
		if column%8 == 0 {
			coins = w.random.Uint64()
		}
		w.add(slotNoise+int32(coins&1), w.chance+int32(coins>>1%chanceLanes))
		coins >>= 8
		if int(column) < w.signed && w.drifts[column] {
			w.add(slotDrift, w.slopeLanes[column][0])
			w.add(slot+2, w.slopeLanes[column][1])
		}
		w.end(result+column, activation)
	}
}
