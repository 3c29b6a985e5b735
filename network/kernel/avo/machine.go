package main

import (
	"github.com/mmcloughlin/avo/gotypes"
	"github.com/mmcloughlin/avo/operand"
)

// Registers are virtual, and each machine has its own kind.
type (
	scalar interface{ Asm() string }
	vector interface{ Asm() string }
)

// address is base + offset, plus index unless that is nil.
type address struct {
	base, index scalar
	offset      int
}

func at(base scalar) address { return address{base: base} }

func (a address) plus(bytes int) address {
	a.offset += bytes
	return a
}

// operation combines two vectors. A NaN in the second survives opMin and opMax.
type operation int

const (
	opAdd operation = iota
	opSub
	opMul
	opDiv
	opMin
	opMax
	opAddIntegers
	opSubIntegers
	opAnd
)

// condition compares two scalars.
type condition int

const (
	below condition = iota
	notBelow
	notEqual
)

// machine is an instruction set. A method that returns a register makes a new one.
type machine interface {
	// begin starts a function that runs with denormals flushed to zero.
	begin(symbol string, signature *gotypes.Signature)
	end()
	assembly() string
	// width is the floats in a vector, and registers is how many vectors there are.
	width() int
	registers() int

	label(name string)
	jump(label string)
	jumpIf(a scalar, c condition, b scalar, label string)
	jumpIfNumber(a scalar, c condition, n int, label string)

	loadArgument(argument operand.Mem) scalar
	locateArgument(argument operand.Mem) scalar
	immediate(n int) scalar
	// loadInteger reads an int32 that is not negative.
	loadInteger(from address) scalar
	scaled(s scalar, times int) scalar
	increase(s, by scalar)
	advance(s scalar, by int)
	multiplyBy(s, by scalar)
	keepBits(s scalar, mask int)
	prefetch(a address, level int)

	newVector() vector
	zero() vector
	constantBits(bits uint32) vector
	splat(from address) vector
	loadAt(from address) vector
	// widen loads a vector's worth of bytes as floats.
	widen(from address) vector
	store(v vector, to address)
	apply(op operation, result, a, b vector)
	// fma adds a·b to sum, and fms subtracts it, with one rounding.
	fma(sum, a, b vector)
	fmaAt(sum, a vector, b address)
	fms(sum, a, b vector)
	// shift moves the bits of each element left, or right if negative.
	shift(v vector, bits int) vector
	floor(v vector) vector
	// ifLess picks x where a < b, and y elsewhere.
	ifLess(a, b, x, y vector) vector

	// deal cuts a and b into pieces of span elements, and returns their even
	// pieces and their odd ones. Each result holds a's pieces before b's: within
	// every four elements if the span is under four, and otherwise overall.
	deal(span int, a, b vector) (even, odd vector)
	// storeEnds stores the two sums that reducePair leaves in v.
	storeEnds(v vector, first, second address)
	// transposeFour reads four floats from each source, and stores the i-th of
	// every source side by side at to[i]. It takes min(width, 8) sources.
	transposeFour(sources []address, to [4]address)
}
