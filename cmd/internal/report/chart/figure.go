package chart

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"image/png"
	"io"
	"math"
	"slices"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgimg"
	"gonum.org/v1/plot/vg/vgsvg"
)

// The widths of figures, in points. Each fills that share of a laptop's page,
// so that text has one size in all of them.
const (
	Third = 280
	Half  = 420
	Whole = 860
)

const (
	// aspect is the height of an ordinary chart over its width.
	aspect   = 0.68
	margin   = 6
	printDPI = 300
)

// Figure is a drawing that is not yet in any format.
type Figure struct {
	Width, Height vg.Length
	Draw          func(draw.Canvas)
}

// SVG returns one svg element, which is both a file and fit to stand in a page.
func (f Figure) SVG() []byte {
	canvas := vgsvg.New(f.Width, f.Height)
	f.drawOn(canvas)
	var file bytes.Buffer
	_, _ = canvas.WriteTo(&file) // a buffer takes everything
	element := file.Bytes()[bytes.Index(file.Bytes(), []byte("<svg")):]
	// The others have Liberation's widths, for which the text was laid out.
	element = bytes.ReplaceAll(element, []byte("font-family:Liberation Sans;font-variant:normal;font-weight:normal;font-style:normal"),
		[]byte("font-family:Liberation Sans,Arial,Helvetica,sans-serif"))
	// vgsvg embeds PNG under the wrong type, and does not let it stretch to its rectangle.
	return bytes.ReplaceAll(element, []byte(`xlink:href="data:image/jpg;`), []byte(`preserveAspectRatio="none" xlink:href="data:image/png;`))
}

// WritePNG writes the figure at a resolution fit for print, and says so in the file.
func (f Figure) WritePNG(w io.Writer) error {
	canvas := vgimg.NewWith(vgimg.UseWH(f.Width, f.Height), vgimg.UseDPI(printDPI))
	f.drawOn(canvas)
	var file bytes.Buffer
	if err := png.Encode(&file, canvas.Image()); err != nil {
		return err
	}
	const headerBytes = 33
	_, err := w.Write(slices.Insert(file.Bytes(), headerBytes, PNGLabels()...))
	return err
}

// PNGLabels returns the chunks that follow a PNG's header, to give its resolution and its maker.
// Without the first, a word processor takes a figure for three times its size.
func PNGLabels() (chunks []byte) {
	perMetre := string(binary.BigEndian.AppendUint32(nil, uint32(math.Round(printDPI/0.0254))))
	for _, chunk := range []string{"pHYs" + perMetre + perMetre + "\x01", "tEXtSoftware\x00Coppice"} {
		chunks = append(binary.BigEndian.AppendUint32(chunks, uint32(len(chunk)-len("name"))), chunk...)
		chunks = binary.BigEndian.AppendUint32(chunks, crc32.ChecksumIEEE([]byte(chunk)))
	}
	return chunks
}

func (f Figure) drawOn(canvas vg.CanvasSizer) {
	c := draw.New(canvas)
	c.SetColor(Paper)
	c.Fill(c.Path())
	f.Draw(draw.Crop(c, margin, -margin, margin, -margin))
}

// View is a figure with the words that go with it.
type View struct {
	// Name is fit for a file.
	Name           string
	Title, Caption string
	Figure
	// Narrow, unless nil, takes the place of a Whole figure on a phone.
	Narrow *Figure
}
