package configs

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/coppice/coppice/fitness"
	"github.com/coppice/coppice/fitness/dataset"
)

func load(t *testing.T, text string) (Config, error) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "my.toml")
	if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
	return Load(path)
}

func TestPresetsResolve(t *testing.T) {
	data, err := dataset.Load("digits", dataset.Reading{}, 1)
	if err != nil {
		t.Fatal(err)
	}
	for _, name := range Presets() {
		config, err := Load(name)
		if err == nil {
			_, err = config.Search.Resolve(data)
		}
		if err != nil || config.Budget.Time == 0 {
			t.Errorf("%s: %v, with a time of %v", name, err, config.Budget.Time)
		}
	}
}

func TestEveryKeyIsShownAndDocumented(t *testing.T) {
	preset, _ := presets.ReadFile("digits.toml")
	uncommented := regexp.MustCompile(`(?m)^# (\w+ = )`).ReplaceAllString(string(preset), "$1")
	if _, err := load(t, uncommented); err != nil {
		t.Error(err)
	}
	manual, err := os.ReadFile("../docs/settings.md")
	if err != nil {
		t.Fatal(err)
	}
	for key := range knownKeys() {
		if strings.HasPrefix(key, mutationsKey+".") {
			continue
		}
		if !strings.Contains(uncommented, "\n"+lastWord(key)+" = ") && !strings.Contains(uncommented, "["+key+"]") {
			t.Errorf("digits.toml does not show %s", key)
		}
		if !strings.Contains(string(manual), "`"+lastWord(key)+"`") && !strings.Contains(string(manual), "["+key+"]") {
			t.Errorf("docs/settings.md does not explain %s", key)
		}
	}
}

func TestFileAsSavedOnWindows(t *testing.T) {
	config, err := load(t, "\uFEFFdata = 'a.csv'\r\n[budget]\r\ntime = '8h'\r\ngenerations = 3\r\n[search.training]\r\nmomentum = 0.5\r\noptimizer = 'sgd'\r\n")
	if err != nil {
		t.Fatal(err)
	}
	want := fitness.DefaultGenes(fitness.SGD)
	want.Momentum = 0.5
	if config.Search.Training != want || config.Budget.Time != 8*time.Hour || config.Budget.Generations != 3 || !filepath.IsAbs(config.Data) {
		t.Errorf("got %+v", config)
	}
}

func TestErrorsNameTheLineAndTheWayOut(t *testing.T) {
	for text, want := range map[string]string{
		"[search]\n\nsizez = [1]":              `my.toml:3: unknown key "search.sizez"; the nearest known key is search.sizes`,
		"seed = 2":                             `my.toml:1: unknown key "seed"; the nearest known key is search.seed`,
		"[serch]\nseed = 2":                    `my.toml:1: unknown key "serch"; the nearest known key is search`,
		"[search.mutations]\ncrossovr = 0.5":   `my.toml:2: unknown key "search.mutations.crossovr"; the nearest known key is search.mutations.crossover`,
		"[search]\nmutations = {crosover = 1}": "the nearest known key is search.mutations.crossover",
		"[search.mutations]\n\npool = 0.0":     "my.toml:3: the mutation pool is gone, since searches did as well without it; remove the line",
		"[search]\nsizes = 500":                "my.toml:2: search.sizes must be a list",
		"[search]\ngeometry = true":            "my.toml:2: search.geometry must be text in quotes",
		"[budget]\ntime = 8":                   "my.toml:2: budget.time must be text",
		"[budget]\ntime = '8'":                 "use a time with its unit",
		"[budget]\nstop_at = 97":               "from 0 to 1",
		"\ndata = digits":                      "my.toml:2: ",
	} {
		if _, err := load(t, text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", text, err, want)
		}
	}
}
