package remote

import (
	"slices"
	"testing"
	"time"
)

func TestARepeatedLineIsShownOnceAMinute(t *testing.T) {
	var said notes
	n := notifier{show: said.add}
	for _, line := range []string{"a", "a", "b", "a", "a"} {
		n.printf("%s", line)
	}
	n.shown = n.shown.Add(-2 * time.Minute)
	n.printf("a")
	if want := []string{"a", "b", "a", "a"}; !slices.Equal(said.lines, want) {
		t.Errorf("got %q, want %q", said.lines, want)
	}
}
