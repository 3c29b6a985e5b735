package run

import (
	"runtime/debug"
	"sync"
)

// Version returns the version of Coppice that is linked into this program.
func Version() string { return version() }

var version = sync.OnceValue(func() string {
	if info, ok := debug.ReadBuildInfo(); ok {
		for _, module := range append(info.Deps, &info.Main) {
			if module.Path == "github.com/coppice/coppice" && module.Version != "" {
				return module.Version
			}
		}
	}
	return "(devel)"
})
