package cli

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/mattn/go-runewidth"
	"github.com/vbauerster/cupwriter"
)

const barWidth = 24

// drawUntil keeps a view on the screen until done, then rubs it out.
func (p *progress) drawUntil(done <-chan struct{}, draw func() string) {
	screen := cupwriter.New(p.out, false)
	defer screen.Flush(0)
	for looks := time.Tick(lookEvery); ; {
		for len(p.notices) > 0 {
			fmt.Fprintln(screen, <-p.notices) // It is not counted, so it stays.
		}
		// An echoed ^C moves the cursor, and then the start of the first line is not rubbed out.
		if screen.Flush(writeFitting(screen, "\n"+draw())) != nil {
			return // the terminal has gone
		}
		select {
		case <-looks:
		case <-done:
			return
		}
	}
}

func bar(share float64) string {
	filled := int(share * barWidth)
	return strings.Repeat("█", filled) + strings.Repeat("░", barWidth-filled)
}

// writeFitting writes what fits on the screen and counts its lines. One that
// wrapped or scrolled away could not be drawn over.
func writeFitting(screen *cupwriter.Writer, view string) (lines int) {
	width, height, _ := screen.GetTermSize()
	width, height = cmp.Or(max(width, 0), 80), cmp.Or(max(height, 0), 24)
	for line := range strings.Lines(view) {
		if lines < height-1 {
			fmt.Fprintln(screen, runewidth.Truncate(strings.TrimSuffix(line, "\n"), width-1, "…"))
			lines++
		}
	}
	return lines
}

// timeLeft gives the time so far instead where nothing says how long is left.
func timeLeft(share float64, elapsed time.Duration) string {
	if share == 0 {
		return roughly(elapsed) + " so far"
	}
	const longest = 1000 * time.Hour
	return roughly(time.Duration(min(float64(elapsed)*(1-share)/share, float64(longest)))) + " left"
}

// workerTable lists each worker with its evaluations, after an empty line.
func (p *progress) workerTable(evaluations map[string]int) string {
	if !p.listsWorkers || len(evaluations) == 0 {
		return ""
	}
	workers := newTable("worker", "evaluations")
	for _, name := range slices.Sorted(maps.Keys(evaluations)) {
		workers.add(name, evaluations[name])
	}
	return "\n" + workers.String()
}
