package main

import (
	"fmt"
	"math"
	"strings"

	"github.com/mmcloughlin/avo/gotypes"
	"github.com/mmcloughlin/avo/operand"
)

// coder describes one function to a machine.
type coder struct {
	machine
	signature *gotypes.Signature
	labels    *int
}

// place finds an argument by a path such as "step.Rate" or "nodes.len".
func (c coder) place(path string) operand.Mem {
	names := strings.Split(path, ".")
	component := c.signature.Params().Lookup(names[0])
	for _, name := range names[1:] {
		switch name {
		case "base":
			component = component.Base()
		case "len":
			component = component.Len()
		case "first":
			component = component.Index(0)
		default:
			component = component.Field(name)
		}
	}
	return must(component.Resolve()).Addr
}

func (c coder) argument(path string) scalar { return c.loadArgument(c.place(path)) }

func (c coder) start(slice string) scalar { return c.argument(slice + ".base") }

// limit is the address just past a slice.
func (c coder) limit(slice string, elementBytes int) scalar {
	return c.offset(c.start(slice), c.argument(slice+".len"), elementBytes)
}

func (c coder) splatArgument(path string) vector { return c.splat(at(c.locateArgument(c.place(path)))) }

// result is the address of the array that the function returns.
func (c coder) result() address {
	return at(c.locateArgument(must(c.signature.Results().At(0).Index(0).Resolve()).Addr))
}

func (c coder) clone(s scalar) scalar { return c.scaled(s, 1) }

func (c coder) loadIndex(from address, times int) scalar { return c.scaled(c.loadInteger(from), times) }

// offset returns base + count·size.
func (c coder) offset(base, count scalar, size int) scalar {
	sum := c.scaled(count, size)
	c.increase(sum, base)
	return sum
}

// element returns the address of the element of an array whose index is in memory.
func (c coder) element(array scalar, index address, size int) scalar {
	sum := c.loadIndex(index, size)
	c.increase(sum, array)
	return sum
}

func (c coder) lane(lanes scalar, index address) scalar { return c.element(lanes, index, laneBytes) }

func (c coder) newLabel(name string) string {
	*c.labels++
	return fmt.Sprintf("%s%d", name, *c.labels)
}

// while repeats body, which must move the cursor, while that is below end.
func (c coder) while(cursor, end scalar, body func()) {
	again, done := c.newLabel("loop"), c.newLabel("done")
	c.jumpIf(cursor, notBelow, end, done)
	c.label(again)
	body()
	c.jumpIf(cursor, below, end, again)
	c.label(done)
}

// walk moves the cursor to end, by step bytes after each body.
func (c coder) walk(cursor, end scalar, step int, body func()) {
	c.while(cursor, end, func() {
		body()
		c.advance(cursor, step)
	})
}

// eachRecord walks a slice of structs, count at a time.
func (c coder) eachRecord(slice, structure string, count int, body func(record)) {
	cursor := c.start(slice)
	c.walk(cursor, c.limit(slice, sizeOf(structure)), count*sizeOf(structure), func() { body(record{at(cursor), structure}) })
}

func (c coder) eachLane(slice string, body func(lane scalar)) {
	c.eachRecord(slice, "Lane", 1, func(lane record) { body(lane.base) })
}

// branch is the code for one value of a scalar.
type branch struct {
	value int
	body  func()
}

// choose runs the branch for the value of s, or else the last.
func (c coder) choose(s scalar, branches ...branch) {
	done := c.newLabel("chosen")
	for _, b := range branches[:len(branches)-1] {
		other := c.newLabel("other")
		c.jumpIfNumber(s, notEqual, b.value, other)
		b.body()
		c.jump(done)
		c.label(other)
	}
	branches[len(branches)-1].body()
	c.label(done)
}

// perLane is the number of vectors in a lane.
func (c coder) perLane() int { return rows / c.width() }

// piece is the address of the i-th vector from base.
func (c coder) piece(base scalar, i int) address { return at(base).plus(i * c.width() * floatBytes) }

func (c coder) load(base scalar, i int) vector { return c.loadAt(c.piece(base, i)) }

func collect[T any](n int, make func(i int) T) (all []T) {
	for i := range n {
		all = append(all, make(i))
	}
	return all
}

func (c coder) zeros(n int) []vector { return collect(n, func(int) vector { return c.zero() }) }

func (c coder) loadLane(lane scalar) []vector {
	return collect(c.perLane(), func(i int) vector { return c.load(lane, i) })
}

func (c coder) constant(x float64) vector { return c.constantBits(math.Float32bits(float32(x))) }

func (c coder) combine(op operation, a, b vector) vector {
	result := c.newVector()
	c.apply(op, result, a, b)
	return result
}

func (c coder) add(a, b vector) vector { return c.combine(opAdd, a, b) }
func (c coder) sub(a, b vector) vector { return c.combine(opSub, a, b) }
func (c coder) mul(a, b vector) vector { return c.combine(opMul, a, b) }
func (c coder) div(a, b vector) vector { return c.combine(opDiv, a, b) }
func (c coder) min(a, b vector) vector { return c.combine(opMin, a, b) }
func (c coder) max(a, b vector) vector { return c.combine(opMax, a, b) }
