package columns

import (
	"errors"
	"fmt"
	"strings"

	"github.com/coppice/coppice/fitness/dataset/internal/cell"
)

// errCell places an error of cell.Parser. For a stray word it offers --missing, and any other flags.
func errCell(path string, line int, column, text string, err error, flags ...string) error {
	wayOut := ""
	if errors.Is(err, cell.ErrNotNumber) || errors.Is(err, cell.ErrNotDate) {
		wayOut = "; correct it, or pass " + strings.Join(append([]string{"--missing " + cell.Argument(text)}, flags...), " or ")
	}
	return fmt.Errorf("%s:%d: column %s holds %s, which %w%s", path, line, cell.Quote(column), cell.Quote(text), err, wayOut)
}

func errNoRows(path string) error {
	return fmt.Errorf("%s: there are no rows of data; save or export it again, or pass --header no if its one line is data", path)
}

// errEmpty says why no row is left.
func errEmpty(path, target string, dropped int) error {
	if dropped == 0 {
		return errNoRows(path)
	}
	return fmt.Errorf("%s: no row has a value for the target %s; fill it in, or check --target", path, cell.Quote(target))
}
