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

	"github.com/coppice/coppice/fitness/dataset/internal/split"
	"github.com/coppice/coppice/network"
)

// hashRows hashes the content and finds the duplicates, in one pass.
//
// The hash leaves out the columns' names, which a table loses when it is saved
// without a header or as an array.
func (s *Set) hashRows() {
	content := sha256.New()
	fmt.Fprintf(content, "%s %q %v %d %d\n", s.schema.Task, s.hashedClasses(), s.schema.Shape, s.main.len(), s.apart[split.Test].len())
	for i, column := range s.schema.Columns {
		if column.Kind == network.Category {
			fmt.Fprintf(content, "%d %q\n", i, column.Categories)
		}
		if column.Offset != 0 && column.Kind != network.Unused {
			fmt.Fprintf(content, "%d less %v\n", i, column.Offset)
		}
	}
	if s.schema.TargetOffset != 0 {
		fmt.Fprintf(content, "target less %v\n", s.schema.TargetOffset)
	}
	s.plan.Digest(content)
	groupOf := make(map[[16]byte]int32, s.main.len())
	s.main.digest(content, func(row int32, inputs [16]byte) {
		group, seen := groupOf[inputs]
		if !seen {
			group = int32(len(s.copies))
			groupOf[inputs] = group
			s.copies = append(s.copies, nil)
		}
		s.copies[group] = append(s.copies[group], row)
	})
	validated := map[[16]byte]bool{}
	for _, side := range []split.Side{split.Validation, split.Test} {
		trained, chosenBy := 0, 0
		s.apart[side].digest(content, func(_ int32, inputs [16]byte) {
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
			s.notes.addf("rows of the separate %s set that also occur in the training data: %d", side, trained)
		}
		if chosenBy > 0 {
			s.notes.addf("rows of the separate test set that also occur in the validation set, by which networks are chosen: %d", chosenBy)
		}
	}
	s.recipe.DataHash = hex.EncodeToString(content.Sum(nil))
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

// hashedClasses spells true and false in one way, since each format has its own.
func (s *Set) hashedClasses() []string {
	booleans := []string{"False", "True"}
	if !s.recipe.Reading.FirstRelease && slices.EqualFunc(s.schema.Classes, booleans, strings.EqualFold) {
		return booleans
	}
	return s.schema.Classes
}
