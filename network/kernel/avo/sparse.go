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

func (c coder) forward() {
	c.sumNodes(c.start("values"), func(a activation, sum vector, _ address) vector { return a.forward(c, sum) })
}

func (c coder) backward() {
	values := c.start("values")
	c.sumNodes(c.start("deltas"), func(a activation, sum vector, place address) vector {
		place.index = values
		return a.backward(c, sum, c.loadAt(place))
	})
}

// sumNodes holds each node's whole lane in registers while it adds the terms.
// Finish gets each vector of the sum, and its place relative to the lanes.
func (c coder) sumNodes(lanes scalar, finish func(a activation, sum vector, place address) vector) {
	weights, terms, termBytes := c.start("weights"), c.start("terms"), sizeOf("Term")
	c.eachRecord("nodes", "Node", 1, func(node record) {
		sums := c.zeros(c.perLane())
		term := record{at(c.element(terms, node.field("From"), termBytes)), "Term"}
		c.walk(term.base, c.element(terms, node.field("To"), termBytes), termBytes, func() {
			weight := c.splat(address{base: weights, index: c.loadIndex(term.field("Slot"), floatBytes)})
			source := c.lane(lanes, term.field("Lane"))
			for i, sum := range sums {
				c.fmaAt(sum, weight, c.piece(source, i))
			}
		})
		place := c.loadIndex(node.field("Lane"), laneBytes)
		target := c.offset(lanes, place, 1)
		c.choose(c.loadInteger(node.field("Activation")), collect(len(activations), func(a int) branch {
			return branch{integer(activations[a].name), func() {
				for i, sum := range sums {
					c.store(finish(activations[a], sum, c.piece(place, i)), c.piece(target, i))
				}
			}}
		})...)
	})
}
