package arrays

import (
	"fmt"
	"image"
	"image/color"
	_ "image/jpeg"
	_ "image/png"
	"slices"

	"golang.org/x/image/draw"

	"github.com/coppice/coppice/fitness/dataset/internal/source"
	"github.com/coppice/coppice/network"
)

// maxPixels bounds one image before it is scaled.
const maxPixels = 100_000_000

// openImages scales the pictures to the options' shape. If that is zero they must be of one
// size, and are grey unless any is in colour.
func openImages(path string, pictures []picture, options Options) (*Source, error) {
	shape := options.Shape
	own, err := measure(pictures, shape.Len() == 0)
	if err != nil {
		return nil, err
	}
	if shape.Len() == 0 {
		shape = own
	}
	if shape.Channels != 1 && shape.Channels != 3 {
		return nil, fmt.Errorf("%s: images are read with 1 channel or 3, not %d; change --shape", path, shape.Channels)
	}
	if err := source.CheckSize(len(pictures), shape.Len()); err != nil {
		return nil, fmt.Errorf("%s: %w, as with --shape 32x32x3", path, err)
	}
	labelled := slices.ContainsFunc(pictures, func(p picture) bool { return p.class != "" })
	each := func(visit func(Row) error) error {
		values := make([]float64, shape.Len())
		for i, p := range pictures {
			if err := decode(p.path, shape, values, !options.FirstRelease); err != nil {
				return err
			}
			if err := visit(Row{Line: i + 1, Values: values, Label: p.class, File: p.path}); err != nil {
				return err
			}
		}
		return nil
	}
	s := &Source{Path: path, Width: shape.Len(), Shape: shape, Labelled: labelled, Classes: true, Each: each}
	if own.Height != shape.Height || own.Width != shape.Width {
		s.notef("the images are scaled to %d×%d", shape.Height, shape.Width)
	}
	return s, nil
}

func measure(pictures []picture, oneSize bool) (shape network.Shape, err error) {
	for i, p := range pictures {
		file, err := source.Open(p.path)
		if err != nil {
			return shape, err
		}
		config, _, err := image.DecodeConfig(file)
		file.Close()
		if orientationOf(p.path).transposed {
			config.Width, config.Height = config.Height, config.Width
		}
		switch {
		case err != nil:
			return shape, errImage(p.path, err)
		case int64(config.Width)*int64(config.Height) > maxPixels:
			return shape, fmt.Errorf("%q: %d×%d is more than the limit of %d pixels; make it smaller", p.path, config.Height, config.Width, maxPixels)
		case config.Width == 0 || config.Height == 0:
			return shape, fmt.Errorf("%q: the image is empty; remove it", p.path)
		case i == 0:
			shape = network.Shape{Height: config.Height, Width: config.Width, Channels: 1}
		case oneSize && (config.Height != shape.Height || config.Width != shape.Width):
			return shape, fmt.Errorf("%q is %d×%d, but %q is %d×%d; pass a --shape such as 32x32x3 to scale them all",
				p.path, config.Height, config.Width, pictures[0].path, shape.Height, shape.Width)
		}
		if !isGrey(config.ColorModel) {
			shape.Channels = 3
		}
	}
	return shape, nil
}

func errImage(path string, err error) error {
	return fmt.Errorf("%q: not a whole PNG or JPEG image (%w); replace it or remove it", path, err)
}

func isGrey(model color.Model) bool {
	if palette, ok := model.(color.Palette); ok {
		return !slices.ContainsFunc(palette, func(c color.Color) bool {
			r, g, b, _ := c.RGBA()
			return r != g || g != b
		})
	}
	return model == color.GrayModel || model == color.Gray16Model
}

// decode draws an image as viewers show it: upright, and over white. If deep
// is set, pixels of 16 bits keep their detail, as fractions between 0 and 255.
func decode(path string, shape network.Shape, values []float64, deep bool) error {
	file, err := source.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	decoded, _, err := image.Decode(file)
	if err != nil {
		return errImage(path, err)
	}
	turn := orientationOf(path)
	frame := image.Rectangle{Max: turn.axes(image.Pt(shape.Width, shape.Height))}
	model := decoded.ColorModel()
	deep = deep && (model == color.Gray16Model || model == color.RGBA64Model || model == color.NRGBA64Model)
	var canvas draw.RGBA64Image = image.NewRGBA(frame)
	if deep {
		canvas = image.NewRGBA64(frame)
	}
	draw.Draw(canvas, frame, image.White, image.Point{}, draw.Src)
	if bounds := decoded.Bounds(); bounds.Size() == frame.Size() {
		draw.Draw(canvas, frame, decoded, bounds.Min, draw.Over)
	} else {
		draw.BiLinear.Scale(canvas, frame, decoded, bounds, draw.Over, nil)
	}
	// A byte is held in 16 bits as 257 times itself.
	const level = 257
	for pixel := range shape.Height * shape.Width {
		at := turn.stored(image.Pt(pixel%shape.Width, pixel/shape.Width), frame.Max)
		switch c := canvas.RGBA64At(at.X, at.Y); {
		case shape.Channels == 3:
			values[3*pixel], values[3*pixel+1], values[3*pixel+2] = float64(c.R)/level, float64(c.G)/level, float64(c.B)/level
		case deep:
			values[pixel] = float64(color.Gray16Model.Convert(c).(color.Gray16).Y) / level
		default:
			values[pixel] = float64(color.GrayModel.Convert(c).(color.Gray).Y)
		}
	}
	return nil
}
