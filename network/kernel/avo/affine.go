package main

// affine holds the four numbers of a kernel.Affine.
type affine struct{ scale, bias, low, high vector }

func (c coder) loadAffine() affine {
	return affine{c.splatArgument("a.Scale"), c.splatArgument("a.Bias"), c.splatArgument("a.Low"), c.splatArgument("a.High")}
}

// mapped is the affine map before it is held within its bounds.
func (c coder) mapped(a affine, x vector) vector {
	y := c.max(a.bias, a.bias)
	c.fma(y, x, a.scale)
	return y
}

// eachPair walks the lanes of one slice beside those of another.
func (c coder) eachPair(written, read string, body func(written, read scalar)) {
	cursor := c.start(written)
	c.eachLane(read, func(lane scalar) {
		body(cursor, lane)
		c.advance(cursor, laneBytes)
	})
}

func (c coder) mapLanes(finish func(y vector) vector) {
	a := c.loadAffine()
	c.eachPair("out", "in", func(out, in scalar) {
		for i := range c.perLane() {
			c.store(finish(c.min(a.high, c.max(a.low, c.mapped(a, c.load(in, i))))), c.piece(out, i))
		}
	})
}

func (c coder) clamp() { c.mapLanes(func(y vector) vector { return y }) }

func (c coder) floorLanes() {
	step := c.splatArgument("step")
	c.mapLanes(func(y vector) vector { return c.mul(c.floor(y), step) })
}

// sumAndDot returns the sum of some x, and of its products with the values. Each
// lane is added up by itself first, which keeps the chain from lane to lane short.
func (c coder) sumAndDot(xs string, x func(lane scalar, i int, value vector) vector) {
	sums, dots := c.newPartials(), c.newPartials()
	c.eachPair(xs, "values", func(lane, values scalar) {
		for part := range sums {
			value := c.load(values, part)
			sum := x(lane, part, value)
			dot := c.mul(sum, value)
			for i := part + len(sums); i < c.perLane(); i += len(sums) {
				value = c.load(values, i)
				next := x(lane, i, value)
				c.fma(dot, next, value)
				sum = c.add(sum, next)
			}
			c.apply(opAdd, sums[part], sums[part], sum)
			c.apply(opAdd, dots[part], dots[part], dot)
		}
	})
	result := c.result()
	c.storeEnds(c.reducePair(sums, dots), result, result.plus(floatBytes))
}

func (c coder) moments() {
	c.sumAndDot("values", func(_ scalar, _ int, value vector) vector { return value })
}

func (c coder) passed() {
	a, zero := c.loadAffine(), c.zero()
	c.sumAndDot("deltas", func(deltas scalar, i int, value vector) vector {
		y := c.mapped(a, value)
		delta := c.ifLess(y, a.high, c.ifLess(a.low, y, c.load(deltas, i), zero), zero)
		c.store(delta, c.piece(deltas, i))
		return delta
	})
}

func (c coder) mix() {
	factors := at(c.locateArgument(c.place("factors.first")))
	ofDelta, ofValue := c.splat(factors), c.splat(factors.plus(floatBytes))
	c.eachPair("deltas", "values", func(deltas, values scalar) {
		for i := range c.perLane() {
			mixed := c.splat(factors.plus(2 * floatBytes))
			c.fmaAt(mixed, ofValue, c.piece(values, i))
			c.fmaAt(mixed, ofDelta, c.piece(deltas, i))
			c.store(mixed, c.piece(deltas, i))
		}
	})
}

func (c coder) round() {
	slot, half, zero := c.immediate(0), c.constant(0.5), c.zero()
	column := func(name string) address { return address{base: c.start(name), index: slot} }
	out, in, steps, lows, highs := column("out"), column("in"), column("grid.Step"), column("grid.Low"), column("grid.High")
	c.walk(slot, c.scaled(c.argument("out.len"), floatBytes), c.width()*floatBytes, func() {
		x, step := c.loadAt(in), c.loadAt(steps)
		level := c.min(c.loadAt(highs), c.max(c.loadAt(lows), c.floor(c.add(c.div(x, step), half))))
		c.store(c.ifLess(zero, step, c.mul(level, step), x), out)
	})
}
