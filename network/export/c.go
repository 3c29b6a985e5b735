package export

import (
	"embed"
	"fmt"
	"io"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"text/template"

	"github.com/coppice/coppice/network"
	"github.com/coppice/coppice/network/internal/program"
	"github.com/coppice/coppice/network/pack"
)

//go:embed c/*.tmpl
var cTemplates embed.FS

// DefaultName is the usual prefix of the names in a C header.
const DefaultName = "coppice"

var cName = regexp.MustCompile(`^[A-Za-z][A-Za-z0-9_]{0,39}$`)

// CheckName reports whether name can be the prefix of C identifiers.
func CheckName(name string) error {
	if !cName.MatchString(name) {
		return fmt.Errorf("%q cannot start a C name; use a letter, then up to 39 letters, digits or underscores", name)
	}
	return nil
}

// C writes a C99 header that holds the model's packed table and defines
//
//	static inline void NAME_predict(const float *inputs, float *outputs)
//
// It needs no heap and no library but libm, and is re-entrant.
func C(w io.Writer, model *network.Model, name string) error {
	model, err := trimmed(model)
	if err != nil {
		return err
	}
	lowered := model.Network.Lower(&model.Schema)
	packed := pack.Pack(lowered)
	return header{Model: model, Program: lowered, Packed: packed, Table: packed.Table(), NumberBytes: packed.NumberBytes()}.write(w, name)
}

// header is what the templates see.
type header struct {
	*network.Model
	*pack.Packed
	Program     *program.Program
	Table       []byte
	NumberBytes int
	// Fixed is nil in the floating-point version.
	Fixed *fixed
}

// The templates spell the prefix out, so that they read as C.
func (h header) write(w io.Writer, name string) error {
	if err := CheckName(name); err != nil {
		return err
	}
	rename := strings.NewReplacer("coppice_", name+"_", "COPPICE_", strings.ToUpper(name)+"_")
	root := template.New("").Funcs(template.FuncMap{
		"comment": cComment, "literal": cString, "rows": cRows, "unit": cUnit, "double": cDouble,
		"add": func(a, b int) int { return a + b },
		"mul": func(a, b int) int { return a * b },
	})
	parts, _ := cTemplates.ReadDir("c") // The folder is embedded.
	for _, part := range parts {
		source, err := cTemplates.ReadFile("c/" + part.Name())
		if err != nil {
			return err
		}
		// A checkout on Windows may have given the templates other line ends.
		template.Must(root.New(strings.TrimSuffix(part.Name(), ".tmpl")).Parse(rename.Replace(strings.ReplaceAll(string(source), "\r", ""))))
	}
	return root.ExecuteTemplate(w, "header", h)
}

// maxCopiedPixels is the most pixels that the float version copies to the
// stack, where they are quicker to read than in the caller's row.
const maxCopiedPixels = 4096

// PixelsInPlace reports whether pixels are read from the caller's row.
func (h header) PixelsInPlace() bool {
	return h.Schema.IsImage() && h.Program.Mixer == nil && (h.Fixed != nil || h.Features > maxCopiedPixels)
}

// Stored is the number of values on the stack, or 1 since C has no empty array.
func (h header) Stored() int {
	if h.PixelsInPlace() {
		return max(h.Program.Graph.Hidden(), 1)
	}
	return max(h.Features+h.Program.Graph.Hidden(), 1)
}

// Uses reports whether any unit or group has the named activation.
func (h header) Uses(activation string) bool {
	return slices.ContainsFunc(h.Program.Sums(), func(sum program.Sum) bool { return sum.Activation.String() == activation })
}

// Derives reports whether the table holds a derived input of the named kind.
func (h header) Derives(kind network.DerivedKind) bool {
	forms := map[network.DerivedKind]program.Form{
		network.DerivedRamp: network.Ramp, network.DerivedProduct: network.Product, network.DerivedEquals: network.Equals, network.DerivedCode: network.Code,
	}
	return slices.ContainsFunc(h.Derived, func(e network.Encoding) bool { return e.Form == forms[kind] })
}

// CountBits is the width of the integers that describe a group at run time.
func (h header) CountBits() int {
	largest := max(h.Program.Inputs, h.KeptCells)
	for _, g := range h.Program.Groups {
		largest = max(largest, len(g.Taps), g.Stride, g.Grid.Len())
	}
	if largest > math.MaxUint16 {
		return 32
	}
	return 16
}

// TransformScale is the C literal that makes the transform orthonormal.
func (h header) TransformScale() string {
	return strconv.FormatFloat(1/math.Sqrt(float64(h.Features)), 'e', 8, 32) + "f"
}

// cRows writes numbers as the lines of an initialiser.
func cRows(table []byte) string {
	var text strings.Builder
	for row := range slices.Chunk(table, 18) {
		text.WriteString("\n   ")
		for _, b := range row {
			fmt.Fprintf(&text, " %3d,", b)
		}
	}
	return text.String()
}

// cDouble writes a constant that is an integer if it can be, since some chips' doubles have only 32 bits.
func cDouble(x float64) string {
	if math.Abs(x) >= 1<<63 {
		return fmt.Sprintf("(%g)", x)
	}
	return "(" + strconv.FormatFloat(x, 'f', -1, 64) + ")"
}

// cUnit goes after a column's name, to say what its number counts.
func cUnit(unit string) string {
	switch example := network.Conversion(unit); {
	case example != "":
		return " (" + example + ")"
	case unit != "":
		return ", in " + cComment(unit)
	}
	return ""
}

// cComment quotes a user's text so that it cannot end a comment, start one or
// form a trigraph. Inserting a backslash never makes a new such pair.
func cComment(text string) string {
	quoted := strconv.Quote(text)
	for _, pair := range []string{"*/", "/*", "??", "??"} {
		quoted = strings.ReplaceAll(quoted, pair, pair[:1]+`\`+pair[1:])
	}
	return quoted
}

// cString writes a user's text as a string literal, in ASCII.
func cString(text string) string {
	const longestLiteral = 4095 // that C99 promises to compile
	var literal strings.Builder
	for _, b := range []byte(text[:min(len(text), longestLiteral)]) {
		if b < ' ' || b > '~' || strings.IndexByte(`"\?`, b) >= 0 {
			fmt.Fprintf(&literal, `\%03o`, b)
		} else {
			literal.WriteByte(b)
		}
	}
	return `"` + literal.String() + `"`
}
