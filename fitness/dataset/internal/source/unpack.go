package source

import (
	"errors"
	"fmt"
	"io"
)

type counter struct {
	io.Reader
	count int64
}

func (c *counter) Read(p []byte) (int, error) {
	n, err := c.Reader.Read(p)
	c.count += int64(n)
	return n, err
}

// A file that unpacks to more than maxRatio times its size repeats one pattern
// over and over. It is refused as soon as it is also large.
const (
	maxRatio    = 500
	ratioExempt = 8 << 20
)

// ErrTooLarge refuses more than MaxBytes.
var ErrTooLarge = fmt.Errorf("more than the limit of %d GiB; use a sample of the rows", MaxBytes>>30)

var errRatio = fmt.Errorf("unpacks to more than the limit of %d times its size", maxRatio)

// guard ends the unpacking of a file that grows past the limits.
type guard struct {
	unpacked counter
	// consumed is how many packed bytes that took.
	consumed func() int64
}

func (g *guard) Read(p []byte) (int, error) {
	if err := CheckUnpacked(g.unpacked.count, g.consumed()); errors.Is(err, ErrTooLarge) {
		return 0, err
	} else if err != nil {
		return 0, fmt.Errorf("%w; if that is right, unpack it first", errRatio)
	}
	return g.unpacked.Read(p)
}

// CheckUnpacked refuses a table that unpacks past the limits.
func CheckUnpacked(unpacked, packed int64) error {
	switch {
	case unpacked > MaxBytes:
		return ErrTooLarge
	case unpacked > ratioExempt && unpacked > maxRatio*packed:
		return fmt.Errorf("%w; if that is right, save it as CSV", errRatio)
	}
	return nil
}
