package signal

import (
	"strings"
	"testing"
)

func FuzzArchive(f *testing.F) {
	f.Add("@classLabel true a b\n@data\n1,2,?:4,5,6:a\n(0,1),(1,2):(0,3),(1,4):b\n")
	f.Add("@relation r\n@attribute s relational\n@attribute x numeric\n@end s\n@attribute class {a,b}\n@data\n'1,2\\n3,4',a\n")
	f.Fuzz(func(t *testing.T, text string) {
		set, err := OpenArchive(strings.NewReader(text), "a.ts", "")
		if err != nil {
			return
		}
		_ = set.Each(func(s Series) error {
			if s.Channels < 1 || len(s.Values)%s.Channels != 0 || len(s.Values) > len(text) {
				t.Errorf("%d values in %d channels came from %d bytes", len(s.Values), s.Channels, len(text))
			}
			return nil
		})
	})
}

func FuzzWAV(f *testing.F) {
	const top = "RIFF\xff\xff\xff\xffWAVE"
	f.Add(top + "fmt \x10\x00\x00\x00\x01\x00\x01\x00\x40\x1f\x00\x00\x80\x3e\x00\x00\x02\x00\x10\x00data\xff\xff\xff\xff\x01\x02\x03\x04")
	f.Add(top + "LIST\x01\x00\x00\x00a\x00fmt \x1a\x00\x00\x00\xfe\xff\x02\x00\x40\x1f\x00\x00\x00\xfa\x00\x00\x08\x00\x20\x0012345678\x03\x00data\x08\x00\x00\x0012345678")
	f.Fuzz(func(t *testing.T, file string) {
		if samples, rate, err := ReadWAV(strings.NewReader(file)); err == nil && (rate == 0 || cap(samples) > 2*len(file)) {
			t.Errorf("%d bytes gave room for %d samples, at the rate %d", len(file), cap(samples), rate)
		}
	})
}

func FuzzNames(f *testing.F) {
	f.Add("{label}_{group}_*", "7_theo_12.wav")
	f.Add("*({label})[{group}].csv", "a(b)[c].csv")
	f.Fuzz(func(t *testing.T, pattern, name string) {
		files := []File{{Path: name}}
		if readNames(files, pattern) == nil && pattern != "" && files[0].Label+files[0].Group == "" {
			t.Errorf("%q fits %q, but gave neither a label nor a group", name, pattern)
		}
	})
}
