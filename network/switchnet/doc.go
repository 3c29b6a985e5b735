// Package switchnet computes a mixer on tiles: sign flips, the Walsh-Hadamard
// transform, and the switched layers of Sean O'Connor's Switch Net.
//
// The transform is a fixed, dense mixing that costs n·log₂n additions and has
// no weights. Between transforms, each element picks one of two trained vectors
// by its sign, which is the only non-linear step. The package is no promise.
package switchnet
