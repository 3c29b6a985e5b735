package main

// Every dot product adds in one order, whatever the width: into Batch partial
// sums, row r going to sum r mod Batch; then the upper half of those onto the
// lower, until one is left. That is why all the paths give the same bits.

// partials is the Batch running sums of one dot product.
type partials []vector

func (c coder) newPartials() partials { return c.zeros(batch / c.width()) }

// of returns the sums that the i-th vector of a lane adds to.
func (p partials) of(i int) vector { return p[i%len(p)] }

// merge halves partials until they fill one vector.
func (c coder) merge(p partials) vector {
	if half := len(p) / 2; half > 0 {
		return c.merge(collect(half, func(i int) vector { return c.add(p[i], p[i+half]) }))
	}
	return p[0]
}

// fold halves the sums in two vectors, and packs what is left into one.
func (c coder) fold(span int, a, b vector) vector { return c.add(c.deal(span, a, b)) }

// reduce returns a vector whose i-th element is the total of leaf(i).
func (c coder) reduce(leaf func(i int) partials) vector {
	// apart is how far the two operands of a fold end up from each other.
	apart := map[int]int{1: 2, 2: 1, 4: c.width() / 2, 8: c.width() / 4}
	var tree func(span, first int) vector
	tree = func(span, first int) vector {
		if span == c.width() {
			return c.merge(leaf(first))
		}
		return c.fold(span, tree(2*span, first), tree(2*span, first+apart[span]))
	}
	return tree(1, 0)
}

// reducePair returns the totals of a and b, placed for storeEnds.
func (c coder) reducePair(a, b partials) vector {
	totals := c.fold(c.width()/2, c.merge(a), c.merge(b))
	for span := c.width() / 4; span > 0; span /= 2 {
		totals = c.fold(span, totals, totals)
	}
	return totals
}

func (c packing) dots() {
	gradient, values, deltas := c.start("gradients"), c.start("values"), c.start("deltas")
	c.eachRecord("pairs", "Pair", c.width(), func(pairs record) {
		c.store(c.reduce(func(k int) partials {
			value, delta := c.lane(values, pairs.next(k).field("Value")), c.lane(deltas, pairs.next(k).field("Delta"))
			sums := c.newPartials()
			for j := range c.words() {
				values, deltas := c.read(at(value), j), c.read(at(delta), j)
				for k, i := range c.places(j) {
					c.fma(sums.of(i), values[k], deltas[k])
				}
			}
			return sums
		}), at(gradient))
		c.advance(gradient, c.width()*floatBytes)
	})
}

func (c coder) tapDots() {
	values, deltas := c.start("values"), c.start("deltas")
	sums := collect(integer("Taps"), func(int) partials { return c.newPartials() })
	c.eachRecord("cells", "Cell", 1, func(cell record) {
		deltaLane := c.lane(deltas, cell.field("Delta"))
		under := collect(len(sums), func(tap int) scalar { return c.lane(values, cell.field("Values").plus(4*tap)) })
		for i := range c.perLane() {
			delta := c.load(deltaLane, i)
			for tap, value := range under {
				c.fmaAt(sums[tap].of(i), delta, c.piece(value, i))
			}
		}
	})
	result := c.result()
	for tap := 0; tap < len(sums); tap += 2 {
		c.storeEnds(c.reducePair(sums[tap], sums[tap+1]), result.plus(tap*floatBytes), result.plus((tap+1)*floatBytes))
	}
}
