package export

import (
	"embed"
	"fmt"
	"io"
	"io/fs"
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

//go:embed c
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
	if lowered.Quantised() {
		return writeQuantised(w, name, opening{Model: model, Program: lowered}, pack.PackQuantised(lowered))
	}
	packed := pack.Pack(lowered)
	table := packed.Table()
	return writeC(w, name, "header", header{opening{Model: model, Program: lowered, Bytes: len(table)}, packed, table, packed.NumberBytes()})
}

// opening is what the templates see of any network.
type opening struct {
	*network.Model
	Program *program.Program
	// Bytes leaves out the SignalTable.
	Bytes int
	// Fixed is nil in a header whose inputs and outputs are floats.
	Fixed *fixed
}

func (o opening) SignalTable() []byte { return pack.SignalTable(o.Program.Signal) }
func (o opening) KeptBits() int       { return 8 * pack.KeptBytes(o.Program.Signal) }
func (o opening) CounterBits() int    { return 8 * pack.CounterBytes(o.Program.Signal) }

// InputType is the C type of an input, once that is an integer.
func (o opening) InputType() string { return inputType(o.Program) }

// header is what they see of a float network.
type header struct {
	opening
	*pack.Packed
	Table       []byte
	NumberBytes int
}

// writeC runs a template. They spell the prefix out, so that they read as C.
func writeC(w io.Writer, name, start string, data any) error {
	if err := CheckName(name); err != nil {
		return err
	}
	rename := strings.NewReplacer("coppice_", name+"_", "COPPICE_", strings.ToUpper(name)+"_")
	root := template.New("").Funcs(template.FuncMap{
		"comment": cComment, "literal": cString, "rows": cRows, "unit": cUnit, "double": cDouble,
		"add": func(a, b int) int { return a + b },
		"mul": func(a, b int) int { return a * b },
	}).Funcs(fieldReaders(rename))
	err := fs.WalkDir(cTemplates, "c", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		source, err := cTemplates.ReadFile(path)
		// A checkout on Windows may have given the templates other line ends.
		template.Must(root.New(strings.TrimSuffix(path[len("c/"):], ".tmpl")).Parse(rename.Replace(strings.ReplaceAll(string(source), "\r", ""))))
		return err
	})
	if err != nil {
		return err
	}
	return root.ExecuteTemplate(w, start, data)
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
func (h opening) Uses(activation string) bool {
	return slices.ContainsFunc(h.Program.Sums(), func(sum program.Sum) bool { return sum.Activation.String() == activation })
}

// Derives reports whether the table holds a derived input of the named kind.
func (h header) Derives(kind network.DerivedKind) bool {
	forms := map[network.DerivedKind]program.Form{
		network.DerivedRamp: network.Ramp, network.DerivedProduct: network.Product, network.DerivedEquals: network.Equals, network.DerivedCode: network.Code,
	}
	return slices.ContainsFunc(h.Derived, func(e network.Encoding) bool { return e.Form == forms[kind] })
}

// TransformScale is the C literal that makes the transform orthonormal.
func (h header) TransformScale() string {
	return strconv.FormatFloat(1/math.Sqrt(float64(h.Features)), 'e', 8, 32) + "f"
}
