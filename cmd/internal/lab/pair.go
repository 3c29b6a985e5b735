package lab

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
)

const (
	pairSide   = 4
	pairPixels = pairSide * pairSide
)

// Pair is two different 4×4 images, A and B, each as 16 digits row by row.
type Pair struct{ a, b string }

var classicPair = Pair{"1000111111111111", "0011111111111110"}

var imageDigits = regexp.MustCompile(`^[01]{16}$`)

// ParsePair reads two images of 16 0s and 1s, whose rows slashes or spaces may part.
func ParsePair(a, b string) (*Pair, error) {
	images := []string{a, b}
	for i, image := range images {
		images[i] = strings.NewReplacer("/", "", " ", "").Replace(image)
		if !imageDigits.MatchString(images[i]) {
			return nil, fmt.Errorf("%q is not a 4×4 image; give 16 0s and 1s, row by row, as in 0110/1001/1001/0110", image)
		}
	}
	if images[0] == images[1] {
		return nil, errors.New("the two images are the same, so no network can tell them apart; change a pixel")
	}
	return &Pair{images[0], images[1]}, nil
}

// A pixel's class is the images in which it is on.
const (
	inNeither = iota
	inA
	inB
	inBoth
)

var classNames = []string{"neither", "A only", "B only", "both"}

// classes lists the pixels of each class.
func (p *Pair) classes() (pixels [inBoth + 1][]int) {
	for pixel := range pairPixels {
		class := inA*(p.a[pixel]-'0') + inB*(p.b[pixel]-'0')
		pixels[class] = append(pixels[class], pixel)
	}
	return pixels
}

func (p *Pair) examples() []example {
	return []example{{bitsOf(p.a), bitsOf("10")}, {bitsOf(p.b), bitsOf("01")}}
}
