//go:build !purego

package kernel

// vectorPaths lists the assembly that this processor can run. Every arm64 has NEON.
func vectorPaths() []path { return []path{neon} }
