package arrays

import (
	"image"
	"os"

	"github.com/bep/imagemeta"
)

// orientation says how a photograph's stored pixels lie to the upright picture.
// A camera held on its side only records that it was.
type orientation struct{ transposed, flipX, flipY bool }

// orientations are by the value of the Exif tag.
var orientations = map[uint16]orientation{
	2: {flipX: true},
	3: {flipX: true, flipY: true},
	4: {flipY: true},
	5: {transposed: true},
	6: {transposed: true, flipY: true},
	7: {transposed: true, flipX: true, flipY: true},
	8: {transposed: true, flipX: true},
}

// orientationOf takes a file for upright, as viewers do, unless it is a JPEG with a sound tag.
func orientationOf(path string) (o orientation) {
	file, err := os.Open(path)
	if err != nil {
		return o
	}
	defer file.Close()
	_, _ = imagemeta.Decode(imagemeta.Options{
		R: file, ImageFormat: imagemeta.JPEG, Sources: imagemeta.EXIF,
		ShouldHandleTag: func(tag imagemeta.TagInfo) bool { return tag.Tag == "Orientation" && tag.Namespace == "IFD0" },
		HandleTag: func(tag imagemeta.TagInfo) error {
			value, _ := tag.Value.(uint16)
			o = orientations[value]
			return imagemeta.ErrStopWalking
		},
	})
	return o
}

// axes puts a point of the upright picture on the axes of the stored one.
func (o orientation) axes(p image.Point) image.Point {
	if o.transposed {
		return image.Pt(p.Y, p.X)
	}
	return p
}

// stored finds a pixel of the upright picture in a stored one of the given size.
func (o orientation) stored(p, size image.Point) image.Point {
	p = o.axes(p)
	if o.flipX {
		p.X = size.X - 1 - p.X
	}
	if o.flipY {
		p.Y = size.Y - 1 - p.Y
	}
	return p
}
