package delimited

import (
	"slices"
	"strconv"
	"strings"
)

// numbersAreNames recognises a header of years, of wavelengths, or of the
// 0, 1, 2 of a data frame: numbers that rise, as those of the next row do not,
// in a way that is unlikely to be chance. Any words of the row occur nowhere below.
func (p profile) numbersAreNames(row Row, numbers []string, hasWords bool) bool {
	below := slices.IndexFunc(p.body, func(other Row) bool { return other.Line > row.Line })
	start, rising, evenly := rise(numbers)
	if below < 0 || !rising {
		return false
	}
	if hasWords && p.wordsRepeat(p.body[below:]) && (evenly || len(numbers) >= 5) {
		return true
	}
	next, _ := p.inTypedColumns(p.body[below])
	if _, _, too := rise(next); too || !evenly {
		return false
	}
	fractions := len(slices.DeleteFunc(slices.Clone(next), func(text string) bool { return !strings.ContainsAny(text, ".,") }))
	years := start >= 1900 && start <= 2100 && (hasWords || len(numbers) >= 3)
	return years || len(numbers) >= 5 || len(numbers) >= 3 && start == 0 && 2*fractions > len(next)
}

// rise reports whether two or more numbers rise, and whether they do so in
// equal whole steps. Any two are a step apart, so for those it has to be 1.
func rise(texts []string) (start float64, rising, evenly bool) {
	if len(texts) < 2 {
		return 0, false, false
	}
	numbers := make([]float64, len(texts))
	evenly = true
	for i, text := range texts {
		var err error
		numbers[i], err = strconv.ParseFloat(strings.Replace(text, ",", ".", 1), 64)
		if err != nil || i > 0 && numbers[i] <= numbers[i-1] {
			return 0, false, false
		}
		evenly = evenly && !strings.ContainsAny(text, ".,") && (i < 2 || numbers[i]-numbers[i-1] == numbers[1]-numbers[0])
	}
	return numbers[0], true, evenly && (len(numbers) > 2 || numbers[1]-numbers[0] == 1)
}

// wordsRepeat reports whether the columns of words hold only a few distinct ones.
func (p profile) wordsRepeat(rows []Row) bool {
	const repeats = 5
	for column, typed := range p.typed {
		distinct := map[string]bool{}
		for _, row := range rows {
			if !typed {
				distinct[row.Cells[column]] = true
			}
		}
		if repeats*len(distinct) > len(rows) {
			return false
		}
	}
	return true
}
