package export

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/coppice/coppice/network"
)

// arduinoCore stands in for as much of Arduino.h as the sketch uses. It runs the loop until that has printed.
const arduinoCore = `#include <stdint.h>
#include <stdlib.h>
static int lines;
static struct {
    void begin(long) {}
    void println(const char *text) { while (*text) send(*text++); put(';'), lines++; }
    void println(long x) { char text[12]; println(ltoa(x, text, 10)); }
} Serial;
static void delay(unsigned long) {}
#define bit(b) (1UL << (b))
#define round(x) ((long)((x) + 0.5))
#define word(...) makeWord(__VA_ARGS__)
typedef unsigned int word;
typedef uint8_t byte;
#include "examples/Predict/Predict.ino"
int main() {
    for (setup(); lines < 2;) loop();
    stop();
}
`

func TestTheArduinoSketchRunsOnAnUno(t *testing.T) {
	avr.need(t)
	quantised := quantisedSamples(5, 3)
	signal, _ := signalModel(0)
	for _, model := range []*network.Model{must(network.LoadModel("../testdata/fruit.json")), quantised[0].Model, quantised[2].Model, signal} {
		dir := t.TempDir()
		for _, file := range must(must(NewInteger(model)).Arduino("my_net")) {
			if err := os.MkdirAll(filepath.Join(dir, filepath.Dir(file.Path)), 0o777); err != nil {
				t.Fatal(err)
			}
			save(t, dir, file.Path, string(file.Content))
		}
		save(t, dir, "main.cpp", avr.start+arduinoCore)
		execute(t, dir, "avr-g++", "-mmcu=atmega328p", "-Os", "-std=gnu++11", "-Wall", "-Wextra", "-Werror", "-Isrc", "main.cpp", "-o", "main")
		uno := exec.Command("timeout", "60", "simavr", "-m", "atmega328p", "-f", "16000000", "main")
		uno.Dir = dir
		output := string(must(uno.CombinedOutput()))
		if !regexp.MustCompile(`(?s)The self-test passed\.;.*(apple|lime|lemon|orange|class \d|\d);`).MatchString(output) {
			t.Errorf("the sketch printed %q", output)
		}
	}
}

// These are the fields that revision 2.2 of Arduino's library specification requires.
func TestTheArduinoLibraryHasEveryRequiredProperty(t *testing.T) {
	files := must(must(NewInteger(hostileModel())).Arduino("net"))
	for _, key := range strings.Fields("name version author maintainer sentence paragraph category url architectures") {
		if !regexp.MustCompile(`(?m)^` + key + `=\S`).Match(files[1].Content) {
			t.Errorf("no %s in %s", key, files[1].Content)
		}
	}
}
