package dataset

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestAModelHoldsNoFolderOfItsLabels(t *testing.T) {
	folder := t.TempDir()
	column := func(name string, values int) string {
		header := "{'descr': '|u1', 'fortran_order': False, 'shape': (60, 1), }\n"
		content := append([]byte{0x93, 'N', 'U', 'M', 'P', 'Y', 1, 0, byte(len(header)), 0}, header...)
		for row := range 60 {
			content = append(content, byte(row%values))
		}
		path := filepath.Join(folder, name)
		if err := os.WriteFile(path, content, 0o600); err != nil {
			t.Fatal(err)
		}
		return path
	}
	inputs := column("readings.npy", 60)
	data, err := Load(inputs, Reading{Target: column("answers.npy", 2)}, 1)
	if err != nil {
		t.Fatal(err)
	}
	if recorded := fmt.Sprint(data.Schema, data.Split); strings.Contains(recorded, folder) {
		t.Errorf("the model would hold %s", recorded)
	}
	if _, err := Resplit(inputs, Reading{}, &data.Split); err != nil {
		t.Error(err)
	}
}
