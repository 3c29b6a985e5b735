package main

import "math"

// exp is good to two units in the last place. It holds x within ±87, where the
// result is a normal number, and passes NaN on.
func (c coder) exp(x vector) vector {
	const (
		// Adding this rounds to a whole number, and leaves it in the lowest
		// bits with the bias of an exponent.
		rounder = 3<<22 + 127
		// ln2High has few bits, so its multiples are exact.
		ln2High = 355.0 / 512
		degree  = 6
	)
	rest := c.min(c.constant(87), c.max(c.constant(-87), x))
	rounded := c.constant(rounder)
	c.fma(rounded, rest, c.constant(math.Log2E))
	doublings := c.sub(rounded, c.constant(rounder))
	c.fms(rest, doublings, c.constant(ln2High))
	c.fms(rest, doublings, c.constant(math.Ln2-ln2High))
	taylor := func(power int) vector { return c.constant(1 / math.Gamma(float64(power+1))) }
	sum := taylor(degree)
	for power := degree - 1; power >= 0; power-- {
		next := taylor(power)
		c.fma(next, sum, rest)
		sum = next
	}
	return c.mul(sum, c.shift(rounded, 23))
}

func (c coder) softmax() {
	vectorBytes, rowsAt := c.width()*floatBytes, c.immediate(0)
	c.walk(rowsAt, c.immediate(laneBytes), vectorBytes, func() {
		place := func(lane scalar) address { return address{base: lane, index: rowsAt} }
		highest, total := c.constant(math.Inf(-1)), c.zero()
		c.eachLane("scores", func(score scalar) { c.apply(opMax, highest, highest, c.loadAt(place(score))) })
		probability := c.start("probabilities")
		c.eachLane("scores", func(score scalar) {
			odds := c.exp(c.sub(c.loadAt(place(score)), highest))
			c.apply(opAdd, total, total, odds)
			c.store(odds, place(probability))
			c.advance(probability, laneBytes)
		})
		share := c.div(c.constant(1), total)
		c.eachLane("probabilities", func(lane scalar) { c.store(c.mul(c.loadAt(place(lane)), share), place(lane)) })
	})
}

func (c coder) scaleRows() {
	factors := c.loadLane(c.locateArgument(c.place("factors.first")))
	c.eachLane("lanes", func(lane scalar) {
		for i, factor := range factors {
			c.store(c.mul(c.load(lane, i), factor), c.piece(lane, i))
		}
	})
}
