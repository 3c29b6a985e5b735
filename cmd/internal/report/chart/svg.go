package chart

import (
	"bytes"
	"embed"
	"encoding/base64"
	"fmt"
	"html"
	"regexp"
	"strconv"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/vgsvg"
)

// Arimo has the letters and widths of Liberation Sans, in which text is laid out and PNGs
// are drawn. A reader's own font may be wider, and names would then run into the data.
//
//go:embed font/*.woff2
var fonts embed.FS

// FontFace returns the CSS that defines the font Arimo, in the weight "regular" or "bold".
func FontFace(weight string) string {
	file, _ := fonts.ReadFile("font/arimo-" + weight + ".woff2") // Both are embedded.
	return fmt.Sprintf("@font-face{font-family:Arimo;font-weight:%s;src:url(data:font/woff2;base64,%s)}",
		map[string]string{"regular": "400", "bold": "600 700"}[weight], base64.StdEncoding.EncodeToString(file))
}

// foreignText matches a text with letters beyond the font's, whose widths are the reader's system's.
var foreignText = regexp.MustCompile(`font-size:([\d.]+)px[^"]*">([^<]*[^\x00-\x{45f}\x{2010}-\x{2212}][^<]*)</text>`)

// InlineSVG returns an svg element for a page that defines the font.
func (f Figure) InlineSVG() []byte {
	canvas := vgsvg.New(f.Width, f.Height)
	f.drawOn(canvas)
	var file bytes.Buffer
	_, _ = canvas.WriteTo(&file) // a buffer takes everything
	element := file.Bytes()[bytes.Index(file.Bytes(), []byte("<svg")):]
	element = bytes.ReplaceAll(element, []byte(`style="font-family:Liberation Sans;font-variant:normal;font-weight:normal;font-style:normal;`), []byte(`style="`))
	element = bytes.Replace(element, []byte(`">`+"\n<path"), []byte(`" font-family="Arimo,Liberation Sans,Arial,Helvetica,sans-serif">`+"\n<path"), 1)
	element = foreignText.ReplaceAllFunc(element, withLength)
	// vgsvg embeds PNG under the wrong type, and does not let it stretch to its rectangle.
	return bytes.ReplaceAll(element, []byte(`xlink:href="data:image/jpg;`), []byte(`preserveAspectRatio="none" xlink:href="data:image/png;`))
}

// withLength holds a text to the room that it was given.
func withLength(text []byte) []byte {
	parts := foreignText.FindSubmatch(text)
	size, _ := strconv.ParseFloat(string(parts[1]), 64) // The pattern has matched a number.
	width := Style(vg.Length(size), Ink).Width(html.UnescapeString(string(parts[2])))
	return bytes.Replace(text, []byte(">"), fmt.Appendf(nil, ` textLength="%.1f" lengthAdjust="spacingAndGlyphs">`, width), 1)
}

// SVG returns a file that carries its font.
func (f Figure) SVG() []byte {
	return bytes.Replace(f.InlineSVG(), []byte("</svg>"), []byte("<style>"+FontFace("regular")+"</style>\n</svg>"), 1)
}
