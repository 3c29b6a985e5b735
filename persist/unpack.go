package persist

import (
	"github.com/coppice/coppice/fitness"
	"github.com/coppice/coppice/network"
	"github.com/coppice/coppice/network/wire"
)

// unpacker turns verified frames back into contents. It leaves out, and
// counts, each record that it cannot find or decode.
type unpacker struct {
	frames map[hash]frame
	// decoded keeps an index that names one record many times from multiplying it.
	decoded map[hash]any
	lost    int
}

func newUnpacker() *unpacker { return &unpacker{frames: map[hash]frame{}, decoded: map[hash]any{}} }

func unpack[T any](u *unpacker, names ...hash) (records []T) {
	for _, name := range names {
		if f := u.frames[name]; f != nil {
			var record T
			if f.decode(&record) == nil {
				u.decoded[name] = record
			}
			delete(u.frames, name)
		}
		if record, found := u.decoded[name].(T); found {
			records = append(records, record)
		} else {
			u.lost++
		}
	}
	return records
}

// decode fills in a record, with the network that follows it.
func (f frame) decode(record any) error {
	net, err := wire.Decode(f.payload(), record)
	switch record := record.(type) {
	case **network.Network:
		*record = net
	case *Candidate:
		record.Network = net
	case *Champion:
		record.Network = net
	case *labelledCell:
		record.Network = net
	case *fitness.Result:
		record.Network = net
	}
	if err == nil && f[versionAt] == 1 {
		return upgradeVersion1(record, f.payload())
	}
	return err
}

func (u *unpacker) contents(root index) Contents {
	c := NewContents()
	c.Progress, c.Ancestors = root.Progress, unpack[*network.Network](u, root.Ancestors...)
	for _, header := range unpack[Header](u, root.Header) {
		c.Header = &header
	}
	for title, name := range root.Cells {
		for _, cell := range unpack[labelledCell](u, name) {
			c.Cells[title] = &cell.Cell
		}
	}
	for title, packed := range root.Searches {
		c.Searches[title] = u.search(packed)
	}
	return c
}

func (u *unpacker) search(packed searchIndex) Search {
	search := Search{State: packed.State, Journal: map[uint64]*fitness.Result{}}
	if state := search.State; state != nil {
		state.Archive = unpack[Champion](u, packed.Archive...)
		state.Trainees = unpack[Candidate](u, packed.Trainees...)
		if packed.Teacher != nil {
			for _, teacher := range unpack[Candidate](u, *packed.Teacher) {
				state.Teacher = &teacher
			}
		}
		for _, names := range packed.Rungs {
			state.Rungs = append(state.Rungs, unpack[Candidate](u, names...))
		}
	}
	for seed, name := range packed.Journal {
		for _, result := range unpack[fitness.Result](u, name) {
			search.Journal[seed] = &result
		}
	}
	for _, point := range unpack[Point](u, packed.History...) {
		search.History = append(search.History, &point)
	}
	return search
}
