package main

// activation is a function, and its chain rule given the value that it gave.
type activation struct {
	name     string
	forward  func(c coder, sum vector) vector
	backward func(c coder, delta, value vector) vector
}

// activations are in the order in which a node is tested for them.
var activations = []activation{{
	"ReLU",
	func(c coder, sum vector) vector { return c.max(c.zero(), sum) },
	func(c coder, delta, value vector) vector {
		zero := c.zero()
		return c.ifLess(zero, value, delta, zero)
	},
}, {
	"Identity",
	func(_ coder, sum vector) vector { return sum },
	func(_ coder, delta, _ vector) vector { return delta },
}, {
	"LeakyReLU",
	func(c coder, sum vector) vector { return c.max(c.mul(sum, c.constant(number("Leak"))), sum) },
	func(c coder, delta, value vector) vector {
		return c.ifLess(c.zero(), value, delta, c.mul(delta, c.constant(number("Leak"))))
	},
}, {
	"Tanh",
	func(c coder, sum vector) vector {
		grown, one := c.exp(c.add(sum, sum)), c.constant(1)
		return c.div(c.sub(grown, one), c.add(grown, one))
	},
	func(c coder, delta, value vector) vector {
		slope := c.constant(1)
		c.fms(slope, value, value)
		return c.mul(delta, slope)
	},
}, {
	"Sigmoid",
	func(c coder, sum vector) vector {
		grown := c.exp(sum)
		return c.div(grown, c.add(grown, c.constant(1)))
	},
	func(c coder, delta, value vector) vector {
		c.fms(value, value, value)
		return c.mul(delta, value)
	},
}}

func (c packing) forward() {
	c.sumNodes(c.start("values"), func(a activation, sums []vector, _ address, _ int) {
		for k, sum := range sums {
			sums[k] = a.forward(c.coder, sum)
		}
	})
}

func (c packing) backward() {
	values := c.start("values")
	c.sumNodes(c.start("deltas"), func(a activation, sums []vector, place address, j int) {
		place.index = values
		for k, value := range c.read(place, j) {
			sums[k] = a.backward(c.coder, sums[k], value)
		}
	})
}

// sumNodes holds each node's whole lane in registers while it adds the terms. Finish
// changes the sums for the j-th word of a lane, whose place is relative to the lanes.
func (c packing) sumNodes(lanes scalar, finish func(a activation, sums []vector, place address, j int)) {
	weights, terms, termBytes := c.start("weights"), c.start("terms"), sizeOf("Term")
	c.eachRecord("nodes", "Node", 1, func(node record) {
		sums := c.zeros(c.words() * len(c.places(0)))
		term := record{at(c.element(terms, node.field("From"), termBytes)), "Term"}
		operands := func(term record) (weight vector, source address) {
			return c.splat(address{base: weights, index: c.loadIndex(term.field("Slot"), floatBytes)}), at(c.lane(lanes, term.field("Lane")))
		}
		end := c.element(terms, node.field("To"), termBytes)
		if c.isNarrow() {
			c.walk(term.base, end, 2*termBytes, func() { c.addTwo(sums, term, operands) })
		} else {
			c.walk(term.base, end, termBytes, func() {
				weight, source := operands(term)
				for i, sum := range sums {
					if c.isSingle {
						c.fma(sum, weight, c.splat(source))
					} else {
						c.fmaAt(sum, weight, c.piece(source.base, i))
					}
				}
			})
		}
		place := c.loadIndex(node.field("Lane"), c.bytes())
		target := c.offset(lanes, place, 1)
		c.choose(c.loadInteger(node.field("Activation")), collect(len(activations), func(a int) branch {
			return branch{integer(activations[a].name), func() {
				c.write(target, func(j int) []vector {
					places := c.places(j)
					word := collect(len(places), func(k int) vector { return sums[places[k]] })
					finish(activations[a], word, at(place), j)
					return word
				})
			}}
		})...)
	})
}

// addTwo adds two terms to each other first. One at a time, each would wait for the one before.
func (c packing) addTwo(sums []vector, term record, operands func(record) (vector, address)) {
	firstWeight, first := operands(term)
	secondWeight, second := operands(term.next(1))
	for j := range c.words() {
		both := c.read(first, j)
		for k, value := range both {
			both[k] = c.mul(firstWeight, value)
		}
		for k, value := range c.read(second, j) {
			sum := sums[c.places(j)[k]]
			c.fma(both[k], secondWeight, value)
			c.apply(opAdd, sum, sum, both[k])
		}
	}
}
