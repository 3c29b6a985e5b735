package main

func (c coder) multiply() {
	band := integer("Band")
	inStrips := func(line record, floats int) {
		column, again := c.immediate(0), c.newLabel("strip")
		c.label(again)
		c.multiplyStrip(line, band, column, floats/c.width())
		c.advance(column, floats)
		c.jumpIf(column, below, c.argument("product.Width"), again)
	}
	c.eachRecord("product.Lines", "Line", band, func(line record) {
		if band*c.perLane() > c.registers() {
			inStrips(line, batch)
			return
		}
		c.choose(c.argument("product.Width"),
			branch{rows, func() { inStrips(line, rows) }},
			branch{body: func() { inStrips(line, batch) }})
	})
}

// multiplyStrip holds a band of lines by some vectors of columns in registers,
// so that each load serves several multiply-adds.
func (c coder) multiplyStrip(line record, band int, column scalar, vectors int) {
	eachResult := func(visit func(l, i int, place address)) {
		out := c.offset(c.start("out"), column, floatBytes)
		for l := range band {
			start := c.element(out, line.next(l).field("Out"), floatBytes)
			for i := range vectors {
				visit(l, i, c.piece(start, i))
			}
		}
	}
	eachResult(func(_, _ int, place address) {
		if place.offset%cacheLine == 0 {
			c.prefetch(place, 1)
		}
	})
	sums := collect(band, func(int) []vector { return c.zeros(vectors) })
	left := c.start("left")
	factors := collect(band, func(l int) scalar { return c.element(left, line.next(l).field("Left"), floatBytes) })
	right, along := c.offset(c.start("right"), column, floatBytes), c.immediate(0)
	end := c.limit("product.Picks", 4)
	pick := c.start("product.Picks")
	c.walk(pick, end, 4, func() {
		lane := c.lane(right, at(pick))
		values := collect(vectors, func(i int) vector { return c.load(lane, i) })
		for l := range band {
			factor := c.splat(address{base: factors[l], index: along})
			for i, value := range values {
				c.fma(sums[l][i], factor, value)
			}
		}
		c.increase(along, c.scaled(c.argument("product.Step"), floatBytes))
	})
	eachResult(func(l, i int, place address) { c.store(sums[l][i], place) })
}

func (c coder) transpose() {
	count := min(c.width(), 8)
	column, pick := c.start("panel"), c.start("picks")
	c.walk(pick, c.limit("picks", 4), 4*count, func() {
		lanes := c.start("lanes")
		sources := collect(count, func(i int) address { return at(c.lane(lanes, at(pick).plus(4*i))) })
		to, end := c.clone(column), c.clone(column)
		c.advance(end, rows*laneBytes)
		c.walk(to, end, 4*laneBytes, func() {
			c.transposeFour(sources, [4]address(collect(4, func(r int) address { return at(to).plus(r * laneBytes) })))
			for _, source := range sources {
				c.advance(source.base, 4*floatBytes)
			}
		})
		c.advance(column, count*floatBytes)
	})
}

// storeTransposed transposes each 4×4 square of four vectors.
func storeTransposed(m machine, quads []vector, to [4]address) {
	low01, high01 := m.deal(2, quads[0], quads[1])
	low23, high23 := m.deal(2, quads[2], quads[3])
	for i, halves := range [][2]vector{{low01, low23}, {high01, high23}} {
		even, odd := m.deal(1, halves[0], halves[1])
		m.store(even, to[2*i])
		m.store(odd, to[2*i+1])
	}
}

func (c coder) peak() {
	sums, one := c.zeros(c.registers()*3/4), c.constant(1)
	c.walk(c.immediate(0), c.argument("multiplyAdds"), len(sums)*c.width(), func() {
		for _, sum := range sums {
			c.fma(sum, one, one)
		}
	})
}
