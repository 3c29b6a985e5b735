package dataset

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"fmt"
	"hash"
	"math"
	"slices"
	"strings"

	"github.com/coppice/coppice/fitness/dataset/internal/columns"
	"github.com/coppice/coppice/fitness/dataset/internal/split"
	"github.com/coppice/coppice/network"
)

// hashRows hashes the content and finds the duplicates, in one pass.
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
	groupOf := make(map[[16]byte]int32, s.main.Len())
	main := sha256.New()
	digest(s.main, content, func(row int32, inputs [16]byte) {
		main.Write(inputs[:])
		group, seen := groupOf[inputs]
		if !seen {
			group = int32(len(copies))
			groupOf[inputs] = group
			copies = append(copies, nil)
		}
		copies[group] = append(copies[group], row)
	})
	if reading := s.main.Recipe.Reading; !reading.FirstRelease && (reading.Validation != "" || reading.Test != "") {
		s.main.Recipe.MainHash = hex.EncodeToString(main.Sum(nil))
	}
	validated := map[[16]byte]bool{}
	for _, side := range heldOut {
		trained, chosenBy := 0, 0
		digest(s.apart[side], content, func(_ int32, inputs [16]byte) {
			if _, seen := groupOf[inputs]; seen {
				trained++
			}
			if side == split.Validation {
				validated[inputs] = true
			} else if validated[inputs] {
				chosenBy++
			}
		})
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

// digest adds every row to content, and gives visit a digest of its inputs alone.
func digest(r *columns.Table, content hash.Hash, visit func(row int32, inputs [16]byte)) {
	var buffer []byte
	for row := 0; r != nil && row < r.Len(); row++ {
		buffer = buffer[:0]
		if r.Bytes != nil {
			buffer = append(buffer, r.Bytes[row]...)
		} else {
			for _, value := range r.Floats[row] {
				buffer = appendCanonical(buffer, value)
			}
		}
		sum := sha256.Sum256(buffer)
		visit(int32(row), [16]byte(sum[:]))
		buffer = appendCanonical(append(buffer[:0], sum[:]...), r.Targets[row])
		content.Write(buffer)
	}
}

// appendCanonical writes both zeros alike, and every NaN alike.
func appendCanonical(buffer []byte, value float32) []byte {
	bits := math.Float32bits(value)
	if value == 0 {
		bits = 0
	} else if columns.IsMissing(value) {
		bits = math.MaxUint32
	}
	return binary.LittleEndian.AppendUint32(buffer, bits)
}

// hashedClasses spells true and false in one way, since each format has its own.
func (s *Set) hashedClasses() []string {
	booleans := []string{"False", "True"}
	if !s.main.Recipe.Reading.FirstRelease && slices.EqualFunc(s.main.Schema.Classes, booleans, strings.EqualFold) {
		return booleans
	}
	return s.main.Schema.Classes
}
