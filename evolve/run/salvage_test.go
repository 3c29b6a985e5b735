package run

import (
	"bytes"
	"context"
	"os"
	"testing"

	"github.com/coppice/coppice/network"
)

// ruin spoils every record of the given kinds, or only every nth of them.
func ruin(t *testing.T, path, kinds string, every int) {
	t.Helper()
	const kindOffset = 17 // from the end of the magic
	pieces := bytes.Split(must(os.ReadFile(path)), []byte("\x89coppice"))
	met := 0
	for _, piece := range pieces[1:] {
		if len(piece) > kindOffset && bytes.IndexByte([]byte(kinds), piece[kindOffset]) >= 0 {
			if met++; met%every == 0 {
				piece[0]++
			}
		}
	}
	if err := os.WriteFile(path, bytes.Join(pieces, []byte("\x89coppice")), 0o666); err != nil {
		t.Fatal(err)
	}
}

func TestSalvagedRunKeepsItsFrontAndGoesOn(t *testing.T) {
	if testing.Short() {
		t.Skip("eight searches")
	}
	for name, c := range map[string]struct {
		kinds string
		every int
	}{
		"some members": {"m", 2}, "all members": {"m", 1}, "the index": {"i", 1}, "the history": {"p", 1},
	} {
		t.Run(name, func(t *testing.T) {
			damaged, rescued := tempRun(t), tempRun(t)
			before := search(damaged, Budget{Generations: 2})
			ruin(t, damaged, c.kinds, c.every)
			_, err := Read(damaged)
			expectError(t, err, "coppice salvage")
			if _, whole, err := Salvage(damaged, rescued); err != nil || whole && name != "the index" {
				t.Fatalf("whole is %v, with the error %v", whole, err)
			}
			after := must(Read(rescued))
			if len(after.Front()) != len(before.Front()) || after.Front().Pick().ID != before.Front().Pick().ID {
				t.Fatal("the front was lost")
			}
			if search(rescued, Budget{Generations: 4}).State.Generation != 4 {
				t.Fatal("the run did not go on")
			}
			_, _, err = Salvage(damaged, rescued)
			expectError(t, err, "nothing overwrites")
		})
	}
}

func TestSalvagedMembersRefillALostArchive(t *testing.T) {
	damaged, rescued := tempRun(t), tempRun(t)
	search(damaged, Budget{Generations: 2})
	ruin(t, damaged, "c", 1)
	saved, _, err := Salvage(damaged, rescued)
	if err != nil || len(saved.State.Rungs[0]) == 0 {
		t.Fatal(err)
	}
	if len(must(Search(context.Background(), rescued, cheapPlan(Budget{Generations: 3}))).Front()) == 0 {
		t.Fatal("the members did not refill the archive")
	}
}

func TestSalvageInASeasonGoesOnFromOvergrownMembers(t *testing.T) {
	if testing.Short() {
		t.Skip("a whole season")
	}
	damaged, rescued, plan := tempRun(t), tempRun(t), cheapPlan(Budget{Generations: 33})
	plan.Settings.Sizes, plan.Settings.Families = []int{10}, []network.Family{network.Graph}
	if before := must(Search(t.Context(), damaged, plan)); before.State.Rungs[0][0].Size.Connections <= 10 {
		t.Fatal("the members are within their limit")
	}
	ruin(t, damaged, "ci", 1)
	if _, _, err := Salvage(damaged, rescued); err != nil {
		t.Fatal(err)
	}
	plan.Budget.Generations = 58 // The season has ended by then.
	if front := must(Search(t.Context(), rescued, plan)).Front(); len(front) != 1 || front[0].Size.Connections > 10 {
		t.Errorf("the front is %+v", front)
	}
}

func TestSalvageWithoutAnIndexKeepsTheReading(t *testing.T) {
	damaged, plan := tempRun(t), cheapPlan(Budget{Generations: 1})
	plan.Data.Split.Reading.Target = "arm"
	must(Search(t.Context(), damaged, plan))
	ruin(t, damaged, "i", 1)
	if saved, _, err := Salvage(damaged, tempRun(t)); err != nil || saved.Reading.Target != "arm" {
		t.Errorf("got %+v, %v", saved, err)
	}
}
