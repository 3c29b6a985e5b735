package switchnet

import (
	"slices"

	"github.com/coppice/coppice/network/kernel"
)

// cachedLanes is the most lanes that stay in a 32 KiB first-level cache.
const cachedLanes = 128

// Transform applies the Walsh-Hadamard transform across a power of two of
// lanes, in place. It does not scale: dividing by √len(lanes) makes it
// orthonormal and its own inverse.
func Transform(lanes []kernel.Lane) {
	for part := range slices.Chunk(lanes, cachedLanes) {
		butterflies(part, 1)
	}
	joinParts(lanes, cachedLanes)
}

// butterflies applies the stages of the transform from a stride upwards.
func butterflies(lanes []kernel.Lane, stride int) {
	if stride == 1 && len(lanes) >= kernel.FirstRadix {
		kernel.Butterflies(lanes, 1, kernel.FirstRadix)
		stride = kernel.FirstRadix
	}
	for ; stride < len(lanes); stride *= kernel.MaxRadix {
		kernel.Butterflies(lanes, stride, min(kernel.MaxRadix, len(lanes)/stride))
	}
}

// joinParts applies the stages that span parts of a size. Stages commute, so
// it may come before the parts' own or after them.
func joinParts(lanes []kernel.Lane, size int) {
	if len(lanes) <= size {
		return
	}
	stride := max(size, len(lanes)/kernel.MaxRadix)
	for part := range slices.Chunk(lanes, stride) {
		joinParts(part, size)
	}
	butterflies(lanes, stride)
}

// fold sums the lanes that lie a head's length apart into the head. The transform
// of that is the first results of the whole one.
func fold(lanes []kernel.Lane, head int) {
	for len(lanes) > head {
		stride := max(head, len(lanes)/kernel.MaxRadix)
		butterflies(lanes, stride)
		lanes = lanes[:stride]
	}
}
