//go:build purego || !amd64

package kernel

func vectorPaths() []path { return nil }
