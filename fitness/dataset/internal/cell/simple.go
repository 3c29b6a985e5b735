package cell

import "time"

// parseSimple is a quicker parsePlain for a number such as -12.345, which most cells of a large table are.
func parseSimple(text string) (number float64, whole, ok bool) {
	const mostDigits = 19
	if text == "" {
		return 0, false, false
	}
	start := 0
	if text[0] == '-' {
		start = 1
	}
	var mantissa uint64
	point := -1
	for at := start; at < len(text); at++ {
		if digit := text[at] - '0'; digit <= 9 {
			mantissa = mantissa*10 + uint64(digit)
		} else if text[at] == '.' && point < 0 {
			point = at
		} else {
			return 0, false, false
		}
	}
	digits, decimals := len(text)-start, 0
	if point >= 0 {
		digits, decimals = digits-1, len(text)-1-point
	}
	if digits == 0 || digits > mostDigits {
		return 0, false, false
	}
	number, ok = scale(mantissa, -decimals)
	return number * float64(1-2*start), point < 0, ok
}

// parseISO is a quicker way to the days of 2024-01-31 and 2024-01-31 13:30:00.
func parseISO(text string) (days float64, ok bool) {
	layout := time.DateOnly
	switch {
	case len(text) < len(layout) || text[4] != '-' || text[0] < '0':
		return 0, false
	case len(text) == len(layout):
	case text[len(layout)] == ' ':
		layout = time.DateTime
	case text[len(text)-1] == 'Z':
		layout = time.RFC3339
	default:
		layout = "2006-01-02T15:04:05"
	}
	moment, err := time.Parse(layout, text)
	midnight := moment.Truncate(secondsPerDay * time.Second)
	return float64(midnight.Unix()/secondsPerDay) + moment.Sub(midnight).Seconds()/secondsPerDay, err == nil
}
