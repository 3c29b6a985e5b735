package main

import (
	"math"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

func TestEffectsAreFoundApartFromAnInteraction(t *testing.T) {
	off, err := design(4, 8)
	if err != nil {
		t.Fatal(err)
	}
	results := make([]float64, len(off))
	for i, without := range off {
		if without[2] {
			results[i] += 3
		}
		if without[0] != without[1] {
			results[i]++
		}
	}
	changes, reach := effects(off, results)
	for part, want := range []float64{0, 0, 3, 0} {
		if math.Abs(changes[part]-want) > 1e-12 {
			t.Errorf("part %d changes the result by %v, want %v", part, changes[part], want)
		}
	}
	// Eight residuals of a half, with three degrees of freedom.
	if want := 3.1824 * 2 * math.Sqrt(2.0/3/8); math.Abs(reach-want) > 1e-3 {
		t.Errorf("the interval reaches %v, want %v", reach, want)
	}
}

func TestAblatePrintsAPartToALine(t *testing.T) {
	config := filepath.Join(t.TempDir(), "short.toml")
	if err := os.WriteFile(config, []byte("search = {sizes = [60], cycle_steps = 50}\nbudget = {generations = 2}"), 0o600); err != nil {
		t.Fatal(err)
	}
	var out strings.Builder
	err := ablate(&out, config, "digits", []string{"exponent", "depth"}, 4)
	if err != nil || !regexp.MustCompile("`exponent` \\| [-+]\\d.*\n. `depth` \\| [-+]\\d").MatchString(out.String()) {
		t.Errorf("%v:\n%s", err, out.String())
	}
	if err := ablate(&out, config, "digits", []string{"dpeth"}, 4); err == nil {
		t.Error("an unknown part was accepted")
	}
}
