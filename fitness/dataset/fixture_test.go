package dataset

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func save(t testing.TB, content string) string {
	path := filepath.Join(t.TempDir(), "data.csv")
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

// generate writes a header, unless it is empty, and a line for each row.
func generate(header string, rows int, line func(row int, random *rand.Rand) string) string {
	var text strings.Builder
	if header != "" {
		fmt.Fprintln(&text, header)
	}
	random := rand.New(rand.NewPCG(1, 2))
	for row := range rows {
		fmt.Fprintln(&text, line(row, random))
	}
	return text.String()
}

// shop is a table with every kind of column.
var shop = generate("id,day,price,colour,member,remark,version,label", 60, func(row int, random *rand.Rand) string {
	price := fmt.Sprintf("%.2f", 2000*random.Float64())
	if row%7 == 3 {
		price = "NA"
	}
	return fmt.Sprintf("%d,2024-01-%02d,%s,%s,%s,so it was on day %d,1,%s", row+1, 1+random.IntN(28), price,
		[]string{"red", "green", "blue"}[random.IntN(3)], []string{"yes", "no"}[random.IntN(2)], row, []string{"cat", "dog"}[row%2])
})

func load(t *testing.T, content string, reading Reading) *Data {
	t.Helper()
	data, err := Load(save(t, content), reading, 1)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func wantError(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got the error %v, want %q", err, want)
	}
}

func wantNote(t *testing.T, notes []string, want string) {
	t.Helper()
	if !strings.Contains(strings.Join(notes, "\n"), want) {
		t.Errorf("got the notes %q, want %q", notes, want)
	}
}

// column returns one input, or with -1 the target, for each row of a part.
func (p Part) column(input int) (values []float32) {
	for _, tile := range p.Tiles {
		lane := tile.Targets
		if input >= 0 {
			lane = tile.Floats[input]
		}
		values = append(values, lane[:tile.Rows]...)
	}
	return values
}
