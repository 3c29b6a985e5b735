package cli

import (
	"bufio"
	"bytes"
	"html"
	"io"
	"net/http"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"
)

// succeed runs a command whose words have no spaces in them.
func succeed(t *testing.T, command string) {
	t.Helper()
	var output bytes.Buffer
	if status := Main(strings.Fields(command)[1:], nil, &output, &output); status != exitDone {
		t.Fatalf("%s: status %d: %s", command, status, &output)
	}
}

// fromReport returns the text that a pattern's group matches in a run's page.
func fromReport(t *testing.T, path string, patterns ...string) (texts []string) {
	t.Helper()
	succeed(t, "coppice report "+path+" -o page.html")
	page, err := os.ReadFile("page.html")
	if err != nil {
		t.Fatal(err)
	}
	for _, pattern := range patterns {
		match := regexp.MustCompile(pattern).FindSubmatch(page)
		if match == nil {
			t.Fatalf("the page of %s has no %s", path, pattern)
		}
		texts = append(texts, html.UnescapeString(string(match[1])))
	}
	return texts
}

func TestTheReportsCommandRepeatsTheRun(t *testing.T) {
	const digest = `digest</dt><dd>(\w+)`
	for name, command := range map[string]string{
		"search":     "coppice search spirals --generations 2 --sizes 6,20 --optimizer sgd --class-weights --seed 7",
		"large seed": "coppice search spirals --generations 1 --sizes 200 --size-by bytes --seed 18446744073709551615",
		"study":      "coppice compare spirals --sizes 6,20 --seeds 1 --work 0.01 --methods magnitude,evolved --optimizer sgd --class-weights --seed 7",
	} {
		t.Run(name, func(t *testing.T) {
			t.Chdir(t.TempDir())
			succeed(t, command+" --run first.coppice")
			first := fromReport(t, "first.coppice", digest, `<code>(coppice (?:search|compare) [^<]*)`, `<pre>([^<]*)`)
			if err := os.WriteFile("spirals.toml", []byte(first[2]), 0o666); err != nil {
				t.Fatal(err)
			}
			succeed(t, first[1])
			if again := fromReport(t, "spirals.again.coppice", digest); again[0] != first[0] {
				t.Errorf("%s gave the digest %s, not %s", first[1], again[0], first[0])
			}
		})
	}
}

func TestReportServesOnLoopback(t *testing.T) {
	t.Chdir(t.TempDir())
	succeed(t, "coppice search xor --sizes 6 --generations 1")
	server := exec.CommandContext(t.Context(), "coppice", "report", "xor.coppice", "--serve", ":0")
	output, err := server.StdoutPipe()
	if err != nil {
		t.Fatal(err)
	}
	if err := server.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = server.Wait() }) // the test's context has killed it
	line, _ := bufio.NewReader(output).ReadString('\n')
	url := regexp.MustCompile(`http://127\.0\.0\.1:\d+/`).FindString(line)
	response, err := http.Get(url)
	if err != nil {
		t.Fatalf("after %q: %v", line, err)
	}
	defer response.Body.Close()
	if page, err := io.ReadAll(response.Body); err != nil || !bytes.Contains(page, []byte(" data-live>")) {
		t.Errorf("got %.200s, %v", page, err)
	}
}
