package switchnet

import "github.com/coppice/coppice/network/kernel"

// cachedLanes is the most lanes that stay in a 32 KiB first-level cache.
const cachedLanes = 128

// Transform applies the Walsh-Hadamard transform across a power of two of
// lanes, in place. It does not scale: dividing by √len(lanes) makes it
// orthonormal and its own inverse.
func Transform(lanes []kernel.Lane) {
	if len(lanes) <= cachedLanes {
		for stride := 1; stride < len(lanes); stride *= kernel.MaxRadix {
			kernel.Butterflies(lanes, stride, min(kernel.MaxRadix, len(lanes)/stride))
		}
		return
	}
	part := max(cachedLanes, len(lanes)/kernel.MaxRadix)
	for start := 0; start < len(lanes); start += part {
		Transform(lanes[start : start+part])
	}
	kernel.Butterflies(lanes, part, len(lanes)/part)
}
