//go:build unix

package cli

import (
	"archive/zip"
	"cmp"
	"os"
	"strings"
	"testing"
	"testing/fstest"
)

// releasedSite is a site that holds the runs and the data of format version 1.
func releasedSite(t *testing.T) site {
	s := newSite(t)
	archive, err := zip.OpenReader(repository + "/evolve/run/testdata/version1.zip")
	if err != nil {
		t.Fatal(err)
	}
	defer archive.Close()
	configs := fstest.MapFS{
		"taught.toml": {Data: []byte("[search]\ncycle_steps = 3000")},
		"brief.toml":  {Data: []byte("[search]\ncycle_steps = 100")},
	}
	if err := cmp.Or(os.CopyFS(s.folder, archive), os.CopyFS(s.folder, configs)); err != nil {
		t.Fatal(err)
	}
	return s
}

func TestEveryKindOfSearchGivesTheSameOnAWorker(t *testing.T) {
	t.Parallel()
	const small = " --members 2 --generations 2"
	for _, c := range []struct{ name, run, command string }{
		{"a table with groups", "a", "search table.csv --run a.coppice --target state --group subject --sizes 20" + small},
		{"a regression by bytes", "a", "search log.csv --run a.coppice --target level --size-by bytes --sizes 200" + small},
		{"images", "a", "search digits --run a.coppice --augment 1 --sizes 300" + small},
		{"images by bytes", "a", "search digits --run a.coppice --size-by bytes --sizes 600 --families stack" + small},
		{"images with a teacher", "a", "search digits --run a.coppice --config taught.toml --sizes 60,4000 --families graph --generations 10"},
		{"signals, with a second race", "a", "search log.csv --run a.coppice --target level --window 8 --config brief.toml --sizes 300 --members 2 --generations 10"},
		{"a table for a chip, by a metric", "a", "search table.csv --run a.coppice --target state --metric f1 --flash 3000 --ram 600" + small},
		{"a released table", "table", "resume table.coppice --data table.csv --generations 6"},
		{"released images", "groups", "resume groups.coppice --data bars.csv --generations 14"},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			args, s := strings.Fields(c.command+" --json --workers"), releasedSite(t)
			want := releasedSite(t).start(append(args, "1")...).finish()
			coordinator := s.start(append(args, "0", "--listen", ":0")...).saying("Workers can join")
			worker := s.start("worker", "--join", c.run+".coppice.join", "--workers", "1", "--cache", "")
			got := coordinator.finish()
			if got.Digest != want.Digest || !strings.Contains(coordinator.stdout.String(), worker.name()) || strings.Contains(s.read(coordinator.log), "unsound") {
				t.Errorf("digest %s, want %s, from sound results of the worker:\n%s", got.Digest, want.Digest, s.read(coordinator.log))
			}
		})
	}
}
