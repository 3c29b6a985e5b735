package fitness

import "runtime"

// SecondsOf returns the CPU time of a call, apart from any goroutines that it starts.
func SecondsOf(call func()) float64 {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	began := threadSeconds()
	call()
	return threadSeconds() - began
}
