package remote

import (
	"fmt"
	"sync"
	"time"
)

// notifier passes lines on to the user, one at a time, and none twice running within a minute.
type notifier struct {
	show func(line string)

	mutex sync.Mutex
	last  string
	shown time.Time
}

func (n *notifier) printf(format string, args ...any) {
	line := fmt.Sprintf(format, args...)
	n.mutex.Lock()
	defer n.mutex.Unlock()
	if n.show != nil && (line != n.last || time.Since(n.shown) > time.Minute) {
		n.last, n.shown = line, time.Now()
		n.show(line)
	}
}
