package cell

import (
	"cmp"
	"errors"
	"regexp"
	"strconv"
)

const (
	// Package time would take 55 for 2055, but tables hold more birthdays than such futures.
	usualFirstYear = 1940
	// futureYear stands in for the clock, which must not reach a result.
	futureYear = 2030
)

var errCentury = errors.New("has a year whose century the column does not settle; write the years with four digits")

func shortYear(year string) string {
	if len(year) != 2 {
		return ""
	}
	return year
}

func (c calendar) fullYear(year string) string {
	short, err := strconv.Atoi(year)
	if err != nil || len(year) != 2 {
		return year
	}
	return strconv.Itoa(inCentury(short, cmp.Or(c.firstYear, usualFirstYear)))
}

func inCentury(short, firstYear int) int { return firstYear + (short+100-firstYear%100)%100 }

// century gathers a column's two-digit years, to find the hundred years that they lie in.
type century struct {
	seen   [100]bool
	births bool
}

// add reports whether a date's year is of two digits, and new.
func (c *century) add(date value) bool {
	year, err := strconv.Atoi(date.shortYear)
	if err != nil || c.seen[year] {
		return false
	}
	c.seen[year] = true
	return true
}

// firstYear starts the century in the widest gap between the years seen. It
// favours the usual century, and avoids the future. It is 0 if there is no gap.
func (c *century) firstYear() (firstYear int) {
	bestScore := 0.0
	for short, seen := range c.seen {
		if !seen {
			continue
		}
		gap := 1
		for !c.seen[(short+100-gap)%100] {
			gap++
		}
		earliest := 1900 + short
		latest, first := earliest+100-gap, max(earliest-gap/2, 1900)
		score := float64(gap - 1)
		switch usual := earliest >= usualFirstYear && latest < usualFirstYear+100; {
		case usual && latest < futureYear:
			first, score = usualFirstYear, 4*score
		case usual:
			first, score = usualFirstYear, score/4
		case latest < usualFirstYear && (!c.births || latest < futureYear-100):
			// All the years are below 40, so they are in order as they usually read.
			first = usualFirstYear
		case latest >= futureYear:
			score /= 4
		}
		if score > bestScore {
			firstYear, bestScore = first, score
		}
	}
	return firstYear
}

var birthName = regexp.MustCompile(`(?i)birth|born|\bdob\b`)

// ChooseCentury fits the century of a column's two-digit years to a sample, and
// returns it as network.Column.FirstYear. It is then an error for a later cell
// to call for another.
func (p *Parser) ChooseCentury(sample *Tally) int {
	if p.calendar.plainOnly {
		return 0
	}
	p.century = &century{births: birthName.MatchString(p.column.Name)}
	for _, entry := range sample.Entries {
		date, _ := p.calendar.parse(entry.Text)
		p.century.add(date)
	}
	first := p.century.firstYear()
	p.centuryFails = first == 0
	if first != usualFirstYear {
		p.calendar.firstYear = first
	}
	return p.calendar.firstYear
}

func (p *Parser) checkCentury(date value) error {
	if p.century == nil || date.shortYear == "" {
		return nil
	}
	if p.century.add(date) {
		used, best := cmp.Or(p.calendar.firstYear, usualFirstYear), p.century.firstYear()
		p.centuryFails = false
		for short, seen := range p.century.seen {
			p.centuryFails = p.centuryFails || seen && inCentury(short, used) != inCentury(short, best)
		}
	}
	if p.centuryFails {
		return errCentury
	}
	return nil
}
