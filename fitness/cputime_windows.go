package fitness

import (
	"unsafe"

	"golang.org/x/sys/windows"
)

var kernel32 = windows.NewLazySystemDLL("kernel32.dll")

// ProcessSeconds returns the CPU time that this process has used.
func ProcessSeconds() float64 { return cpuSeconds("GetProcessTimes", windows.CurrentProcess()) }

func threadSeconds() float64 { return cpuSeconds("GetThreadTimes", windows.CurrentThread()) }

func cpuSeconds(call string, handle windows.Handle) float64 {
	var created, exited, system, user uint64 // in units of 100 ns
	_, _, _ = kernel32.NewProc(call).Call(uintptr(handle),
		uintptr(unsafe.Pointer(&created)), uintptr(unsafe.Pointer(&exited)),
		uintptr(unsafe.Pointer(&system)), uintptr(unsafe.Pointer(&user)))
	return float64(system+user) / 1e7
}
