package network

// Node is one value that a prediction computes: a unit, or a cell of a group.
type Node struct {
	// Source is how connections name the node. For an output it is zero.
	Source
	// Group is the group of a cell, and nil for a unit.
	Group      *Group
	Depth      int32
	Activation Activation
	Bias       float32
	// Connections carry the weights; the cells of a group share one slice.
	Connections []Connection
	// Reads holds, for each connection, the number of the value that it reads.
	// The features are numbered first, and the nodes follow in order.
	Reads []int32
}

// Expand spells the network out as nodes in an order fit for computing: the
// cells that are read, group by group, then every hidden unit, then the outputs.
func (n *Network) Expand() []Node {
	cells := n.CellsRead()
	numbers := make(map[Source]int32, len(n.Hidden))
	nodes := make([]Node, 0, len(n.Hidden)+len(n.Outputs))
	add := func(node Node, sourceOf func(k int) Source) {
		node.Reads = make([]int32, len(node.Connections))
		for k := range node.Reads {
			if source := sourceOf(k); source.Owner == Features {
				node.Reads[k] = source.Index
			} else {
				node.Reads[k] = numbers[source]
			}
		}
		numbers[node.Source] = int32(n.FeatureCount() + len(nodes))
		nodes = append(nodes, node)
	}
	for i := range n.Groups {
		group := &n.Groups[i]
		placed := n.place(group)
		node := Node{Group: group, Activation: group.Activation, Bias: group.Bias, Connections: placed.kernel}
		for cell, read := range cells[group.ID] {
			if read {
				node.Source = Source{group.ID, int32(cell)}
				add(node, func(k int) Source { return placed.source(cell, k) })
			}
		}
	}
	for unit := range n.Units() {
		node := Node{
			Source: Source{Owner: unit.ID}, Depth: unit.Depth,
			Activation: unit.Activation, Bias: unit.Bias, Connections: unit.Connections,
		}
		add(node, func(k int) Source { return unit.Connections[k].Source })
	}
	return nodes
}

// CellsRead marks, for each group, the cells that a unit reads directly or
// through later groups.
func (n *Network) CellsRead() map[ID][]bool {
	if len(n.Groups) == 0 {
		return nil
	}
	cells := make(map[ID][]bool, len(n.Groups))
	for _, group := range n.Groups {
		cells[group.ID] = make([]bool, group.Height*group.Width)
	}
	mark := func(source Source) {
		if read := cells[source.Owner]; read != nil {
			read[source.Index] = true
		}
	}
	for unit := range n.Units() {
		for _, connection := range unit.Connections {
			mark(connection.Source)
		}
	}
	for i := len(n.Groups) - 1; i >= 0; i-- {
		placed := n.place(&n.Groups[i])
		for cell, read := range cells[n.Groups[i].ID] {
			for k := 0; read && k < len(placed.kernel); k++ {
				mark(placed.source(cell, k))
			}
		}
	}
	return cells
}

// placement is a group's kernel beside the shape that each tap reads.
type placement struct {
	group  *Group
	kernel []Connection
	shapes []Shape
}

func (n *Network) place(g *Group) placement {
	placed := placement{group: g, kernel: n.Kernel(g)}
	for _, tap := range placed.kernel {
		placed.shapes = append(placed.shapes, n.ShapeOf(tap.Owner))
	}
	return placed
}

// source is what tap k of a cell reads.
func (p placement) source(cell, k int) Source {
	source := p.kernel[k].Source
	row, column := cell/p.group.Width, cell%p.group.Width
	source.Index += int32(p.shapes[k].Index(row*p.group.Stride, column*p.group.Stride, 0))
	return source
}
