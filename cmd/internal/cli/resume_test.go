package cli

import (
	"bytes"
	"errors"
	"path/filepath"
	"strings"
	"testing"

	"github.com/coppice/coppice/persist"
)

func TestAnotherVersionOrKernelResumesWithOneWarning(t *testing.T) {
	path := filepath.Join(t.TempDir(), "xor.coppice")
	warnings := func() int {
		var output bytes.Buffer
		if status := Main([]string{"search", "xor", "--run", path, "--sizes", "8", "--generations", "1"}, nil, &output, &output); status != exitDone {
			t.Fatalf("status %d: %s", status, &output)
		}
		return strings.Count(output.String(), "bits may differ")
	}
	warnings()
	for name, edit := range map[string]func(*persist.Progress){
		"version":     func(p *persist.Progress) { p.Program = "v0.0.1" },
		"kernel":      func(p *persist.Progress) { p.Kernel = "abacus" },
		"fingerprint": func(p *persist.Progress) { p.Fingerprint = "0" },
	} {
		writer, contents, err := persist.OpenWriter(path)
		if err != nil {
			t.Fatal(err)
		}
		edit(&contents.Progress)
		if err := errors.Join(writer.Commit(contents), writer.Close()); err != nil {
			t.Fatal(err)
		}
		if first, second := warnings(), warnings(); first != 1 || second != 0 {
			t.Errorf("another %s: %d warnings, and then %d", name, first, second)
		}
	}
}
