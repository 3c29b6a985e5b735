package main

func (c coder) butterflies() {
	radices := []branch{{integer("FirstRadix"), c.firstButterflies}}
	for radix := integer("MaxRadix"); radix > 1; radix /= 2 {
		radices = append(radices, branch{radix, func() { c.butterfliesOf(radix) }})
	}
	c.choose(c.argument("radix"), radices...)
}

// firstButterflies takes two passes over each run of lanes where one would need more registers than there are.
func (c coder) firstButterflies() {
	radix, cursor := integer("FirstRadix"), c.start("lanes")
	held := min(radix, c.registers()/2)
	c.while(cursor, c.limit("lanes", laneBytes), func() {
		end := c.clone(cursor)
		c.advance(end, laneBytes)
		c.walk(cursor, end, c.width()*floatBytes, func() {
			for first := 0; first < radix; first += held {
				c.transform(collect(held, func(i int) address { return at(cursor).plus((first + i) * laneBytes) }))
			}
			for first := 0; first < held && held < radix; first++ {
				c.transform(collect(radix/held, func(i int) address { return at(cursor).plus((first + i*held) * laneBytes) }))
			}
		})
		c.advance(cursor, (radix-1)*laneBytes)
	})
}

func (c coder) butterfliesOf(radix int) {
	gaps := collect(radix, func(i int) scalar {
		if i == 0 {
			return nil
		}
		return c.scaled(c.argument("stride"), i*laneBytes)
	})
	cursor := c.start("lanes")
	c.while(cursor, c.limit("lanes", laneBytes), func() {
		c.walk(cursor, c.offset(cursor, gaps[1], 1), c.width()*floatBytes, func() {
			c.transform(collect(radix, func(i int) address { return address{base: cursor, index: gaps[i]} }))
		})
		c.increase(cursor, gaps[radix-1])
	})
}

// transform replaces some vectors by their Walsh-Hadamard transform.
func (c coder) transform(places []address) {
	v := collect(len(places), func(i int) vector { return c.loadAt(places[i]) })
	for gap := 1; gap < len(v); gap *= 2 {
		for i := range v {
			if i&gap == 0 {
				v[i], v[i+gap] = c.add(v[i], v[i+gap]), c.sub(v[i], v[i+gap])
			}
		}
	}
	for i := range v {
		c.store(v[i], places[i])
	}
}

func (c coder) switchForward() {
	c.choose(c.argument("layer.Block"), branch{1, c.switchSingles}, branch{0, c.switchBlocks})
}

// switched sets each vector of a lane to that of another, times the weight for the side that a third is on.
func (c coder) switched(out, in, sides, weights scalar, scale, zero vector) {
	negative, positive := c.mul(c.splat(at(weights)), scale), c.mul(c.splat(at(weights).plus(floatBytes)), scale)
	for i := range c.perLane() {
		c.store(c.mul(c.ifLess(c.load(sides, i), zero, negative, positive), c.load(in, i)), c.piece(out, i))
	}
}

// switchSingles is for blocks of one element, which need no sums.
func (c coder) switchSingles() {
	out, weights, scale, zero := c.start("out"), c.start("layer.Weights"), c.splatArgument("layer.Scale"), c.zero()
	c.eachLane("sums", func(lane scalar) {
		c.switched(out, lane, lane, weights, scale, zero)
		c.advance(out, laneBytes)
		c.advance(weights, 2*floatBytes)
	})
}

func (c coder) switchBlocks() {
	out, block, weights := c.start("out"), c.start("sums"), c.start("layer.Weights")
	size := c.argument("layer.Block")
	side, scale, zero := c.scaled(size, floatBytes), c.splatArgument("layer.Scale"), c.zero()
	c.while(block, c.limit("sums", laneBytes), func() {
		end, place := c.offset(block, size, laneBytes), c.clone(weights)
		c.walk(place, c.offset(weights, side, 1), floatBytes, func() {
			sums := c.zeros(c.perLane())
			element, weight := c.clone(block), c.clone(place)
			c.walk(element, end, laneBytes, func() {
				negative, positive := c.splat(at(weight)), c.splat(address{base: weight, index: side})
				for i, sum := range sums {
					value := c.load(element, i)
					c.fma(sum, negative, c.min(zero, value))
					c.fma(sum, positive, c.max(zero, value))
				}
				c.increase(weight, c.scaled(side, 2))
			})
			for i, sum := range sums {
				c.store(c.mul(sum, scale), c.piece(out, i))
			}
			c.advance(out, laneBytes)
		})
		blockBytes := c.scaled(side, 2)
		c.multiplyBy(blockBytes, size)
		c.increase(weights, blockBytes)
		c.increase(block, c.scaled(size, laneBytes))
	})
}

