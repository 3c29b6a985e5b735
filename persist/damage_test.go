package persist

import (
	"bytes"
	"math/rand/v2"
	"os"
	"path/filepath"
	"testing"

	bolt "go.etcd.io/bbolt"
)

// corrupt damages a copy of a file in one of several ways, most of them aimed
// at what bbolt trusts.
func corrupt(whole []byte, random *rand.Rand) []byte {
	data := bytes.Clone(whole)
	page := func() []byte { return data[random.IntN(len(data)/pageSize)*pageSize:][:pageSize] }
	flip := func(part []byte) { part[random.IntN(len(part))] ^= 1 << random.IntN(8) }
	switch random.IntN(8) {
	case 0:
		return data[:random.IntN(len(data))]
	case 1:
		clear(page())
	case 2:
		copy(page(), page())
	case 3:
		flip(data[random.IntN(2)*pageSize:][:80])
	case 4:
		flip(page()[:pageHeaderLen])
	case 5:
		flip(page()[:100])
	default:
		flip(data)
	}
	return data
}

func TestCorruptionGivesAnErrorOrTheRightAnswer(t *testing.T) {
	if testing.Short() {
		t.Skip("hundreds of files")
	}
	path, w, contents := newRun(t)
	check(t, w.Close())
	whole, err := os.ReadFile(path)
	check(t, err)
	refused, salvaged := 0, 0
	for seed := range uint64(300) {
		random := rand.New(rand.NewPCG(seed, 0))
		data := corrupt(whole, random)
		check(t, os.WriteFile(path, data, 0o666))
		w, got, err := OpenWriter(path)
		if err == nil {
			if !same(got, contents) {
				t.Fatalf("seed %d: a wrong answer", seed)
			}
			// Damage that reading cannot see must not spoil later commits.
			for range 2 {
				got = advanced(got, random)
				check(t, w.Commit(got))
			}
			check(t, w.Close())
			expectContents(t, path, got)
			continue
		}
		refused++
		expectError(t, err, path)
		if remains, err := Salvage(path); err == nil && len(remains.Champions) > 0 {
			salvaged++
		}
		if after, _ := os.ReadFile(path); !bytes.Equal(after, data) {
			t.Fatalf("seed %d: the damaged file was changed", seed)
		}
	}
	t.Logf("%d refused, of which %d had champions to salvage", refused, salvaged)
	if refused < 100 || salvaged < refused*3/4 {
		t.Error("too few")
	}
}

func TestLoopOfPagesIsRefused(t *testing.T) {
	path, _, _ := newRun(t)
	data, err := os.ReadFile(path)
	check(t, err)
	for number := 2; number < len(data)/pageSize; number++ {
		if page := data[number*pageSize:]; native.Uint64(page) == uint64(number) && native.Uint16(page[8:]) == branchPage {
			native.PutUint64(page[pageHeaderLen+8:], uint64(number))
		}
	}
	check(t, os.WriteFile(path, data, 0o666))
	_, err = Read(path)
	expectError(t, err, "do not form a tree")
}

func TestSalvageNeedsNoPageOfBolts(t *testing.T) {
	path, _, contents := newRun(t)
	data, err := os.ReadFile(path)
	check(t, err)
	clear(data[:2*pageSize])
	check(t, os.WriteFile(path, data, 0o666))
	_, err = Read(path)
	expectError(t, err, "coppice salvage")
	remains, err := Salvage(path)
	check(t, err)
	if !remains.Whole || !same(remains.Contents, contents) {
		t.Fatal("the checkpoint was not recovered")
	}
}

func TestSalvageFindsTheLatestCellsWithoutAnIndex(t *testing.T) {
	path, w, contents := newRun(t)
	contents = contents.Clone()
	contents.Cells["done"] = &Cell{Champion: contents.Cells["done"].Champion, Detail: []byte(`{"seed":2}`)}
	check(t, w.Commit(contents))
	data, err := os.ReadFile(path)
	check(t, err)
	for at := range data {
		if f := frameAt(data[at:]); f != nil && f.kind() == indexRecord {
			f[hashAt]++
		}
	}
	check(t, os.WriteFile(path, data, 0o666))
	remains, err := Salvage(path)
	check(t, err)
	if remains.Whole || !same(Contents{Cells: remains.Cells}, Contents{Cells: contents.Cells}) {
		t.Fatalf("salvaged the cells %v", remains.Cells)
	}
}

func TestOtherFilesAreNamedForWhatTheyAre(t *testing.T) {
	folder := t.TempDir()
	file := func(name string, data []byte) string {
		check(t, os.WriteFile(filepath.Join(folder, name), data, 0o666))
		return filepath.Join(folder, name)
	}
	store := func(path string, edit func(*bolt.Tx) error) string {
		db, err := bolt.Open(path, 0o666, &bolt.Options{PageSize: pageSize})
		check(t, err)
		check(t, db.Update(edit))
		check(t, db.Close())
		return path
	}
	newer, w, _ := newRun(t)
	check(t, w.Close())
	for path, want := range map[string]string{
		folder:                          "not a Coppice run file",
		filepath.Join(folder, "absent"): "does not exist",
		file("empty", nil):              "is empty",
		file("short", []byte("a,b\n")):  "not a Coppice run file",
		file("long", bytes.Repeat([]byte("a,b\n"), 9000)): "not a Coppice run file",
		store(filepath.Join(folder, "bolt"), func(tx *bolt.Tx) error {
			_, err := tx.CreateBucket([]byte("other"))
			return err
		}): "not a Coppice run file",
		store(newer, func(tx *bolt.Tx) error {
			f := openFrame(indexRecord, nil)
			f[versionAt]++
			records := tx.Bucket(recordsBucket)
			return records.Put(recordKey(records.Sequence()), f.seal())
		}): "run format 3, but this program reads formats up to 2",
	} {
		_, err := Read(path)
		expectError(t, err, want)
	}
	_, err := Salvage(filepath.Join(folder, "long"))
	expectError(t, err, "not a Coppice run file")
}
