package network

import "slices"

// Trim drops all that lies on no path from an input to an output, and with it
// the connections whose weight is zero. A unit that is left reading nothing
// is a constant and moves into its readers' biases, so predictions stay the same.
func (n *Network) Trim() {
	n.foldConstants()
	n.dropUnread()
}

func (n *Network) foldConstants() {
	constants := map[ID]float32{}
	fold := func(connections []Connection, bias *float32) []Connection {
		return slices.DeleteFunc(connections, func(c Connection) bool {
			if c.Owner == Features {
				return c.Value == 0
			}
			constant, found := constants[c.Owner]
			*bias += constant * c.Value
			return found || c.Value == 0
		})
	}
	for i := range n.Groups {
		group := &n.Groups[i]
		if group.Pool != nil {
			if constant, found := constants[group.Pool.Owner]; found {
				constants[group.ID] = constant
			}
			continue
		}
		group.Taps = fold(group.Taps, &group.Bias)
		if len(group.Taps) == 0 {
			constants[group.ID] = float32(group.Activation.Apply(float64(group.Bias)))
		}
	}
	for unit := range n.Units() {
		unit.Connections = fold(unit.Connections, &unit.Bias)
		if len(unit.Connections) == 0 && unit.ID != Features {
			constants[unit.ID] = float32(unit.Activation.Apply(float64(unit.Bias)))
		}
	}
}

func (n *Network) dropUnread() {
	read := make(map[ID]bool, len(n.Hidden))
	mark := func(connections []Connection) {
		for _, connection := range connections {
			if connection.Owner != Features {
				read[connection.Owner] = true
			}
		}
	}
	for _, unit := range n.Outputs {
		mark(unit.Connections)
	}
	for _, unit := range slices.Backward(n.Hidden) {
		if read[unit.ID] {
			mark(unit.Connections)
		}
	}
	for _, group := range slices.Backward(n.Groups) {
		if read[group.ID] {
			mark(n.Kernel(&group))
		}
	}
	n.Hidden = slices.DeleteFunc(n.Hidden, func(unit Unit) bool { return !read[unit.ID] })
	n.Groups = slices.DeleteFunc(n.Groups, func(group Group) bool { return !read[group.ID] })
	n.dropUnreadBanks(read)
}
