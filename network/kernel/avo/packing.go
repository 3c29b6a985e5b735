package main

// packing is how a lane lies in memory: as floats, as bfloat16 numbers two to a word, or as the float of a single row.
type packing struct {
	coder
	// upperHalf is nil for floats.
	upperHalf vector
	isSingle  bool
}

func (c coder) floats() packing { return packing{coder: c} }

func (c coder) halves() packing {
	return packing{coder: c, upperHalf: c.constantBits(uint32(integer("upperHalf")))}
}

func (c coder) single() packing { return packing{coder: c, isSingle: true} }

func (p packing) isNarrow() bool { return p.upperHalf != nil }

// bytes is the size of a lane, and words how many vectors that is.
func (p packing) bytes() int {
	switch {
	case p.isNarrow():
		return sizeOf("NarrowLane")
	case p.isSingle:
		return floatBytes
	}
	return laneBytes
}

func (p packing) words() int { return max(p.bytes()/floatBytes/p.width(), 1) }

func (p packing) lane(lanes scalar, index address) scalar { return p.element(lanes, index, p.bytes()) }

// places says which vectors of a whole lane the j-th word holds.
func (p packing) places(j int) []int {
	if p.isNarrow() {
		return []int{j, j + p.words()}
	}
	return []int{j}
}

// read returns the vectors in the j-th word of a lane.
func (p packing) read(lane address, j int) []vector {
	word := p.loadAt(lane.plus(j * p.width() * floatBytes))
	if p.isNarrow() {
		return []vector{p.shift(word, 16), word}
	}
	return []vector{word}
}

// write stores a lane. Word returns the vectors for its j-th word.
func (p packing) write(lane scalar, word func(j int) []vector) {
	for j := range p.words() {
		values := word(j)
		if p.isNarrow() {
			halfStep := p.constantBits(uint32(integer("halfStep")))
			lower, upper := p.combine(opAddIntegers, values[0], halfStep), p.combine(opAddIntegers, values[1], halfStep)
			values[0] = p.combine(opAddIntegers, p.shift(lower, -16), p.combine(opAnd, upper, p.upperHalf))
		}
		if p.isSingle {
			p.storeEnds(values[0], at(lane), at(lane)) // All its elements are the same.
		} else {
			p.store(values[0], p.piece(lane, j))
		}
	}
}

// writeEach is write for a function that gives the i-th vector of a whole lane.
func (p packing) writeEach(lane scalar, value func(i int) vector) {
	p.write(lane, func(j int) []vector {
		places := p.places(j)
		return collect(len(places), func(k int) vector { return value(places[k]) })
	})
}

func (c coder) narrow()     { c.convert(c.floats(), c.halves()) }
func (c coder) widenLanes() { c.convert(c.halves(), c.floats()) }

func (c coder) convert(from, to packing) {
	in, out := c.start("in"), c.start("out")
	c.walk(in, c.limit("in", from.bytes()), from.bytes(), func() {
		to.writeEach(out, func(i int) vector { return from.read(at(in), i%from.words())[i/from.words()] })
		c.advance(out, to.bytes())
	})
}
