package cell

import (
	"math"
	"strconv"
	"strings"
)

// parsePlain reads a number as programs write it. Nearly every cell of a large
// table is one, so this takes a single pass and does not allocate.
func parsePlain(text string) (value, bool) {
	start, sign := 0, 1.0
	if text != "" && (text[0] == '-' || text[0] == '+') {
		start = 1
		if text[0] == '-' {
			sign = -1
		}
	}
	mantissa, mark := readDigits(0, text, start)
	end, decimals := mark, 0
	marked := mark < len(text) && (text[mark] == '.' || text[mark] == ',')
	if marked {
		mantissa, end = readDigits(mantissa, text, mark+1)
		decimals = end - mark - 1
	}
	comma := marked && text[mark] == ','
	if mark-start+decimals == 0 || comma && decimals == 0 {
		return value{}, false
	}
	var exponent int64
	if end < len(text) {
		if text[end] != 'e' && text[end] != 'E' {
			return value{}, false
		}
		var err error
		exponent, err = strconv.ParseInt(text[end+1:], 10, 16)
		if err != nil {
			return value{}, false
		}
	}
	number, ok := scale(mantissa, int(exponent)-decimals)
	number *= sign
	if !ok {
		// The only error left is of range, which gives an infinity.
		number, _ = strconv.ParseFloat(strings.Replace(text, ",", ".", 1), 64)
	}
	other := nan
	if !marked {
		other = number
	} else if decimals == 3 && end == len(text) && mark > start && mark-start <= 3 && text[start] != '0' {
		other = sign * float64(mantissa)
	}
	if comma {
		return value{under: [2]float64{other, number}}, true
	}
	return value{under: [2]float64{number, other}}, true
}

// tooLong is the mantissa of more digits than fit.
const tooLong = math.MaxUint64

func readDigits(mantissa uint64, text string, at int) (_ uint64, end int) {
	for ; at < len(text) && text[at]-'0' <= 9; at++ {
		if mantissa < 1e18 {
			mantissa = mantissa*10 + uint64(text[at]-'0')
		} else {
			mantissa = tooLong
		}
	}
	return mantissa, at
}

// scale returns mantissa·10^power, if it can be sure to round to the same
// float32 as the exact value.
func scale(mantissa uint64, power int) (number float64, ok bool) {
	const (
		// A float64 holds these mantissas and powers of ten exactly.
		exactMantissa = 1 << 53
		exactPower    = 22
		// spare is the bits of a float64 that a float32 lacks.
		spare = 1<<29 - 1
		slack = 4
	)
	if mantissa == tooLong {
		return 0, false
	}
	for mantissa > exactMantissa && mantissa%10 == 0 {
		mantissa, power = mantissa/10, power+1
	}
	switch {
	case power < -exactPower || power > exactPower:
		return 0, false
	case power < 0:
		number = float64(mantissa) / math.Pow10(-power)
	default:
		number = float64(mantissa) * math.Pow10(power)
	}
	// A longer mantissa is rounded twice, which matters only halfway between two float32s.
	halfway := math.Float64bits(number)&spare-(spare/2-slack) <= 2*slack+1
	return number, mantissa <= exactMantissa || !halfway
}
