package persist

import (
	"github.com/coppice/coppice/network"
	"github.com/coppice/coppice/network/wire"
)

// index is the last record of every commit. It names all the others, so that
// none can go missing unnoticed.
type index struct {
	// Commit counts the commits of the run, to tell the newest index in a damaged file.
	Commit    uint64
	Header    hash
	Progress  Progress
	Ancestors []hash
	Searches  map[string]searchIndex
	Cells     map[string]hash
}

type searchIndex struct {
	// State is without its rungs and its archive, which are named below.
	State   *State
	Rungs   [][]hash
	Archive []hash
	Journal map[uint64]hash
	History []hash
}

// labelledCell is a cell as it is stored, with what Salvage needs to place it without an index.
type labelledCell struct {
	Cell
	Name   string
	Commit uint64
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
		Header:   p.byAddress(headerRecord, c.Header, c.Header, nil),
		Searches: map[string]searchIndex{}, Cells: map[string]hash{},
	}
	for _, net := range c.Ancestors {
		root.Ancestors = append(root.Ancestors, p.byAddress(ancestorRecord, net, nil, net))
	}
	for name, cell := range c.Cells {
		rest := labelledCell{*cell, name, commit}
		rest.Network = nil
		root.Cells[name] = p.add(identity{cellRecord, cell, name}, rest, cell.Network)
	}
	for name, search := range c.Searches {
		root.Searches[name] = p.search(search)
	}
	return append(p.frames, openFrame(indexRecord, encode(root)).seal())
}

// search packs the longest-lived records first. bbolt rewrites a record's
// neighbours along with it, so those that die together should lie together.
func (p *packer) search(search Search) searchIndex {
	packed := searchIndex{Journal: map[uint64]hash{}}
	for _, point := range search.History {
		packed.History = append(packed.History, p.byAddress(pointRecord, point, point, nil))
	}
	if search.State != nil {
		state := *search.State
		for _, champion := range state.Archive {
			net := champion.Network
			champion.Network = nil
			packed.Archive = append(packed.Archive, p.byValue(championRecord, champion, net))
		}
		packed.Rungs = make([][]hash, len(state.Rungs))
		for i, members := range state.Rungs {
			for _, member := range members {
				net := member.Network
				member.Network = nil
				packed.Rungs[i] = append(packed.Rungs[i], p.byValue(memberRecord, member, net))
			}
		}
		state.Rungs, state.Archive = nil, nil
		packed.State = &state
	}
	for seed, result := range search.Journal {
		rest := *result
		rest.Network = nil
		packed.Journal[seed] = p.byAddress(resultRecord, result, rest, result.Network)
	}
	return packed
}

func (p *packer) byAddress(kind recordKind, address, rest any, net *network.Network) hash {
	return p.add(identity{kind: kind, address: address}, rest, net)
}

func (p *packer) byValue(kind recordKind, rest any, net *network.Network) hash {
	return p.add(identity{kind, net, string(encode(rest))}, rest, net)
}

func (p *packer) add(id identity, rest any, net *network.Network) hash {
	name, found := p.used[id]
	if !found {
		name, found = p.stored[id]
	}
	if !found {
		packed := frame(wire.Append(openFrame(id.kind, encode(rest)), net)).seal()
		p.frames, name = append(p.frames, packed), packed.hash()
	}
	p.used[id] = name
	return name
}
