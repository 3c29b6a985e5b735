package persist

import (
	"bytes"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"testing"
)

func allocatedBy(work func()) uint64 {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	work()
	runtime.ReadMemStats(&after)
	return after.TotalAlloc - before.TotalAlloc
}

func framesOf(contents Contents) []frame {
	p := packer{used: map[identity]hash{}}
	return p.pack(contents, 1)
}

// Each payload is sealed, as no damage would leave it, so that it gets past the checksum.
func FuzzRecords(f *testing.F) {
	smallest := map[recordKind]frame{}
	for _, record := range framesOf(randomContents(rand.New(rand.NewPCG(1, 2)))) {
		if other := smallest[record.kind()]; other == nil || len(record) < len(other) {
			smallest[record.kind()] = record
		}
	}
	for _, record := range smallest {
		f.Add(false, record.payload())
	}
	f.Add(true, []byte("\xa1\x68Progress\xf6"))
	f.Add(false, []byte("\xa1\x66ranges\x9a\x7f\xff\xff\xff"))
	f.Fuzz(func(t *testing.T, old bool, payload []byte) {
		record := openFrame(indexRecord, payload)
		if old {
			record[versionAt] = 1
		}
		record.seal()
		allocated := allocatedBy(func() {
			for _, into := range []any{new(Header), new(labelledCell), new(Point)} {
				_ = record.decode(into)
			}
			if root := new(index); record.decode(root) == nil {
				newUnpacker().contents(*root)
			}
		})
		if allocated > 1<<20+2000*uint64(len(payload)) {
			t.Errorf("%d bytes took %d of memory", len(payload), allocated)
		}
	})
}

func TestRecordThatIsNamedManyTimesIsDecodedOnce(t *testing.T) {
	contents := randomContents(rand.New(rand.NewPCG(1, 2)))
	contents.Ancestors = slices.Repeat(contents.Ancestors, 1000)
	path := filepath.Join(t.TempDir(), "a.coppice")
	w, _, err := OpenWriter(path)
	check(t, err)
	defer w.Close()
	check(t, w.Commit(contents))
	got, err := Read(path)
	check(t, err)
	if len(got.Ancestors) != 1000 || len(slices.Compact(got.Ancestors)) != 1 {
		t.Error("the network was multiplied")
	}
}

// Hashing all that each of these frames claims would take hours.
func TestSalvageIsNotHeldUpByClaimedLengths(t *testing.T) {
	claim := openFrame(memberRecord, nil)
	le.PutUint32(claim[lengthAt:], 8<<20)
	data := bytes.Repeat(claim, (16<<20)/len(claim))
	contents := randomContents(rand.New(rand.NewPCG(1, 2)))
	path := filepath.Join(t.TempDir(), "a.coppice")
	check(t, os.WriteFile(path, append(data, slices.Concat(framesOf(contents)...)...), 0o666))
	remains, err := Salvage(path)
	check(t, err)
	if !same(remains.Contents, contents) {
		t.Error("the checkpoint was not recovered")
	}
}
