package inspect

import (
	"math/rand/v2"

	"github.com/coppice/coppice/network"
)

const (
	// nearDistance is the greatest Euclidean distance between near pixels.
	nearDistance = 2
	// minCopies is how many shifted copies make a convolution.
	minCopies = 4
	// sourceShuffles is how many rewirings set the convolution share's chance level.
	sourceShuffles = 10
)

// Geometry says how far the connections that read an image resemble those of a
// convolutional network. A cell of a group counts as a unit.
type Geometry struct {
	// Locality is NearShare over NearShareChance, so 1 is chance. It is also 1
	// for a mixer, and where no unit reads two pixels.
	Locality float64 `json:"locality"`
	// NearShare is, among the pairs of pixels that one unit reads, the share at
	// distance 2 or less. Its chance level is the same share with the sources
	// shuffled among the connections, which keeps each pixel's popularity.
	NearShare       float64 `json:"near_share"`
	NearShareChance float64 `json:"near_share_chance"`
	// ConvolutionShare is the share of the connections from pixels that belong
	// to four or more units with shifted fields and tied weights. PooledShare
	// is the part of it that only averages.
	ConvolutionShare       float64 `json:"convolution_share"`
	ConvolutionShareChance float64 `json:"convolution_share_chance"`
	PooledShare            float64 `json:"pooled_share"`
	Shapes                 Shapes  `json:"field_shapes"`
}

// GeometryOf measures a trimmed network whose inputs have the given shape.
func GeometryOf(net *network.Network, shape network.Shape) Geometry {
	readers := readersOf(net)
	fields := distinctFields(readers, shape)
	g := Geometry{Locality: 1, Shapes: shapesOf(fields)}
	g.NearShare, g.NearShareChance = nearShares(readers, shape)
	if g.NearShareChance > 0 {
		g.Locality = g.NearShare / g.NearShareChance
	}
	g.ConvolutionShare, g.PooledShare = convolutionShares(fields)
	random := rand.New(rand.NewPCG(1, 1))
	for range sourceShuffles {
		shuffleSources(readers, random)
		byChance, _ := convolutionShares(distinctFields(readers, shape))
		g.ConvolutionShareChance += byChance / sourceShuffles
	}
	return g
}

// nearShares needs no shuffle for its chance level: two connections that a
// shuffle brings to one unit are any two of the network's, so the expected
// share is that of one unit which has them all.
func nearShares(readers []reader, shape network.Shape) (observed, chance float64) {
	counter := pairCounter{shape, make([]int, shape.Len()), make([]int, shape.Height*shape.Width)}
	var near, pairs int
	var all []link
	for _, r := range readers {
		n, p := counter.count(r.links)
		near, pairs = near+n, pairs+p
		all = append(all, r.links...)
	}
	return share(near, pairs), share(counter.count(all))
}

// pairCounter holds tallies that are zero between calls.
type pairCounter struct {
	shape               network.Shape
	byInput, byPosition []int
}

// count returns how many pairs of links read different inputs, and how many of
// those pairs are near.
func (c pairCounter) count(links []link) (near, pairs int) {
	for i, l := range links {
		row, column, _ := c.shape.Position(l.input)
		for down := -nearDistance; down <= nearDistance; down++ {
			for right := -nearDistance; right <= nearDistance; right++ {
				if down*down+right*right <= nearDistance*nearDistance && c.shape.Contains(row+down, column+right) {
					near += c.byPosition[(row+down)*c.shape.Width+column+right]
				}
			}
		}
		near -= c.byInput[l.input]
		pairs += i - c.byInput[l.input]
		c.byInput[l.input]++
		c.byPosition[l.input/c.shape.Channels]++
	}
	for _, l := range links {
		c.byInput[l.input], c.byPosition[l.input/c.shape.Channels] = 0, 0
	}
	return near, pairs
}

func convolutionShares(fields []Field) (convolved, pooled float64) {
	var all, inCopies, inPools int
	for _, field := range fields {
		connections := field.Copies * len(field.Pixels)
		all += connections
		if field.places >= minCopies {
			inCopies += connections
			if field.Pool {
				inPools += connections
			}
		}
	}
	return share(inCopies, all), share(inPools, all)
}

func shuffleSources(readers []reader, random *rand.Rand) {
	var inputs []*int
	for _, r := range readers {
		for i := range r.links {
			inputs = append(inputs, &r.links[i].input)
		}
	}
	random.Shuffle(len(inputs), func(i, j int) { *inputs[i], *inputs[j] = *inputs[j], *inputs[i] })
}
