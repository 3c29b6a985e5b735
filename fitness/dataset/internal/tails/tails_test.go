package tails

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func draw(seed uint64, count int, value func(*rand.Rand) float64) []float64 {
	random, values := rand.New(rand.NewPCG(seed, 1)), make([]float64, count)
	for i := range values {
		values[i] = value(random)
	}
	return values
}

func normal(mean, spread float64) func(*rand.Rand) float64 {
	return func(r *rand.Rand) float64 { return mean + spread*r.NormFloat64() }
}

func logNormal(spread float64) func(*rand.Rand) float64 {
	return func(r *rand.Rand) float64 { return 100 * math.Exp(spread*r.NormFloat64()) }
}

func whole(count int) func(*rand.Rand) float64 {
	return func(r *rand.Rand) float64 { return float64(r.IntN(count)) }
}

func times(count int, value float64) []float64 { return slices.Repeat([]float64{value}, count) }

func TestJunkIsFoundAndFencedOut(t *testing.T) {
	for name, c := range map[string]struct {
		value           func(*rand.Rand) float64
		junk, sentinels []float64
	}{
		"a glitch":                    {normal(20, 2), []float64{5123}, nil},
		"a slipped decimal point":     {normal(20, 2), []float64{213}, nil},
		"a drop to zero":              {normal(1013, 5), []float64{0}, nil},
		"glitches on both sides":      {normal(20, 2), []float64{-4e6, 901, 7e9}, nil},
		"many different glitches":     {normal(20, 2), draw(1, 12, normal(3e4, 5e3)), nil},
		"a glitch in a skewed column": {logNormal(0.7), []float64{61234}, nil},
		"a glitch among flags":        {whole(2), []float64{4097}, nil},
		"a sentinel":                  {normal(4, 1), times(30, -200), []float64{-200}},
		"a sentinel in most rows":     {normal(4, 1), times(3000, -999), []float64{-999}},
		"a sentinel near wide values": {whole(1500), times(30, -200), []float64{-200}},
		"minus one beside ages":       {normal(60, 9), times(30, -1), []float64{-1}},
		"a sentinel among flags":      {whole(2), times(30, -9999), []float64{-9999}},
		"a high sentinel":             {normal(170, 10), times(30, 999.9), []float64{999.9}},
		"two codes":                   {normal(4, 1), slices.Concat(times(30, -999), times(9, -998)), []float64{-999, -998}},
		"a sentinel under a glitch":   {normal(4, 1), append(times(30, 9999), 3.7e9), []float64{9999}},
	} {
		sound := draw(2, 400, c.value)
		junk, found := FindJunk(slices.Concat(sound, c.junk))
		if !found || junk.Low != slices.Min(sound) || junk.High != slices.Max(sound) || !slices.Equal(junk.Sentinels, c.sentinels) {
			t.Errorf("%s: got %+v", name, junk)
		}
		low, high := junk.Fence()
		inside := func(value float64) bool { return value >= float64(low) && value <= float64(high) }
		if slices.ContainsFunc(c.junk, inside) || !inside(junk.Low) || !inside(junk.High) {
			t.Errorf("%s: the fence is from %v to %v", name, low, high)
		}
	}
}

func TestTrueTailsAreSeldomTakenForJunk(t *testing.T) {
	const trials = 150
	for name, value := range map[string]func(*rand.Rand) float64{
		"normal": normal(0, 100), "log-normal": logNormal(1), "wildly log-normal": logNormal(3), "ratings": whole(5), "bytes": whole(256),
		"waits":        func(r *rand.Rand) float64 { return r.ExpFloat64() },
		"from -1":      func(r *rand.Rand) float64 { return float64(r.IntN(30) - 1) },
		"capped":       func(r *rand.Rand) float64 { return min(math.Round(600+200*r.NormFloat64()), 999) },
		"mostly zero":  func(r *rand.Rand) float64 { return max(r.NormFloat64()-1, 0) },
		"faults":       func(r *rand.Rand) float64 { return r.NormFloat64() + 7*float64(r.IntN(10)/9) },
		"two machines": func(r *rand.Rand) float64 { return r.NormFloat64() + 100*float64(r.IntN(2)) },
	} {
		alarms := 0
		for seed := range uint64(trials) {
			if _, found := FindJunk(draw(seed, []int{40, 300, 2000}[seed%3], value)); found {
				alarms++
			}
		}
		if alarms > trials/50 {
			t.Errorf("%s: %d alarms in %d", name, alarms, trials)
		}
	}
}

func TestAGlanceMissesNoJunk(t *testing.T) {
	random, found := rand.New(rand.NewPCG(5, 5)), 0
	for seed := range uint64(1500) {
		values := draw(seed, 20+random.IntN(900), []func(*rand.Rand) float64{normal(50, 9), logNormal(1), whole(3), whole(500)}[seed%4])
		odd := []func(*rand.Rand) float64{normal(-1, 0), normal(-200, 0), normal(999, 0), normal(0, 400), normal(0, 3e4), logNormal(4)}[seed%6]
		values = append(values, draw(seed+1, 1+random.IntN(1+random.IntN(40)), odd)...)
		if junk, is := findInSorted(slices.Sorted(slices.Values(values))); is {
			found++
			if !mayHoldJunk(values) {
				t.Errorf("seed %d: missed %+v", seed, junk)
			}
		}
	}
	if found < 300 {
		t.Errorf("only %d columns held junk", found)
	}
}

func TestOnlyAHeavyTailGetsALog(t *testing.T) {
	for i, value := range []func(*rand.Rand) float64{normal(5, 2), whole(100), logNormal(0.2), logNormal(1.5), logNormal(4)} {
		values := draw(1, 9000, value)
		if _, log, heavy := FitLog(values, MomentsOf(values)); heavy != (i >= 3) {
			t.Errorf("column %d: got %+v", i, log)
		}
	}
}

func TestOnlyACrowdedColumnGetsAnOffset(t *testing.T) {
	seconds := func(span int) func(*rand.Rand) float64 {
		return func(r *rand.Rand) float64 { return float64(1_700_000_000 + r.IntN(span)) }
	}
	for name, c := range map[string]struct {
		values []float64
		want   float64
	}{
		"an hour":              {draw(1, 500, seconds(3600)), 1.7e9},
		"an hour, with zeros":  {append(draw(1, 500, seconds(3600)), times(900, 0)...), 1.7e9},
		"places in one street": {draw(1, 500, normal(-122.4194, 1e-4)), -122.419},
		"a month":              {draw(1, 500, seconds(30*86400)), 0},
		"exact whole numbers":  {[]float64{8_000_001, 8_000_002, 8_000_003}, 0},
		"readings":             {draw(1, 500, normal(1013, 5)), 0},
	} {
		if got := Offset(c.values); got != c.want {
			t.Errorf("%s: got %v, want %v", name, got, c.want)
		}
	}
}
