package cli

import (
	"testing"
	"time"
)

func TestText(t *testing.T) {
	grid := newTable("name", "rows")
	grid.add("\x1b[2J", 12345)
	grid.add("数", -100)
	for _, c := range [][2]string{
		{grid.String(), "name       rows\n\\x1b[2J  12,345\n数         -100\n"},
		{roughly(10 * time.Minute), "10m"},
		{roughly(90 * time.Second), "1m30s"},
		{roughly(8*time.Hour - time.Second), "8h"},
		{roughly(70 * time.Minute), "1h10m"},
	} {
		if c[0] != c[1] {
			t.Errorf("got %q, want %q", c[0], c[1])
		}
	}
}
