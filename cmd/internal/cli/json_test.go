package cli

import (
	"encoding/json"
	"strings"
	"testing"
)

func TestJSONCannotSteerATerminalAndKeepsItsMeaning(t *testing.T) {
	const name = "é\u009b2J\x7f\u202e\U000e0001\x1b"
	var text strings.Builder
	if err := printJSON(&text, name); err != nil {
		t.Fatal(err)
	}
	var back string
	err := json.Unmarshal([]byte(text.String()), &back)
	if want := `"é\u009b2J\u007f\u202e\udb40\udc01\u001b"` + "\n"; text.String() != want || back != name {
		t.Errorf("wrote %q, which reads as %q, %v", text.String(), back, err)
	}
}
