package main

const cacheLine = 64

func (c packing) loadBytes() {
	c.loadTile(rows, func(input scalar, i int) vector { return c.widen(at(input).plus(i * c.width())) })
}

func (c packing) loadFloats() { c.loadTile(laneBytes, c.load) }

func (c packing) loadTile(inputBytes int, read func(input scalar, i int) vector) {
	lane, tile, next := c.start("lanes"), c.start("tile"), c.start("next")
	masks, start, step := c.start("loading.Mask"), c.argument("loading.MaskStart"), c.argument("loading.MaskStep")
	scale, offset := c.splatArgument("loading.Scale"), at(c.locateArgument(c.place("loading.Offset")))
	loop := func(masked bool) {
		c.eachRecord("loading.Loads", "Load", 1, func(load record) {
			input := c.loadIndex(load.field("Input"), inputBytes)
			ahead := c.offset(next, input, 1)
			for line := 0; line < inputBytes; line += cacheLine {
				c.prefetch(at(ahead).plus(line), 2)
			}
			c.increase(input, tile)
			var mask scalar
			if masked {
				order := c.loadInteger(load.field("Order"))
				c.multiplyBy(order, step)
				c.increase(order, start)
				c.keepBits(order, integer("MaskPeriod")-1)
				mask = c.offset(masks, order, floatBytes)
			}
			factor := c.mul(c.splat(load.field("Factor")), scale)
			c.writeEach(lane, func(i int) vector {
				value := c.splat(offset)
				c.fma(value, read(input, i), factor)
				if masked {
					value = c.mul(value, c.load(mask, i))
				}
				return value
			})
			c.advance(lane, c.bytes())
		})
	}
	c.choose(masks, branch{0, func() { loop(false) }}, branch{body: func() { loop(true) }})
}
