package persist

import (
	"bytes"
	"fmt"
	"maps"
	"os"
)

// Remains is what still verifies in a damaged run file.
type Remains struct {
	// Contents is the newest checkpoint found, less the records that are lost.
	// Unless it is Whole, it has the latest of each cell that is anywhere in the file.
	Contents
	// Whole reports that a checkpoint was found and that it lost nothing.
	Whole bool
	// Champions and Members are all those in the file, including any that
	// linger from earlier checkpoints.
	Champions []Champion
	Members   []Candidate
}

// Salvage searches the bytes of a file for records, trusting nothing of bbolt's.
func Salvage(path string) (*Remains, error) {
	if err := checkRegular(path); err != nil {
		return nil, err
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	u := newUnpacker()
	byKind := map[recordKind][]hash{}
	// A frame ends before the next begins, so each byte is hashed once, whatever lengths are claimed.
	for piece := range bytes.SplitSeq(data, []byte(magic)) {
		if f := frameAt(append([]byte(magic), piece...)); f != nil && u.frames[f.hash()] == nil {
			if err := f.checkVersion(path); err != nil {
				return nil, err
			}
			u.frames[f.hash()] = f
			byKind[f.kind()] = append(byKind[f.kind()], f.hash())
		}
	}
	if len(u.frames) == 0 && !IsRunFile(path) {
		return nil, fmt.Errorf("%s: %w", path, errForeign)
	}
	if len(byKind[headerRecord]) == 0 {
		return nil, fmt.Errorf("%s: no run's header is left in this file, so nothing in it can be used; restore a copy", path)
	}
	var newest index
	for _, root := range unpack[index](u, byKind[indexRecord]...) {
		if root.Commit > newest.Commit {
			newest = root
		}
	}
	newest.Header = byKind[headerRecord][0]
	remains := &Remains{Contents: u.contents(newest)}
	if remains.Header == nil {
		return nil, fmt.Errorf("%s: %w", path, errForeign)
	}
	remains.Whole = newest.Commit > 0 && u.lost == 0
	if !remains.Whole {
		maps.Copy(remains.Cells, u.latestCells(byKind[cellRecord]))
	}
	remains.Champions, remains.Members = unpack[Champion](u, byKind[championRecord]...), unpack[Candidate](u, byKind[memberRecord]...)
	return remains, nil
}

func (u *unpacker) latestCells(names []hash) map[string]*Cell {
	cells, commits := map[string]*Cell{}, map[string]uint64{}
	for _, found := range unpack[labelledCell](u, names...) {
		if found.Commit > commits[found.Name] {
			cells[found.Name], commits[found.Name] = &found.Cell, found.Commit
		}
	}
	return cells
}
