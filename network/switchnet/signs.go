package switchnet

// Rule says how a projection chooses its signs.
type Rule string

// The sign rules.
const (
	None      Rule = "none"
	Random    Rule = "random"
	Subrandom Rule = "subrandom"
	XorShift  Rule = "xorshift"
)

// Rules lists every sign rule.
var Rules = []Rule{None, Random, Subrandom, XorShift}

// GoldenStep is 2³² divided by the golden ratio, the step whose multiples
// spread most evenly.
const GoldenStep = 0x9E3779B9

// Signs is the recipe for a projection's sign flips. Every rule starts from
// the recurrence u = Phase + i·Step mod 2³², and a set top bit means negative.
type Signs struct {
	Rule Rule   `json:"rule"`
	Step uint32 `json:"step,omitempty"`
	// Phase is also the seed of the Random rule.
	Phase uint32 `json:"phase,omitempty"`
	// Shift is k in the XorShift rule's u XOR (u << k).
	Shift uint8 `json:"shift,omitempty"`
}

// Negative reports whether element i has its sign flipped.
func (s Signs) Negative(i int) bool {
	u := s.Phase + uint32(i)*s.Step
	switch s.Rule {
	case Random:
		// MurmurHash3's finaliser needs no table and no state, so exported C
		// can repeat it in a few lines.
		u = (u ^ u>>16) * 0x85EBCA6B
		u = (u ^ u>>13) * 0xC2B2AE35
	case XorShift:
		u ^= u << s.Shift
	case Subrandom:
	default:
		return false
	}
	return u>>31 == 1
}
