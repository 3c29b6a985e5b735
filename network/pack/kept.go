package pack

import (
	"slices"

	"github.com/coppice/coppice/network"
)

// maxRepeats is how often, on average, a group's cells may be computed before
// it is worth memory to remember them.
const maxRepeats = 1.25

// chooseKept picks the groups to remember, and counts their cells. A reader
// computes a cell when something reads it, so a group under a pool, whose
// cells are read once each, needs no memory at all.
func chooseKept(net *network.Network) (kept map[network.ID]bool, cells int) {
	kept = map[network.ID]bool{}
	nodes := net.Expand()
	demands := make([]int, net.FeatureCount()+len(nodes))
	own := demands[net.FeatureCount():]
	total, distinct := map[network.ID]int{}, map[network.ID]int{}
	for i, node := range slices.Backward(nodes) {
		repeats := 1
		if g := node.Group; g != nil {
			if distinct[g.ID] == 0 {
				// This is the group's last cell, so all its readers have been counted.
				for k := i; k >= 0 && nodes[k].Group == g; k-- {
					total[g.ID] += own[k]
					distinct[g.ID]++
				}
				if kept[g.ID] = float64(total[g.ID]) > maxRepeats*float64(distinct[g.ID]); kept[g.ID] {
					cells += g.Shape().Len()
				}
			}
			if !kept[g.ID] {
				repeats = own[i]
			}
		}
		for _, read := range node.Reads {
			demands[read] += repeats
		}
	}
	return kept, cells
}
