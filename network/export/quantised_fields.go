package export

import (
	"fmt"
	"strings"
	"text/template"

	"github.com/coppice/coppice/network/pack"
)

// rowByte is a byte of a row of weights, with the levels that end in it.
type rowByte []rowLevel

// rowLevel is that of a Channel, and has so many bits Below it in its last byte.
type rowLevel struct{ Channel, Below int }

// unrolled lays out the fewest levels that fill whole bytes.
func unrolled(bits int) (bytes []rowByte) {
	for channel := 0; channel == 0 || channel*bits%8 != 0; channel++ {
		end := (channel + 1) * bits
		if end > 8*len(bytes) {
			bytes = append(bytes, nil)
		}
		bytes[len(bytes)-1] = append(bytes[len(bytes)-1], rowLevel{channel, 8*len(bytes) - end})
	}
	return bytes
}

// fieldReaders write the C that reads a field, which is a constant if that never varies.
func fieldReaders(rename *strings.Replacer) template.FuncMap {
	plusLeast := func(f pack.Field, read string) string {
		switch {
		case f.Bits() == 0:
			return fmt.Sprint(f.Least)
		case f.Least < 0:
			read += fmt.Sprint(" - ", -f.Least)
		case f.Least > 0:
			read += fmt.Sprint(" + ", f.Least)
		}
		return rename.Replace(read)
	}
	read := func(f pack.Field) string {
		if f.Wide() {
			return rename.Replace(fmt.Sprintf("coppice_wide_field(at, %d, %d)", f.Bits(), f.Least))
		}
		return plusLeast(f, fmt.Sprintf("coppice_field(at, %d)", f.Bits()))
	}
	return template.FuncMap{
		"unrolled": unrolled,
		"read":     read,
		"take": func(f pack.Field) string {
			if f.Wide() {
				return read(f)
			}
			return plusLeast(f, fmt.Sprintf("coppice_take(at, %d)", f.Bits()))
		},
		"described": func(f pack.BankField) string {
			var parts []string
			end := f.At + f.Bits()
			for i := f.At / 8; 8*i < end; i++ {
				part := fmt.Sprintf("COPPICE_BYTE((bank) + %d)", i)
				switch shift := end - 8*(i+1); {
				case shift < 0:
					part += fmt.Sprint(" >> ", -shift)
				case shift > 0:
					part = fmt.Sprintf("(uint32_t)%s << %d", part, shift)
				}
				parts = append(parts, part)
			}
			return "(" + plusLeast(f.Field, fmt.Sprintf("(coppice_index)((%s) & %d)", strings.Join(parts, " | "), 1<<f.Bits()-1)) + ")"
		},
	}
}
