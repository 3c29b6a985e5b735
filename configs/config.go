package configs

import (
	"bytes"
	"cmp"
	"embed"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/pelletier/go-toml/v2"

	"github.com/coppice/coppice/evolve"
	"github.com/coppice/coppice/evolve/run"
	"github.com/coppice/coppice/fitness"
	"github.com/coppice/coppice/fitness/dataset"
)

//go:embed *.toml
var presets embed.FS

const maxConfigBytes = 1 << 20

// Config is all that a search can be told.
type Config struct {
	// Data is a built-in name or a path. A file's paths are relative to its folder.
	Data    string          `toml:"data"`
	Reading dataset.Reading `toml:"reading"`
	Search  evolve.Settings `toml:"search"`
	Budget  Budget          `toml:"budget"`
}

// Budget is a run's budget as a file spells it.
type Budget struct {
	run.Budget
	// Span is what Load parses into Time, since TOML has no durations.
	Span string `toml:"time"`
}

// Default returns the config of a search that was given none.
func Default() Config { return Config{Search: evolve.DefaultSettings()} }

// Presets lists the names of the presets.
func Presets() (names []string) {
	files, _ := presets.ReadDir(".") // embedded, so it is there
	for _, file := range files {
		names = append(names, strings.TrimSuffix(file.Name(), ".toml"))
	}
	return names
}

// Load reads the preset of that name, or else the file. What it leaves out keeps its default.
func Load(name string) (Config, error) {
	if text, err := presets.ReadFile(name + ".toml"); err == nil {
		return parse(name, text)
	}
	file, err := os.Open(name)
	if errors.Is(err, fs.ErrNotExist) {
		return Config{}, fmt.Errorf("%s: no such config; name a TOML file or a preset: %s", name, strings.Join(Presets(), ", "))
	} else if err != nil {
		return Config{}, err
	}
	defer file.Close()
	text, err := io.ReadAll(io.LimitReader(file, maxConfigBytes+1))
	if err != nil {
		return Config{}, err
	}
	if len(text) > maxConfigBytes {
		return Config{}, fmt.Errorf("%s: over 1 MB, which no config is; check the file's name", name)
	}
	config, err := parse(name, text)
	for _, source := range []*string{&config.Data, &config.Reading.Validation, &config.Reading.Test} {
		if !dataset.IsBuiltIn(*source) && !filepath.IsAbs(*source) {
			*source = filepath.Join(filepath.Dir(name), *source)
		}
	}
	return config, err
}

func parse(name string, text []byte) (Config, error) {
	text = bytes.TrimPrefix(text, []byte("\uFEFF"))
	config := Default()
	// The optimizer decides the other genes' defaults, so it has to be read first.
	for range 2 {
		optimizer := config.Search.Training.Optimizer
		config = Default()
		config.Search.Training = fitness.DefaultGenes(optimizer)
		if err := decodeStrictly(text, &config); err != nil {
			return Config{}, explain(name, err)
		}
	}
	// To give augment, even as 0, is to choose it over auto.
	var given struct {
		Search struct{ Objective struct{ Augment *int } }
	}
	if toml.Unmarshal(text, &given) == nil && given.Search.Objective.Augment != nil && *given.Search.Objective.Augment == 0 {
		config.Search.AutoAugment = cmp.Or(config.Search.AutoAugment, evolve.Off)
	}
	if span := config.Budget.Span; span != "" {
		var err error
		config.Budget.Time, err = time.ParseDuration(span)
		if err != nil {
			return Config{}, fmt.Errorf(`%s: budget.time is %q; use a time with its unit, such as "30s", "5m" or "8h"`, name, span)
		}
	}
	if err := config.Budget.Validate(); err != nil {
		return Config{}, fmt.Errorf("%s: %w", name, err)
	}
	return config, checkMutations(name, text, config.Search.Mutations)
}
