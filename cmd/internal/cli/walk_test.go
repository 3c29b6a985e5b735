package cli

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

var walks = []string{"docs/tables.md", "docs/images.md", "docs/signals.md"}

// A walk's step is a file to save, or a command with the output that is shown under it.
var walkStep = regexp.MustCompile("Save this as `(.*?)`.*\n\n```c\n((?s).*?)```|(?m)^    \\$ (.*)\n((?:    [^$].*\n)*)")

// TestTheManualsWalks does what each page says in a folder of the samples, and expects what it shows.
func TestTheManualsWalks(t *testing.T) {
	if _, err := exec.LookPath("gcc"); err != nil && os.Getenv("COPPICE_REQUIRE_TOOLS") == "" {
		t.Skip("gcc is not installed, so the manual's C programs are not built")
	}
	folder := t.TempDir()
	if output, err := exec.CommandContext(t.Context(), "go", "run", filepath.Join(repository, "cmd/samples"), folder).CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	pages := manual(t)
	t.Chdir(folder)
	for _, page := range walks {
		steps := walkStep.FindAllStringSubmatch(pages[page], -1)
		if len(steps) < 6 {
			t.Errorf("%s has only %d steps", page, len(steps))
		}
		for _, step := range steps {
			if step[1] != "" {
				writeText(t, step[1], step[2])
			} else {
				takeStep(t, step[3], step[4])
			}
		}
	}
}

func takeStep(t *testing.T, command, shown string) {
	t.Helper()
	output, err := exec.CommandContext(t.Context(), "sh", "-c", command).CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%s", command, err, output)
	}
	want := strings.Join(strings.Fields(shown), " ")
	// A front differs between kernel paths, so only its headings are held to.
	want = regexp.MustCompile(`\* .*%`).ReplaceAllString(want, "...")
	pattern := strings.ReplaceAll(strings.ReplaceAll(regexp.QuoteMeta(want), ` \.\.\.`, ".*"), `\.\.\. `, ".*")
	if got := strings.Join(strings.Fields(string(output)), " "); want != "" && !regexp.MustCompile("^"+pattern+"$").MatchString(got) {
		t.Errorf("%s prints\n%s\nbut the manual shows\n%s", command, output, shown)
	}
}
