package pack

import "math/bits"

// Field is one kind of number in the table of a quantised network. It is stored
// less Least, so a number that never varies takes no room.
type Field struct {
	Least, Most int64
	// Used says that the table has such a number at all.
	Used bool
}

// Bits is the width of the field.
func (f Field) Bits() int { return bits.Len64(uint64(f.Most - f.Least)) }

// Wide reports whether a reader needs two loads for the field.
func (f Field) Wide() bool { return f.Bits() > WidestTake }

func (f *Field) include(value int64) {
	if !f.Used {
		*f = Field{value, value, true}
	}
	f.Least, f.Most = min(f.Least, value), max(f.Most, value)
}

// stream takes fields, highest bit first. An encoder runs over it twice: first to
// find the range of each field, and then to count the bits and, if asked, to store them.
type stream struct {
	ranging, storing bool
	bits             int
	bytes            []byte
}

func put[T ~int | ~int32 | ~int64 | ~uint8](s *stream, field *Field, value T) {
	if s.ranging {
		field.include(int64(value))
	}
	s.raw(uint64(int64(value)-field.Least), field.Bits())
}

func (s *stream) flag(field *Field, set bool) bool {
	put(s, field, oneIf(set))
	return set
}

func oneIf(set bool) int {
	if set {
		return 1
	}
	return 0
}

func (s *stream) raw(value uint64, width int) {
	for bit := 0; s.storing && bit < width; bit++ {
		at := s.bits + bit
		if at%8 == 0 {
			s.bytes = append(s.bytes, 0)
		}
		s.bytes[at/8] |= byte(value>>(width-1-bit)&1) << (7 - at%8)
	}
	s.bits += width
}

// level stores a signed integer in two's complement.
func (s *stream) level(level int32, width int) { s.raw(uint64(level), width) }

func (s *stream) align() { s.raw(0, -s.bits&7) }
