package cli

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/cobra"
)

const repository = "../../.."

// manual returns the text of each page by its path in the repository.
func manual(t *testing.T) map[string]string {
	t.Helper()
	paths, _ := filepath.Glob(repository + "/docs/*.md")
	pages := map[string]string{}
	for _, path := range append(paths, repository+"/README.md") {
		name, _ := filepath.Rel(repository, path)
		pages[filepath.ToSlash(name)] = readText(t, path)
	}
	return pages
}

func readText(t *testing.T, path string) string {
	t.Helper()
	content, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return strings.ReplaceAll(string(content), "\r", "")
}

func writeText(t *testing.T, path, text string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
}

func TestTheManualsLinksResolve(t *testing.T) {
	link, heading := regexp.MustCompile(`\]\(([^):#]*)(?:#([^)]*))?\)`), regexp.MustCompile(`(?m)^#+ (.*)`)
	punctuation := regexp.MustCompile(`[^\pL\pN _-]`)
	pages := manual(t)
	pages["CHANGELOG.md"] = readText(t, repository+"/CHANGELOG.md")
	for page, text := range pages {
		for _, found := range link.FindAllStringSubmatch(text, -1) {
			target, anchor := filepath.Join(repository, page), found[2]
			if found[1] != "" {
				target = filepath.Join(filepath.Dir(target), found[1])
			}
			isAnchor := func(title []string) bool {
				return anchor == strings.ReplaceAll(punctuation.ReplaceAllString(strings.ToLower(title[1]), ""), " ", "-")
			}
			if isMissing(target) || anchor != "" && !slices.ContainsFunc(heading.FindAllStringSubmatch(readText(t, target), -1), isAnchor) {
				t.Errorf("%s: the link %s leads nowhere", page, found[0][1:])
			}
		}
	}
}

var (
	// An example is an indented line, up to a comment or the shell's part, or stands in backquotes.
	shownCommand = regexp.MustCompile("(?m)^  +(?:\\$ |nohup |go run ./cmd/)?(coppice(?: [^ #>&|\n]+)+)|`(coppice [^`]+)`")
	shownConfig  = regexp.MustCompile("(?s)```toml\n(.*?)```")
	placeholder  = regexp.MustCompile(`^[A-Z|,.]+$`)
	networkFlag  = regexp.MustCompile(` --(listen|nats)[ =]\S+`)
	// The published sets would have to be downloaded.
	withDigits = strings.NewReplacer("fashion-mnist", "digits", "mnist", "digits")
)

// TestTheManualsCommandsWork parses every command in the manual and in the help,
// and runs those that are complete on small data. The README's follow one another
// in one folder, and the others each start afresh.
func TestTheManualsCommandsWork(t *testing.T) {
	pages := manual(t)
	pages["help"] = rootHelp
	for _, command := range newRoot().Commands() {
		pages["help"] += "\n" + command.Example
	}
	for _, walk := range walks {
		delete(pages, walk)
	}
	files := exampleFiles(t)
	for page, text := range pages {
		t.Run(page, func(t *testing.T) {
			for _, config := range shownConfig.FindAllStringSubmatch(text, -1) {
				files["my.toml"] = withDigits.Replace(config[1])
				enterFolder(t, files)
				runExample(t, "coppice search --config my.toml")
			}
			for i, found := range shownCommand.FindAllStringSubmatch(text, -1) {
				line := strings.Join(strings.Fields(found[1]+found[2]), " ")
				if page != "README.md" || i == 0 {
					enterFolder(t, files)
				}
				if cmd, runnable := parseExample(t, line); runnable && (found[1] != "" || cmd.Flags().NArg() > 0) {
					runExample(t, networkFlag.ReplaceAllString(withDigits.Replace(line), ""))
				}
			}
		})
	}
}

// targets names each table's target, for the examples that leave it out.
var targets = map[string]string{"wine": "quality", "penguins": "species"}

// exampleFiles returns small stand-ins for the tables that the examples name.
func exampleFiles(t *testing.T) map[string]string {
	var rows strings.Builder
	for row := range 60 {
		x, y := math.Sin(float64(row)), math.Cos(float64(3*row))
		fmt.Fprintf(&rows, "%.3f,%.3f,%s\n", x, y, map[bool]string{true: "high", false: "low"}[x > y])
	}
	wine := "x,y,quality\n" + rows.String()
	return map[string]string{
		"wine.csv": wine, "moved/wine.csv": wine, "penguins.csv": "x,y,species\n" + rows.String(), "new.csv": "x,y\n0.5,0.1\n",
	}
}

func enterFolder(t *testing.T, files map[string]string) {
	t.Chdir(t.TempDir())
	for path, text := range files {
		writeText(t, path, text)
	}
}

// parseExample checks a line's command and flags, and reports whether it can
// be run: it has no placeholder, and it neither waits for others nor is slow.
func parseExample(t *testing.T, line string) (cmd *cobra.Command, runnable bool) {
	t.Helper()
	args := strings.Fields(strings.NewReplacer("[", "", "]", "").Replace(line))[1:]
	complete := !slices.ContainsFunc(args, placeholder.MatchString)
	for i, arg := range args {
		if placeholder.MatchString(arg) {
			args[i] = "1"
		}
	}
	cmd, args, err := newRoot().Find(args)
	cmd.InitDefaultHelpFlag()
	cmd.InitDefaultVersionFlag()
	if err == nil {
		err = cmd.ParseFlags(args)
	}
	if err == nil && !cmd.HasParent() {
		err = rejectUnknownCommand(cmd, cmd.Flags().Args())
	}
	if err == nil && complete && cmd.PreRunE != nil {
		err = cmd.PreRunE(cmd, nil)
	}
	if err != nil {
		t.Fatalf("%s: %v", line, err)
	}
	return cmd, complete && cmd.Name() != "worker" && cmd.Name() != "lab" && !cmd.Flags().Changed("serve")
}

// runExample makes the runs that a line reads, and runs it on a tiny budget.
func runExample(t *testing.T, line string) {
	t.Helper()
	args := strings.Fields(line)
	for i, arg := range args {
		name, isRun := strings.CutSuffix(arg, ".coppice")
		if !isRun || !isMissing(arg) || args[i-1] == "--run" || args[i-1] == "-o" {
			continue
		}
		data, isStudy := strings.CutSuffix(name, ".study")
		if !isMissing(data + ".csv") {
			data += ".csv --target " + targets[data]
		}
		if isStudy {
			succeed(t, "coppice compare "+data+" --sizes 30 --seeds 1 --work 0.01")
		} else {
			succeed(t, "coppice search "+data+" --sizes 30 --work 0.001")
		}
	}
	// A time limit could cut short the reading of a file, but never that of a built-in set.
	onFile := strings.Contains(line, ".csv") || strings.Contains(line, ".coppice") || strings.Contains(line, ".toml")
	switch command := args[1]; {
	case command == "train":
		line += " --epochs 1"
	case (command == "search" || command == "compare") && !onFile:
		line += " --time 1ms"
	case command == "search", command == "resume" && !strings.Contains(line, ".study."):
		line += " --generations 1"
	case command == "compare" && strings.Contains(line, ".csv"):
		line += " --seeds 1 --work 0.01"
	}
	succeed(t, line)
}
