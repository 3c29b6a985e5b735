package main

// byChannels runs the body that is written for a count of channels, from 1 to Block.
func (c coder) byChannels(count scalar, body func(channels int)) {
	block := integer("Block")
	c.choose(count, collect(block, func(i int) branch { return branch{block - i, func() { body(block - i) }} })...)
}

// eachTerm walks the terms of a site.
func (c coder) eachTerm(site record, body func(term record)) {
	terms, termBytes := c.start("table.Terms"), sizeOf("Term")
	term := record{at(c.element(terms, site.field("From"), termBytes)), "Term"}
	c.walk(term.base, c.element(terms, site.field("To"), termBytes), termBytes, func() { body(term) })
}

// convolve holds as much of each channel's lane in registers as leaves room for
// the loads, which then serve every channel.
func (c coder) convolve() {
	c.eachRecord("table.Sites", "Site", 1, func(site record) {
		c.byChannels(c.loadInteger(site.field("Channels")), func(channels int) {
			vectors := c.perLane()
			for (channels+1)*vectors >= c.registers() {
				vectors /= 2
			}
			strip := c.immediate(0)
			c.walk(strip, c.immediate(laneBytes), vectors*c.width()*floatBytes, func() { c.convolveStrip(site, channels, vectors, strip) })
		})
	})
}

func (c coder) convolveStrip(site record, channels, vectors int, strip scalar) {
	sums := collect(channels, func(int) []vector { return c.zeros(vectors) })
	in, weights := c.offset(c.start("in"), strip, 1), c.element(c.start("weights"), site.field("First"), floatBytes)
	c.eachTerm(site, func(term record) {
		lane, first := c.lane(in, term.field("Lane")), c.element(weights, term.field("Slot"), floatBytes)
		values := collect(vectors, func(i int) vector { return c.load(lane, i) })
		for channel := range channels {
			weight := c.splat(at(first).plus(channel * floatBytes))
			for i, value := range values {
				c.fma(sums[channel][i], weight, value)
			}
		}
	})
	out := c.lane(c.offset(c.start("out"), strip, 1), site.field("Lane"))
	plane := c.scaled(c.argument("table.Plane"), laneBytes)
	for _, sum := range sums {
		for i := range sum {
			c.store(sum[i], c.piece(out, i))
		}
		c.increase(out, plane)
	}
}

// correlate passes over the patches once for each vector of a partial, and for
// as many channels as fit in registers beside their taps.
func (c coder) correlate() {
	block := integer("Block")
	most := (c.registers() - 1) / (block + 1)
	c.byChannels(c.argument("table.Channels"), func(channels int) {
		part := c.immediate(0)
		c.walk(part, c.immediate(batch*floatBytes), c.width()*floatBytes, func() {
			for first := 0; first < channels; first += most {
				c.correlatePart(first, min(most, channels-first), part)
			}
		})
	})
}

func (c coder) correlatePart(first, channels int, part scalar) {
	sums := collect(integer("Block"), func(int) []vector { return c.zeros(channels) })
	plane := c.scaled(c.argument("table.Plane"), laneBytes)
	values, deltas := c.offset(c.start("values"), part, 1), c.offset(c.start("deltas"), part, 1)
	for range first {
		c.increase(deltas, plane)
	}
	c.eachRecord("table.Patches", "Patch", 1, func(patch record) {
		for row := 0; row < laneBytes; row += batch * floatBytes {
			offset := c.loadInteger(patch.field("Delta"))
			held := collect(channels, func(channel int) vector {
				if channel > 0 {
					c.increase(offset, plane)
				}
				return c.loadAt(address{deltas, offset, row})
			})
			for tap := range sums {
				value := c.loadAt(address{values, c.loadInteger(patch.field("Values").plus(4 * tap)), row})
				for channel, delta := range held {
					c.fma(sums[tap][channel], value, delta)
				}
			}
		}
	})
	partial, size := c.offset(c.start("partials"), part, 1), sizeOf("Partial")
	stride := c.scaled(c.argument("table.Stride"), size)
	for _, sum := range sums {
		for channel := range sum {
			c.store(sum[channel], at(partial).plus((first+channel)*size))
		}
		c.increase(partial, stride)
	}
}

func (c coder) totals() {
	total := c.start("totals")
	c.eachRecord("partials", "Partial", c.width(), func(first record) {
		c.store(c.reduce(func(k int) partials {
			return collect(batch/c.width(), func(i int) vector { return c.loadAt(first.next(k).plus(i * c.width() * floatBytes)) })
		}), at(total))
		c.advance(total, c.width()*floatBytes)
	})
}

func (c coder) greatest() {
	out, in := c.start("out"), c.start("in")
	c.eachRecord("table.Sites", "Site", 1, func(site record) {
		greatest := c.zeros(c.perLane())
		c.eachTerm(site, func(term record) {
			lane := c.lane(in, term.field("Lane"))
			for i, v := range greatest {
				c.apply(opMax, v, v, c.load(lane, i))
			}
		})
		lane := c.lane(out, site.field("Lane"))
		for i, v := range greatest {
			c.store(v, c.piece(lane, i))
		}
	})
}

func (c coder) route() {
	in, below, zero := c.start("in"), c.start("below"), c.zero()
	c.eachRecord("table.Sites", "Site", 1, func(site record) {
		left, out := c.loadLane(c.lane(c.start("deltas"), site.field("Lane"))), c.lane(c.start("out"), site.field("Lane"))
		c.eachTerm(site, func(term record) {
			value, delta := c.lane(in, term.field("Lane")), c.lane(below, term.field("Lane"))
			for i, v := range left {
				taken := c.ifLess(c.load(value, i), c.load(out, i), zero, v)
				c.store(c.add(c.load(delta, i), taken), c.piece(delta, i))
				c.apply(opSub, v, v, taken)
			}
		})
	})
}
