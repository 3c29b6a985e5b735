// Package kernel holds the arithmetic of training, on tiles of 64 rows.
//
// A Lane is one value for every row, so each kernel is vertical vector
// arithmetic, driven by a table that says which lanes meet which weights. One
// call covers a whole table. The assembly trusts its tables: an index out of
// range is a wild access and not a panic.
//
// Every kernel has a plain Go twin, which is the fallback and the test oracle.
// The fastest path that the processor offers is chosen at start-up, unless
// COPPICE_KERNEL names another. The AVX-512, AVX2 and NEON paths are generated
// from one description, in the avo folder, and add in the same order. They
// flush denormal numbers to zero, and restore the processor's mode on return.
// The build tag purego leaves them out. The package is no promise.
package kernel
