package main

func (c coder) adam() {
	fresh := c.sub(c.constant(1), c.splatArgument("step.Momentum"))
	c.update(
		func(gradient vector) vector { return c.mul(gradient, fresh) },
		func(first, second vector) vector {
			return c.mul(first, c.inverseRoot(c.add(second, c.constant(number("Epsilon")))))
		})
}

func (c coder) sgd() {
	c.update(func(gradient vector) vector { return gradient }, func(first, _ vector) vector { return first })
}

// inverseRoot is good to five parts in a million. The processor's own estimate
// differs between makers, so the first guess comes from halving the exponent.
func (c coder) inverseRoot(x vector) vector {
	guess := c.combine(opSubIntegers, c.constantBits(0x5F375A86), c.shift(x, -1))
	half := c.mul(x, c.constant(0.5))
	for range 2 {
		newton := c.constant(1.5)
		c.fms(newton, c.mul(half, guess), guess)
		guess = c.mul(guess, newton)
	}
	return guess
}

// update is what the optimisers share. They differ in what a gradient adds to
// the first moment, and in the direction that the moments give.
func (c coder) update(added func(gradient vector) vector, direction func(first, second vector) vector) {
	rate, momentum, decay := c.splatArgument("step.Rate"), c.splatArgument("step.Momentum"), c.splatArgument("step.SecondDecay")
	shrink, thresholdRate := c.splatArgument("step.Shrink"), c.splatArgument("step.ThresholdRate")
	fresh := c.sub(c.constant(1), decay)
	loop := func(gated bool) {
		slot := c.immediate(0)
		column := func(name string) address { return address{base: c.start("state." + name), index: slot} }
		effectives, gradients, firsts, seconds := column("Effective"), column("Gradient"), column("First"), column("Second")
		weights, gates, thresholds := effectives, address{}, address{}
		if gated {
			weights, gates, thresholds = column("Weight"), column("Gate"), column("Threshold")
		}
		c.walk(slot, c.scaled(c.argument("state.Effective.len"), floatBytes), c.width()*floatBytes, func() {
			gradient, weight := c.loadAt(gradients), c.loadAt(weights)
			if gated {
				threshold := c.loadAt(thresholds)
				c.fma(threshold, c.mul(thresholdRate, gradient), weight)
				c.store(threshold, thresholds)
			}
			second := c.mul(c.mul(fresh, gradient), gradient)
			c.fmaAt(second, decay, seconds)
			c.store(second, seconds)
			first := added(gradient)
			c.fmaAt(first, momentum, firsts)
			c.store(first, firsts)
			move := c.mul(rate, direction(first, second))
			c.fma(move, shrink, weight)
			if !gated {
				c.store(c.sub(weight, move), effectives)
				return
			}
			gate := c.loadAt(gates)
			c.fms(weight, gate, move)
			c.store(weight, weights)
			c.store(c.mul(gate, weight), effectives)
		})
	}
	c.choose(c.start("state.Gate"), branch{0, func() { loop(false) }}, branch{body: func() { loop(true) }})
}
