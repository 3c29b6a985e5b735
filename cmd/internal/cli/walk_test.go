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
	read := func(path string) string {
		content, err := os.ReadFile("../../../" + path)
		if err != nil {
			t.Fatal(err)
		}
		return strings.ReplaceAll(string(content), "\r", "")
	}
	const walk = "(?s)## From a CSV to a C program\n(.*?)```c\n(.*?)```(.*?)It prints `(.*?)`"
	parts := regexp.MustCompile(walk).FindStringSubmatch(read("docs/export.md"))
	if parts == nil {
		t.Fatal("docs/export.md has no such walk")
	}
	files, steps, want := map[string]string{"fruit.csv": read("network/testdata/fruit.csv"), "main.c": parts[2]}, parts[1]+parts[3], parts[4]

	t.Chdir(t.TempDir())
	for name, content := range files {
		if err := os.WriteFile(name, []byte(content), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	var output []byte
	for line := range strings.Lines(steps) {
		if !strings.HasPrefix(line, "    ") {
			continue
		}
		words := strings.Fields(line)
		var err error
		if output, err = exec.CommandContext(t.Context(), words[0], words[1:]...).CombinedOutput(); err != nil {
			t.Fatalf("%s%v: %s", line, err, output)
		}
	}
	if got := strings.TrimSpace(string(output)); got != want {
		t.Errorf("the last step prints %q, not %q", got, want)
	}
}
