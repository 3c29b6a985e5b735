package source

import "fmt"

// The limits on one source.
const (
	MaxRows    = 10_000_000
	MaxColumns = 200_000
	// MaxValues bounds rows times columns.
	MaxValues = 1_000_000_000
	// MaxBytes bounds a file, once unpacked.
	MaxBytes = 16 << 30
	// MaxLine bounds a row of text, in bytes.
	MaxLine = 16 << 20
)

// CheckSize refuses data that is past a limit.
func CheckSize(rows, columns int) error {
	switch {
	case columns > MaxColumns:
		return fmt.Errorf("more than the limit of %d columns or pixels; select fewer", MaxColumns)
	case rows > MaxRows:
		return fmt.Errorf("more than the limit of %d rows; use a sample of them", MaxRows)
	case int64(rows)*int64(columns) > MaxValues:
		return fmt.Errorf("%d rows of %d values are more than the limit of %d values; use fewer rows or columns", rows, columns, MaxValues)
	}
	return nil
}
