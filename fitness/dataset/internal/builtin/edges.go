package builtin

import (
	"math/rand/v2"

	"github.com/coppice/coppice/fitness/dataset/internal/arrays"
	"github.com/coppice/coppice/network"
)

const stampSide = 5

// stamps are the figures of edges: '+' is lighter than the ground and '-'
// darker. Each sums to zero, so that brightness alone says nothing.
var stamps = []struct {
	name string
	rows [stampSide]string
}{
	{"horizontal edge", [...]string{"+++++", "+++++", "-----", "-----", "     "}},
	{"vertical edge", [...]string{"++-- ", "++-- ", "++-- ", "++-- ", "++-- "}},
	{"horizontal bar", [...]string{"     ", "-----", "#####", "-----", "     "}},
	{"vertical bar", [...]string{" -#- ", " -#- ", " -#- ", " -#- ", " -#- "}},
	{"rising bar", [...]string{"   -+", "  -#-", " -#- ", "-#-  ", "+-   "}},
	{"falling bar", [...]string{"+-   ", "-#-  ", " -#- ", "  -#-", "   -+"}},
	{"spot", [...]string{" --- ", "-+++-", "-+@+-", "-+++-", " --- "}},
}

// shades gives each mark of a stamp in steps of contrast; '#' and '@' are lighter still than '+'.
var shades = map[rune]int{'-': -1, '+': 1, '#': 2, '@': 4}

// edges puts one small figure anywhere on a noisy grey ground. What the figure
// is does not depend on where it is, so a convolution is the right answer.
func edges() *arrays.Source {
	const images, side, ground, noise = 14000, 16, 96, 24
	const faintest, strongest = 40, 64
	random := rand.New(rand.NewPCG(2, 2))
	shape := network.Shape{Height: side, Width: side, Channels: 1}
	var rows [][]uint8
	var labels []string
	for image := range images {
		stamp := stamps[image%len(stamps)]
		top, left := random.IntN(side-stampSide+1), random.IntN(side-stampSide+1)
		contrast := faintest + random.IntN(strongest-faintest+1)
		var levels [side * side]int
		for y, marks := range stamp.rows {
			for x, mark := range marks {
				levels[shape.Index(top+y, left+x, 0)] = contrast * shades[mark]
			}
		}
		pixels := make([]uint8, len(levels))
		for i, level := range levels {
			grain := random.IntN(noise+1) - random.IntN(noise+1)
			pixels[i] = uint8(min(max(ground+level+grain, 0), 255))
		}
		rows = append(rows, pixels)
		labels = append(labels, stamp.name)
	}
	set := arrays.InMemory("edges", rows, labels)
	set.Shape = shape
	return set
}
