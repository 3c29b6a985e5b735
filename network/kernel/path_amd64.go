//go:build !purego

package kernel

import "golang.org/x/sys/cpu"

// vectorPaths lists the assembly that this processor can run, fastest first.
func vectorPaths() []path {
	switch {
	case !cpu.X86.HasAVX2 || !cpu.X86.HasFMA:
		return nil
	case cpu.X86.HasAVX512F && cpu.X86.HasAVX512DQ && cpu.X86.HasAVX512VL:
		return []path{avx512, avx2}
	default:
		return []path{avx2}
	}
}
