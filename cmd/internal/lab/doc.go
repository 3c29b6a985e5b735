// Package lab repeats the classic experiments behind Coppice, on its own
// networks and kernels.
//
// Each of [Experiments] takes seconds at most and returns its [Claim]s, with
// what was measured and whether that bears the claim out. A claim is worded as
// its source has it, so some do not hold. The seeds are fixed.
package lab
