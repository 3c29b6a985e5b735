package words

import "testing"

func TestWordsAndNumbers(t *testing.T) {
	for _, c := range [][2]string{
		{Printable("é\x1b[2J\u009b\n\u202e"), `é\x1b[2J\u009b\n\u202e`},
		{Shell("data/vin-rosé.csv"), "data/vin-rosé.csv"},
		{Shell("-o"), "./-o"},
		{Shell("it's $HOME"), `'it'\''s $HOME'`},
		{Shell(""), "''"},
		{Thousands(-123456), "-123,456"},
		{Thousands(999), "999"},
		{Plural(1, "row") + ", " + Plural(1000, "row"), "1 row, 1,000 rows"},
		{Number(51149.7), "51,150"},
		{Number(0.012345678), "0.01235"},
		{Loss(0.5) + " " + Loss(0.00001234), "0.5000 1.234e-05"},
	} {
		if c[0] != c[1] {
			t.Errorf("got %s, want %s", c[0], c[1])
		}
	}
}
