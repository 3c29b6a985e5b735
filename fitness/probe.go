package fitness

const (
	momentTiles = 8
	// A mean square from a few tiles can be far too low, and Adam's steps then
	// far too long. No estimate goes below this share of the mean.
	momentFloor = 0.1
	// tinyWeight is too small to change a prediction, yet not off.
	tinyWeight = 1e-6
)

// probe returns the mean and the mean square of every gradient over some
// tiles, and learns nothing from them.
func (t *trainer) probe(tiles int) (mean, square []float32) {
	mean, square = make([]float32, len(t.engine.Gradients)), make([]float32, len(t.engine.Gradients))
	share := 1 / float32(tiles)
	for range tiles {
		t.backward()
		for slot, gradient := range t.engine.Gradients {
			mean[slot] += share * gradient
			square[slot] += share * gradient * gradient
		}
	}
	t.work += float64(tiles) * (stepWork(t.engine, t.net, false) + workPerProbe*float64(len(mean)))
	return mean, square
}

// estimateMoments gives a mean squared gradient to the biases and to every
// weight that inherited none. It takes the place of Adam's bias correction,
// which cannot serve weights of different ages.
func (t *trainer) estimateMoments() {
	_, square := t.probe(momentTiles)
	firstBias := int32(t.engine.FirstBias)
	floor := momentFloor * meanAt(square, t.engine.BiasSlots)
	for _, slot := range t.engine.BiasSlots {
		t.biases.Second[slot-firstBias] = max(square[slot], floor)
	}
	floor = momentFloor * meanAt(square, t.engine.WeightSlots)
	for _, slot := range t.engine.WeightSlots {
		if t.weights.Second[slot] == 0 {
			t.weights.Second[slot] = max(square[slot], floor)
		}
	}
	for _, tie := range t.ties {
		tie.equalise(t.weights.Second)
	}
	if t.typical == 0 {
		t.typical = max(meanAt(t.weights.Second, t.engine.WeightSlots), 1e-20)
	}
}

func meanAt(values []float32, slots []int32) float32 {
	sum := 0.0
	for _, slot := range slots {
		sum += float64(values[slot])
	}
	return float32(sum / float64(max(len(slots), 1)))
}
