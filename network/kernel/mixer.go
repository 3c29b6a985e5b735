package kernel

// MaxRadix is the most lanes that Butterflies combines at any stride. At a stride of 1 it also takes FirstRadix.
const MaxRadix, FirstRadix = 8, 16

// Butterflies applies the unscaled Walsh-Hadamard transform of size radix, a power
// of two, to every set of that many lanes that lie stride apart. The count of
// lanes is a multiple of stride·radix.
func Butterflies(lanes []Lane, stride, radix int) { active.butterflies(lanes, stride, radix) }

// Switches is one Switch Net layer. Element j reaches place r of its block
// through Scale·Weights[(2j + side)·Block + r], where side is 0 for a negative
// element and 1 otherwise.
type Switches struct {
	Weights []float32
	Block   int
	Scale   float32
}

// SwitchForward sets out to the layer's response to sums.
func SwitchForward(out, sums []Lane, layer Switches) {
	active.switchForward(out[:len(sums)], sums, layer)
}

// SwitchBackward takes the deltas of the layer's response. It sets the
// gradients of the weights, and replaces sums by their own deltas.
func SwitchBackward(gradients []float32, sums, deltas []Lane, layer Switches) {
	active.switchBackward(gradients[:len(layer.Weights)], sums, deltas[:len(sums)], layer)
}

func butterfliesGo(lanes []Lane, stride, radix int) {
	for gap := stride; gap < stride*radix; gap *= 2 {
		for i := range lanes {
			if i&gap != 0 {
				continue
			}
			low, high := &lanes[i], &lanes[i+gap]
			for r := range low {
				low[r], high[r] = low[r]+high[r], low[r]-high[r]
			}
		}
	}
}

func switchForwardGo(out, sums []Lane, layer Switches) {
	clear(out)
	for j := range sums {
		for side, part := range sides(&sums[j]) {
			for place, weight := range layer.Weights[(2*j+side)*layer.Block:][:layer.Block] {
				out[j-j%layer.Block+place].add(layer.Scale*weight, &part)
			}
		}
	}
}

func switchBackwardGo(gradients []float32, sums, deltas []Lane, layer Switches) {
	for j := range sums {
		var back [2]Lane
		for side, part := range sides(&sums[j]) {
			for place := range layer.Block {
				slot, delta := (2*j+side)*layer.Block+place, &deltas[j-j%layer.Block+place]
				gradients[slot] = layer.Scale * dot(&part, delta)
				back[side].add(layer.Scale*layer.Weights[slot], delta)
			}
		}
		for r, sum := range &sums[j] {
			sums[j][r] = back[1][r]
			if sum < 0 {
				sums[j][r] = back[0][r]
			}
		}
	}
}

// sides splits a lane into its negative part and the rest.
func sides(lane *Lane) (parts [2]Lane) {
	for r, x := range lane {
		parts[0][r], parts[1][r] = min(x, 0), max(x, 0)
	}
	return parts
}
