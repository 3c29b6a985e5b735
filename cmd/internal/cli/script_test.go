package cli

import (
	"errors"
	"os"
	"os/exec"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

// TestMain puts coppice on the PATH, for the scripts and for tests that start processes.
func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){
		"coppice": func() { os.Exit(Main(os.Args[1:], os.Stdin, os.Stdout, os.Stderr)) },
	})
}

func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir:  "testdata/script",
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"exits": exits, "keep": keep},
	})
}

// exits is the script command "exits STATUS PROGRAM ARGUMENT...". A status of
// 2 must come with exactly one line on stderr.
func exits(ts *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) < 2 {
		ts.Fatalf("usage: exits STATUS PROGRAM ARGUMENT...")
	}
	status, err := 0, ts.Exec(args[1], args[2:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		status = exit.ExitCode()
	} else {
		ts.Check(err)
	}
	if strconv.Itoa(status) != args[0] {
		ts.Fatalf("exit status %d, want %s", status, args[0])
	}
	if stderr := ts.ReadFile("stderr"); status == exitBadInput && strings.Count(stderr, "\n") != 1 {
		ts.Fatalf("stderr is not one line")
	}
}

// keep is the script command "keep PATTERN NAME". It sets a variable to the first match in stdout.
func keep(ts *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) != 2 {
		ts.Fatalf("usage: keep PATTERN NAME")
	}
	match := regexp.MustCompile(args[0]).FindString(ts.ReadFile("stdout"))
	if match == "" {
		ts.Fatalf("stdout has no match for %s", args[0])
	}
	ts.Setenv(args[1], match)
}
