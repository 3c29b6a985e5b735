package kernel

func vectorPaths() []path { return nil }
