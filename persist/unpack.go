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
	lost   int
}

// decode fills in record from a frame, and net too unless it is nil.
func (u *unpacker) decode(name hash, record any, net **network.Network) bool {
	f := u.frames[name]
	if f == nil {
		u.lost++
		return false
	}
	rest, err := decoder.UnmarshalFirst(f.payload(), record)
	if err == nil && f[versionAt] == 1 {
		err = upgradeVersion1(record, f.payload())
	}
	if err == nil && net != nil {
		*net, err = wire.Decode(rest)
	}
	if err != nil {
		u.lost++
	}
	return err == nil
}

func (u *unpacker) contents(root index) Contents {
	c := Contents{Progress: root.Progress, Searches: map[string]Search{}, Cells: map[string]*Cell{}}
	header := new(Header)
	if u.decode(root.Header, header, nil) {
		c.Header = header
	}
	for _, name := range root.Ancestors {
		var net *network.Network
		if u.decode(name, new(any), &net) {
			c.Ancestors = append(c.Ancestors, net)
		}
	}
	for title, name := range root.Cells {
		if cell := new(Cell); u.decode(name, cell, &cell.Network) {
			c.Cells[title] = cell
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
		state.Archive = u.champions(packed.Archive)
		for _, names := range packed.Rungs {
			state.Rungs = append(state.Rungs, u.members(names))
		}
	}
	for seed, name := range packed.Journal {
		if result := new(fitness.Result); u.decode(name, result, &result.Network) {
			search.Journal[seed] = result
		}
	}
	for _, name := range packed.History {
		if point := new(Point); u.decode(name, point, nil) {
			search.History = append(search.History, point)
		}
	}
	return search
}

func (u *unpacker) champions(names []hash) (champions []Champion) {
	for _, name := range names {
		if champion := new(Champion); u.decode(name, champion, &champion.Network) {
			champions = append(champions, *champion)
		}
	}
	return champions
}

func (u *unpacker) members(names []hash) (members []Candidate) {
	for _, name := range names {
		if member := new(Candidate); u.decode(name, member, &member.Network) {
			members = append(members, *member)
		}
	}
	return members
}
