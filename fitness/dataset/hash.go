package dataset

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"fmt"
	"hash"
	"math"
	"math/bits"
	"slices"
	"strings"
	"sync"

	"github.com/coppice/coppice/fitness/dataset/internal/columns"
	"github.com/coppice/coppice/fitness/dataset/internal/parallel"
	"github.com/coppice/coppice/fitness/dataset/internal/split"
	"github.com/coppice/coppice/network"
)

// hashRows hashes the content and finds the duplicates.
//
// The hash leaves out the columns' names, which a table loses when it is saved
// without a header or as an array.
func (s *Set) hashRows() (copies [][]int32) {
	content, tests := sha256.New(), 0
	if test := s.apart[split.Test]; test != nil {
		tests = test.Len()
	}
	fmt.Fprintf(content, "%s %q %v %d %d\n", s.main.Schema.Task, s.hashedClasses(), s.main.Schema.Shape, s.main.Len(), tests)
	for i, column := range s.main.Schema.Columns {
		if column.Kind == network.Category {
			fmt.Fprintf(content, "%d %q\n", i, column.Categories)
		}
		if column.Offset != 0 && column.Kind != network.Unused {
			fmt.Fprintf(content, "%d less %v\n", i, column.Offset)
		}
	}
	if s.main.Schema.TargetOffset != 0 {
		fmt.Fprintf(content, "target less %v\n", s.main.Schema.TargetOffset)
	}
	if s.main.Schema.IsSignal() {
		fmt.Fprintln(content, "signals at", s.main.Schema.Rate)
	}
	s.plan.Digest(content)
	var hashing sync.WaitGroup
	digests := digestRows(s.main)
	known := newRowIndex(digests)
	hashing.Go(func() { addRows(content, s.main, digests) })
	rows, groupOf := split.Sequence[int32](s.main.Len()), make([]int32, s.main.Len())
	copies = make([][]int32, 0, len(rows))
	for row := range digests {
		if first := known.place(&digests[row]); *first > 0 {
			group := &copies[groupOf[*first-1]]
			*group = append(*group, rows[row])
		} else {
			*first, groupOf[row], copies = int32(row+1), int32(len(copies)), append(copies, rows[row:row+1:row+1])
		}
	}
	hashing.Wait()
	if reading := s.main.Recipe.Reading; !reading.FirstRelease && (reading.Validation != "" || reading.Test != "") {
		main := sha256.New()
		for _, d := range digests {
			main.Write(d[:16])
		}
		s.main.Recipe.MainHash = hex.EncodeToString(main.Sum(nil))
	}
	validated := map[rowDigest]bool{}
	for _, side := range heldOut {
		if s.apart[side] == nil {
			continue
		}
		trained, chosenBy, digests := 0, 0, digestRows(s.apart[side])
		addRows(content, s.apart[side], digests)
		for _, d := range digests {
			if *known.place(&d) > 0 {
				trained++
			}
			if side == split.Validation {
				validated[d] = true
			} else if validated[d] {
				chosenBy++
			}
		}
		if trained > 0 {
			s.main.Notes.Addf("rows of the separate %s set that also occur in the training data: %d", side, trained)
		}
		if chosenBy > 0 {
			s.main.Notes.Addf("rows of the separate test set that also occur in the validation set, by which networks are chosen: %d", chosenBy)
		}
	}
	s.main.Recipe.DataHash = hex.EncodeToString(content.Sum(nil))
	return copies
}

// rowDigest is of a row's inputs alone.
type rowDigest [sha256.Size]byte

// rowIndex finds rows by their digests. Those need no hashing, which makes it several times as quick as a map.
type rowIndex struct {
	digests []rowDigest
	// places holds rows' numbers from 1, or zero.
	places []int32
}

func newRowIndex(digests []rowDigest) rowIndex {
	return rowIndex{digests, make([]int32, 2<<bits.Len(uint(len(digests))))}
}

// place returns that of the row with a digest, or the empty one where it belongs.
func (x rowIndex) place(digest *rowDigest) *int32 {
	for i := binary.LittleEndian.Uint32(digest[:]); ; i++ {
		place := &x.places[i&uint32(len(x.places)-1)]
		if *place == 0 || x.digests[*place-1] == *digest {
			return place
		}
	}
}

func digestRows(r *columns.Table) []rowDigest {
	const together = 256
	digests := make([]rowDigest, r.Len())
	parallel.Each((len(digests)+together-1)/together, func(i int) {
		var buffer []byte
		for row := i * together; row < min((i+1)*together, len(digests)); row++ {
			if r.Bytes != nil {
				digests[row] = sha256.Sum256(r.Bytes[row])
				continue
			}
			buffer = buffer[:0]
			for _, value := range r.Floats[row] {
				buffer = appendCanonical(buffer, value)
			}
			digests[row] = sha256.Sum256(buffer)
		}
	})
	return digests
}

// addRows adds each row's digest and target to content.
func addRows(content hash.Hash, r *columns.Table, digests []rowDigest) {
	var buffer []byte
	for row := range digests {
		buffer = appendCanonical(append(buffer[:0], digests[row][:]...), r.Targets[row])
		content.Write(buffer)
	}
}

// appendCanonical writes both zeros alike, and every NaN alike.
func appendCanonical(buffer []byte, value float32) []byte {
	word := math.Float32bits(value)
	if value == 0 {
		word = 0
	} else if columns.IsMissing(value) {
		word = math.MaxUint32
	}
	return binary.LittleEndian.AppendUint32(buffer, word)
}

// hashedClasses spells true and false in one way, since each format has its own.
func (s *Set) hashedClasses() []string {
	booleans := []string{"False", "True"}
	if !s.main.Recipe.Reading.FirstRelease && slices.EqualFunc(s.main.Schema.Classes, booleans, strings.EqualFold) {
		return booleans
	}
	return s.main.Schema.Classes
}
