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
)

// The widths of figures, in points. Each fills that share of a laptop's page,
// so that text has one size in all of them.
const (
	Third = 280
	Half  = 420
	Whole = 860
	// Phone fills a phone's page.
	Phone = 320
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
	Abbreviations Abbreviations
	// Narrow is for a figure that needs another layout on a phone, not just less room.
	Narrow *Figure
}

// OnPhone returns the figure at a width where its text keeps its size, or nil if it has that already.
func (v View) OnPhone() *Figure {
	if v.Narrow != nil || v.Width <= Phone {
		return v.Narrow
	}
	return &Figure{Phone, v.Height, v.Draw}
}
