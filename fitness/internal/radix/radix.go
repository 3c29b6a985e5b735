// Package radix sorts long columns of numbers, several times as fast as comparing them does.
package radix

import (
	"math"
	"math/bits"
	"slices"
)

const (
	digitBits = 9
	// Fewer values than this are compared after all.
	leastValues = 512
)

// Sort puts values, none of which is NaN, in ascending order.
func Sort[T float32 | float64](values []T) {
	if len(values) < leastValues {
		slices.Sort(values)
		return
	}
	copy(values, byKey(slices.Clone(values), values))
}

// Order returns the indices of values in ascending order of those. Equal ones keep their order.
func Order(values []float64) []int32 {
	indices := make([]int32, len(values))
	for i := range indices {
		indices[i] = int32(i)
	}
	return byKey(indices, values)
}

// byKey returns items, or a copy, sorted stably by the value that each has. It passes over the bits that no values differ in.
func byKey[Item any, T float32 | float64](items []Item, values []T) []Item {
	keys, differing := make([]uint64, len(values)), uint64(0)
	for i, value := range values {
		keys[i] = keyOf(float64(value))
		differing |= keys[i] ^ keys[0]
	}
	spareItems, spareKeys := make([]Item, len(items)), make([]uint64, len(keys))
	for shift := bits.TrailingZeros64(differing); shift < bits.Len64(differing); shift += digitBits {
		const digit = 1<<digitBits - 1
		var places [digit + 1]int
		for _, key := range keys {
			places[key>>(shift&63)&digit]++
		}
		next := 0
		for i, count := range places {
			places[i], next = next, next+count
		}
		for i, key := range keys {
			place := &places[key>>(shift&63)&digit]
			spareItems[*place], spareKeys[*place] = items[i], key
			*place++
		}
		items, keys, spareItems, spareKeys = spareItems, spareKeys, items, keys
	}
	return items
}

// keyOf negates by two's complement, which keeps the low bits of a float32 zero and the two zeros equal.
func keyOf(value float64) uint64 {
	const middle = 1 << 63
	magnitude, negative := math.Float64bits(value)&^middle, math.Float64bits(value)>>63
	return middle + (magnitude ^ -negative) + negative
}
