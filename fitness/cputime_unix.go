//go:build unix

package fitness

import "golang.org/x/sys/unix"

// ProcessSeconds returns the CPU time that this process has used.
func ProcessSeconds() float64 { return clockSeconds(unix.CLOCK_PROCESS_CPUTIME_ID) }

func threadSeconds() float64 { return clockSeconds(unix.CLOCK_THREAD_CPUTIME_ID) }

func clockSeconds(clock int32) float64 {
	var now unix.Timespec
	_ = unix.ClockGettime(clock, &now) // Both clocks always exist.
	return float64(now.Nano()) / 1e9
}
