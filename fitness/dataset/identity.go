package dataset

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"fmt"
	"hash"
	"math"
)

// fewPatterns is the number of distinct inputs below which repeats are the
// nature of a table, as in a survey of three yes/no questions. Keeping those
// together would hide whole kinds of row from training.
const fewPatterns = 30

// identify hashes the content and finds the duplicates, in one pass.
//
// The hash leaves out the columns' names, which a table loses when it is saved
// without a header or as an array.
func (s *Set) identify() {
	content := sha256.New()
	fmt.Fprintf(content, "%s %q %v %d %d\n", s.schema.Task, s.schema.Classes, s.schema.Shape, s.main.len(), s.test.len())
	for _, column := range s.schema.Columns {
		fmt.Fprintf(content, "%s %q\n", column.Kind, column.Categories)
	}
	groupOf := make(map[[16]byte]int32, s.main.len())
	s.main.digest(content, func(row int32, inputs [16]byte) {
		group, seen := groupOf[inputs]
		if !seen {
			group = int32(len(s.groups))
			groupOf[inputs] = group
			s.groups = append(s.groups, nil)
		}
		s.groups[group] = append(s.groups[group], row)
	})
	s.test.digest(content, func(int32, [16]byte) {})
	s.hash = hex.EncodeToString(content.Sum(nil))

	switch repeats := s.main.len() - len(s.groups); {
	case repeats == 0:
	case len(s.groups) < fewPatterns:
		s.notef("the rows have only %d distinct inputs, so equal rows fall on all sides of the split", len(s.groups))
		s.groups = make([][]int32, s.main.len())
		for row := range s.groups {
			s.groups[row] = []int32{int32(row)}
		}
	default:
		s.notef("duplicate rows, each kept on the same side of the split as its original: %d", repeats)
	}
}

// digest adds every row to content, and gives visit a digest of its inputs alone.
func (r *rows) digest(content hash.Hash, visit func(row int32, inputs [16]byte)) {
	var buffer []byte
	for row, target := range r.targets {
		buffer = buffer[:0]
		if r.bytes != nil {
			buffer = append(buffer, r.bytes[row]...)
		} else {
			for _, value := range r.floats[row] {
				buffer = appendCanonical(buffer, value)
			}
		}
		sum := sha256.Sum256(buffer)
		visit(int32(row), [16]byte(sum[:]))
		buffer = appendCanonical(append(buffer[:0], sum[:]...), target)
		content.Write(buffer)
	}
}

// appendCanonical writes both zeros alike, and every NaN alike.
func appendCanonical(buffer []byte, value float32) []byte {
	bits := math.Float32bits(value)
	if value == 0 {
		bits = 0
	} else if isMissing(value) {
		bits = math.MaxUint32
	}
	return binary.LittleEndian.AppendUint32(buffer, bits)
}

func isMissing(value float32) bool { return value != value }

func (s *Set) notef(format string, args ...any) {
	s.notes = append(s.notes, fmt.Sprintf(format, args...))
}
