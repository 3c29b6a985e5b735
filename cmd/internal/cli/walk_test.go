package cli

import (
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"
)

// TestTheManualsWalkFromACSVToAProgram does what that section says, and expects what it promises.
func TestTheManualsWalkFromACSVToAProgram(t *testing.T) {
	if _, err := exec.LookPath("gcc"); err != nil && os.Getenv("COPPICE_REQUIRE_TOOLS") == "" {
		t.Skip("gcc is not installed, so the manual's C program is not built")
	}
	const walk = "(?s)## From a CSV to a C program\n(.*?)```c\n(.*?)```(.*?)It prints `(.*?)`"
	parts := regexp.MustCompile(walk).FindStringSubmatch(manual(t)["docs/export.md"])
	if parts == nil {
		t.Fatal("docs/export.md has no such walk")
	}
	steps, want := parts[1]+parts[3], parts[4]
	enterFolder(t, exampleFiles(t))
	writeText(t, "main.c", parts[2])
	var output []byte
	for line := range strings.Lines(steps) {
		if !strings.HasPrefix(line, "    ") {
			continue
		}
		words := strings.Fields(line)
		var err error
		output, err = exec.CommandContext(t.Context(), words[0], words[1:]...).CombinedOutput()
		if err != nil {
			t.Fatalf("%s%v: %s", line, err, output)
		}
	}
	if got := strings.TrimSpace(string(output)); got != want {
		t.Errorf("the last step prints %q, not %q", got, want)
	}
}
