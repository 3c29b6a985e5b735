package split

import (
	"regexp"
	"slices"
	"strings"
)

// naming is how surely a column's name says who or what was measured.
type naming int

const (
	silent naming = iota
	// identifier is any other name such as store_id, or cells such as K017.
	identifier
	// thing is a name such as device, whose values may as well be kinds.
	thing
	person
)

func words(list string) []string { return strings.Fields(list) }

var (
	personWords = words(`subject subj sub sbj patient participant person speaker user username volunteer individual writer signer actor
		wearer respondent athlete donor proband sujet sujeto paciente`)
	thingWords = words(`device machine session sess recording rec sensor animal mouse rat specimen file filename clip video trip driver
		customer client student player household serial id pid uid uuid mrn`)
	identifierWords = words(`trial run batch lot unit engine experiment series sequence take episode group cluster site name record`)
	suffixWords     = words(`id ids no nr num number name code key idx index uuid identifier #`)
	// kindWords before id name a category, however much its rows have in common.
	kindWords = words(`category cat type kind class status gender sex race level grade region country state species color colour
		genre season month weekday day hour plan tier model brand method mode condition treatment activity label`)
	// kindValues are what a column named like a group holds when it is a category after all.
	kindValues = words(`mobile desktop tablet phone smartphone laptop pc computer tv console watch web app ios android iphone ipad windows
		mac macos linux cpu gpu other unknown none morning afternoon evening night day am pm spring summer autumn fall winter new returning
		existing guest member admin free premium casual registered subscriber customer business male female adult child inpatient outpatient
		emergency math maths mathematics english science physics chemistry biology history geography art music literature economics
		french german spanish reading writing cat dog`)

	clockWords = words(`time timestamp datetime date ts t epoch unix utc millis micros uptime elapsed clock tick ticks zeit datum fecha temps`)
	// countWords name a time only when they stand alone: day does, and calls_per_day does not.
	countWords = words(`year yr quarter month week day hour minute second sec millisecond frame step timestep cycle period`)
	// spanWords make a time the property of a row, and not the moment when it was recorded.
	spanWords = words(`birth born dob birthday birthdate age duration`)

	wordStart = regexp.MustCompile(`(\p{Ll})(\p{Lu})`)
	word      = regexp.MustCompile(`\pL+|#`)
	// code matches cells such as S07, 12 or B, as opposed to words.
	code = regexp.MustCompile(`\d|(^|[ _-])\pL$`)
	// fraction matches a number that is not whole.
	fraction = regexp.MustCompile(`[.,]\d*[1-9]`)
)

func wordsOf(name string) []string {
	return word.FindAllString(strings.ToLower(wordStart.ReplaceAllString(name, "$1 $2")), -1)
}

func namingOf(name string) naming {
	parts := wordsOf(name)
	// Columns such as sensor or sensor_2 hold readings.
	if len(parts) == 0 || parts[len(parts)-1] == "sensor" || strings.ContainsAny(name, "0123456789") {
		return silent
	}
	last, suffix := parts[len(parts)-1], ""
	switch stem, joined := strings.CutSuffix(last, "id"); {
	case len(parts) > 1 && slices.Contains(suffixWords, last):
		last, suffix = parts[len(parts)-2], last
	case len(parts) > 1 && parts[0] == "id":
		suffix = "id"
	case joined && (slices.Contains(personWords, stem) || slices.Contains(thingWords, stem)):
		last, suffix = stem, "id"
	}
	// With more before it and nothing after, a name may be a count, as in visits_per_user.
	plain := suffix != "" || len(parts) == 1
	isPerson, isThing := slices.Contains(personWords, last), slices.Contains(thingWords, last)
	switch {
	case isPerson && plain:
		return person
	case isThing && plain:
		return thing
	case suffix != "" && slices.Contains(kindWords, last):
		return silent
	case isPerson, isThing, plain && slices.Contains(identifierWords, last), strings.HasSuffix(suffix, "id"), suffix == "key":
		return identifier
	}
	return silent
}

// NamesTime reports whether a name is that of a time.
func NamesTime(name string) bool {
	parts := wordsOf(name)
	return slices.ContainsFunc(parts, func(part string) bool {
		return slices.Contains(clockWords, part) && (part != "t" || len(name) == 1 || len(parts) > 1)
	}) ||
		len(parts) > 0 && slices.Contains(countWords, strings.TrimSuffix(parts[0], "s")) && (len(parts) == 1 || slices.Contains(suffixWords, parts[1])) ||
		slices.Equal(parts, []string{"ms"})
}

func namesSpan(name string) bool {
	return slices.ContainsFunc(wordsOf(name), func(part string) bool { return slices.Contains(spanWords, part) })
}

func mostly(texts []string, holds func(text string) bool) bool {
	others := slices.DeleteFunc(slices.Clone(texts), holds)
	return len(texts) > 0 && 2*len(others) <= len(texts)
}

func isKind(text string) bool {
	return slices.ContainsFunc(wordsOf(text), func(part string) bool { return slices.Contains(kindValues, part) }) && !code.MatchString(text)
}
