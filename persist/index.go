package persist

import (
	"github.com/coppice/coppice/network"
	"github.com/coppice/coppice/network/wire"
)

// index is the last record of every commit. It names all the others, so that
// none can go missing unnoticed.
type index struct {
	// Commit counts the commits of the run, to tell the newest index in a damaged file.
	Commit    uint64                 `cbor:"commit"`
	Header    hash                   `cbor:"header"`
	Progress  Progress               `cbor:"progress"`
	Ancestors []hash                 `cbor:"ancestors"`
	Searches  map[string]searchIndex `cbor:"searches"`
	Cells     map[string]hash        `cbor:"cells"`
}

type searchIndex struct {
	// State is without its rungs, its archive and the networks beside those, which are named below.
	State    *State          `cbor:"state"`
	Rungs    [][]hash        `cbor:"rungs"`
	Archive  []hash          `cbor:"archive"`
	Trainees []hash          `cbor:"trainees,omitempty"`
	Teacher  *hash           `cbor:"teacher,omitempty"`
	Journal  map[uint64]hash `cbor:"journal"`
	History  []hash          `cbor:"history"`
}

// labelledCell is a cell as it is stored, with what Salvage needs to place it without an index.
type labelledCell struct {
	Cell
	Name   string `cbor:"name"`
	Commit uint64 `cbor:"commit"`
}

// identity recognises a record without encoding its network.
type identity struct {
	kind recordKind
	// address points to the record, where the contents hold it by pointer, and
	// otherwise to its network. rest is whatever else the record holds.
	address any
	rest    string
}

// packer turns contents into the frames of one commit.
type packer struct {
	// stored lists what the file has already; used, what these contents need.
	stored, used map[identity]hash
	frames       []frame
}

// pack returns the frames that the file lacks, ending with the index.
func (p *packer) pack(c Contents, commit uint64) []frame {
	root := index{
		Commit: commit, Progress: c.Progress,
		Header:   p.byAddress(headerRecord, c.Header, nil),
		Searches: map[string]searchIndex{}, Cells: map[string]hash{},
	}
	for _, net := range c.Ancestors {
		root.Ancestors = append(root.Ancestors, p.add(identity{kind: ancestorRecord, address: net}, nil, net))
	}
	for name, cell := range c.Cells {
		root.Cells[name] = p.add(identity{cellRecord, cell, name}, labelledCell{*cell, name, commit}, cell.Network)
	}
	for name, search := range c.Searches {
		root.Searches[name] = p.search(search)
	}
	return append(p.frames, openFrame(indexRecord, wire.Marshal(root)).seal())
}

// search packs the longest-lived records first. bbolt rewrites a record's
// neighbours along with it, so those that die together should lie together.
func (p *packer) search(search Search) searchIndex {
	packed := searchIndex{State: search.State, Journal: map[uint64]hash{}}
	for _, point := range search.History {
		packed.History = append(packed.History, p.byAddress(pointRecord, point, nil))
	}
	if state := search.State; state != nil {
		for _, champion := range state.Archive {
			packed.Archive = append(packed.Archive, p.byValue(championRecord, champion, champion.Network))
		}
		for _, trainee := range state.Trainees {
			packed.Trainees = append(packed.Trainees, p.byValue(memberRecord, trainee, trainee.Network))
		}
		if teacher := state.Teacher; teacher != nil {
			packed.Teacher = new(p.byValue(memberRecord, *teacher, teacher.Network))
		}
		packed.Rungs = make([][]hash, len(state.Rungs))
		for i, members := range state.Rungs {
			for _, member := range members {
				packed.Rungs[i] = append(packed.Rungs[i], p.byValue(memberRecord, member, member.Network))
			}
		}
	}
	for seed, result := range search.Journal {
		packed.Journal[seed] = p.byAddress(resultRecord, result, result.Network)
	}
	return packed
}

func (p *packer) byAddress(kind recordKind, record any, net *network.Network) hash {
	return p.add(identity{kind: kind, address: record}, record, net)
}

func (p *packer) byValue(kind recordKind, record any, net *network.Network) hash {
	return p.add(identity{kind, net, string(wire.Marshal(record))}, record, net)
}

func (p *packer) add(id identity, record any, net *network.Network) hash {
	name, found := p.used[id]
	if !found {
		name, found = p.stored[id]
	}
	if !found {
		packed := frame(wire.Append(openFrame(id.kind, wire.Marshal(record)), net)).seal()
		p.frames, name = append(p.frames, packed), packed.hash()
	}
	p.used[id] = name
	return name
}
