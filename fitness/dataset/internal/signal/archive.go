package signal

import (
	"errors"
	"fmt"
	"io"
	"math"
	"regexp"
	"strconv"
	"strings"

	"github.com/coppice/coppice/fitness/dataset/internal/cell"
	"github.com/coppice/coppice/fitness/dataset/internal/source"
)

var (
	// stamped matches a sample with its time, as in (2007-01-01 00:00:00,241.97).
	stamped = regexp.MustCompile(`\([^(),]*,([^(),]*)\)`)
	// relational matches a row of ARFF: its channels in quotes, and then its label.
	relational = regexp.MustCompile(`^['"]([^'"]*)['"]\s*,(.*)$`)
)

// OpenArchive reads the header of a .ts file, or of an ARFF file with one relational attribute.
func OpenArchive(r io.Reader, path, encoding string) (*Set, error) {
	lines, err := source.NewLines(r, path, encoding)
	if err != nil {
		return nil, err
	}
	set, isARFF := &Set{}, false
	for key := ""; key != "@data"; {
		line, err := nextLine(lines)
		if errors.Is(err, io.EOF) {
			return nil, fmt.Errorf("%s: there is no @data line; save or export the file again", path)
		} else if err != nil {
			return nil, err
		}
		words := strings.Fields(strings.ToLower(line))
		key = words[0]
		switch {
		case key == "@attribute":
			isARFF, set.Labelled, set.Classes = true, true, strings.HasSuffix(line, "}")
		case (key == "@classlabel" || key == "@targetlabel") && len(words) > 1 && words[1] == "true":
			set.Labelled, set.Classes = true, key == "@classlabel"
		}
	}
	set.Each = func(visit func(Series) error) error {
		for {
			line, err := nextLine(lines)
			if errors.Is(err, io.EOF) {
				return nil
			} else if err != nil {
				return err
			}
			series, err := parseSeries(line, isARFF, set.Labelled)
			if err != nil {
				return fmt.Errorf("%s:%d: %w", path, lines.Number, err)
			}
			series.Line = lines.Number
			if err := visit(series); err != nil {
				return err
			}
		}
	}
	return set, nil
}

// nextLine passes over comments and empty lines.
func nextLine(lines *source.Lines) (string, error) {
	for {
		line, err := lines.Next()
		line = strings.TrimSpace(line)
		if err != nil || line != "" && line[0] != '#' && line[0] != '%' {
			return line, err
		}
	}
}

func parseSeries(line string, isARFF, labelled bool) (s Series, err error) {
	if isARFF {
		parts := relational.FindStringSubmatch(line)
		if parts == nil {
			return s, errors.New("the row is not one series in quotes and then its label; correct or remove it")
		}
		line, s.Label = strings.ReplaceAll(parts[1], `\n`, ":"), parts[2]
	} else if strings.Contains(line, "(") {
		line = stamped.ReplaceAllString(line, "$1")
	}
	channels := strings.Split(line, ":")
	if last := len(channels) - 1; labelled && !isARFF {
		if last == 0 {
			return s, errors.New("the series has no label after a colon; correct or remove it")
		}
		channels, s.Label = channels[:last], channels[last]
	}
	var values []float64
	for i, channel := range channels {
		samples := strings.Split(channel, ",")
		if i > 0 && len(samples) != len(values)/i {
			return s, fmt.Errorf("channel 1 has %d samples, but channel %d has %d; make the channels of a series equally long", len(values)/i, i+1, len(samples))
		}
		for _, text := range samples {
			value, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
			if cell.IsMissing(strings.TrimSpace(text)) {
				value = math.NaN()
			} else if err != nil {
				return s, fmt.Errorf("the sample %s is not a number; correct it, or write ? for a missing one", cell.Quote(text))
			}
			values = append(values, value)
		}
	}
	s.Label = strings.Trim(s.Label, " \t'\"")
	if s.Label == "?" {
		s.Label = ""
	}
	s.Values, s.Channels = Interleave(nil, values, len(channels)), len(channels)
	return s, nil
}