// switchedElement is what the two halves of switchBackward share.
type switchedElement struct {
	// lane is the element's, and first and end bound its block's deltas.
	lane, first, end scalar
	// side is the distance from a weight to its twin for positive elements.
	side        scalar
	scale, zero vector
}

func (c coder) switchBackward() {
	gradients, weights := c.start("gradients"), c.start("layer.Weights")
	e := switchedElement{
		lane: c.start("sums"), first: c.start("deltas"), side: c.scaled(c.argument("layer.Block"), floatBytes),
		scale: c.splatArgument("layer.Scale"), zero: c.zero(),
	}
	singles := func() {
		c.walk(e.lane, c.limit("sums", laneBytes), laneBytes, func() {
			c.switchGradients(e, gradients, func(_, _ scalar, _ int, body func()) { body() })
			c.switched(e.lane, e.first, e.lane, weights, e.scale, e.zero)
			c.advance(gradients, 2*floatBytes)
			c.advance(weights, 2*floatBytes)
			c.advance(e.first, laneBytes)
		})
	}
	blocks := func() {
		c.while(e.lane, c.limit("sums", laneBytes), func() {
			e.end = c.offset(e.first, e.side, rows)
			c.walk(e.lane, c.offset(e.lane, e.side, rows), laneBytes, func() {
				c.switchGradients(e, gradients, c.walk)
				c.switchDeltas(e, weights)
				bothSides := c.scaled(e.side, 2)
				c.increase(gradients, bothSides)
				c.increase(weights, bothSides)
			})
			c.increase(e.first, c.scaled(e.side, rows))
		})
	}
	c.choose(c.argument("layer.Block"), branch{1, singles}, branch{0, blocks})
}

// switchGradients goes over the element's block by a walk.
func (c coder) switchGradients(e switchedElement, gradients scalar, walk func(cursor, end scalar, step int, body func())) {
	split := func(i int) [2]vector {
		value := c.load(e.lane, i)
		return [2]vector{c.min(e.zero, value), c.max(e.zero, value)}
	}
	if 2*c.perLane() < c.registers() {
		held := collect(c.perLane(), split)
		split = func(i int) [2]vector { return held[i] }
	}
	delta, gradient := c.clone(e.first), c.clone(gradients)
	walk(delta, e.end, laneBytes, func() {
		negative, positive := c.newPartials(), c.newPartials()
		for i := range c.perLane() {
			sides, d := split(i), c.load(delta, i)
			c.fma(negative.of(i), sides[0], d)
			c.fma(positive.of(i), sides[1], d)
		}
		c.storeEnds(c.mul(c.reducePair(negative, positive), e.scale), at(gradient), address{base: gradient, index: e.side})
		c.advance(gradient, floatBytes)
	})
}

// switchDeltas sums for both sides, a few vectors at a time, and then picks.
func (c coder) switchDeltas(e switchedElement, weights scalar) {
	const vectors = 4
	for first := 0; first < c.perLane(); first += vectors {
		ifNegative, ifPositive := c.zeros(vectors), c.zeros(vectors)
		delta, weight := c.clone(e.first), c.clone(weights)
		c.walk(delta, e.end, laneBytes, func() {
			negative, positive := c.splat(at(weight)), c.splat(address{base: weight, index: e.side})
			for i := range vectors {
				d := c.load(delta, first+i)
				c.fma(ifNegative[i], negative, d)
				c.fma(ifPositive[i], positive, d)
			}
			c.advance(weight, floatBytes)
		})
		for i := range vectors {
			picked := c.ifLess(c.load(e.lane, first+i), e.zero, ifNegative[i], ifPositive[i])
			c.store(c.mul(picked, e.scale), c.piece(e.lane, first+i))
		}
	}
}
