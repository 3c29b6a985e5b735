package dataset

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/coppice/coppice/network"
)

func days(of func(row int) int) cells {
	return func(row int) any { return time.Date(2020, 1, 1+of(row), 0, 0, 0, 0, time.UTC).Format(time.DateOnly) }
}

func each(row int) int { return row }

func sortedOn(column int, s sheet) sheet {
	slices.SortStableFunc(s.rows, func(a, b []string) int {
		x, _ := strconv.ParseFloat(a[column], 64)
		y, _ := strconv.ParseFloat(b[column], 64)
		return cmp.Or(cmp.Compare(x, y), cmp.Compare(a[column], b[column]))
	})
	return s
}

func (m maker) log(name string, clock cells) sheet {
	return m.table(name, clock, "a", m.drift(), "b", m.drift(), "y", m.drift())
}

func (m maker) inTurn(name string, clock cells, turns int) sheet {
	return m.table(name, clock, "a", m.noise(), "b", m.noise(), "label", pick("idle wave shake", m.block(3*turns)))
}

type choice struct {
	name    string
	make    func(m maker) sheet
	reading Reading
	// column decides the split, and unused is no input.
	column, unused string
}

var choices = map[network.SplitBy][]choice{
	network.ByGroup: {
		{name: "subjects", column: "subject", unused: "subject", make: func(m maker) sheet { return m.prints("subject", format("S%02d", m.block(20)), m.block(20), 0.05) }},
		{name: "ignored subjects", column: "subject", reading: Reading{Ignore: []string{"subject"}},
			make: func(m maker) sheet { return m.prints("subject", format("S%02d", cycle(20)), cycle(20), 0.5) }},
		{name: "long numbers", column: "PatientID", unused: "PatientID",
			make: func(m maker) sheet {
				return m.prints("PatientID", format("90071992547409930%02d", cycle(30)), cycle(30), 1)
			}},
		{name: "two rows each", column: "id", unused: "id",
			make: func(m maker) sheet {
				return m.shuffled(m.prints("id", format("u%d", m.block(m.rows*3/5)), m.block(m.rows*3/5), 0.1))
			}},
		{name: "six speakers", column: "speaker", unused: "speaker", make: func(m maker) sheet { return m.plain("speaker", pick("ann bo cy dee eve flo", cycle(6))) }},
		{name: "three subjects", column: "Subject", unused: "Subject", make: func(m maker) sheet { return m.plain("Subject", format("%d", m.block(3))) }},
		{name: "machines", column: "machine", unused: "machine", make: func(m maker) sheet {
			machine := func(row int) int { return row % 8 }
			return m.table("machine", pick("A B C D E F G H", machine), "a", m.around(machine, 0.3), "b", m.around(machine, 0.3), "y", m.noise())
		}},
		{name: "an identifier that decides the target", column: "order_id", unused: "order_id", make: func(m maker) sheet {
			return m.table("order_id", format("%d", cycle(25)), "a", m.noise(), "y", m.around(cycle(25), 0.2))
		}},
		{name: "four batches", column: "batch_id", unused: "batch_id", make: func(m maker) sheet { return m.prints("batch_id", format("%d", cycle(4)), cycle(4), 0.1) }},
		{name: "codes under any name", column: "Tier", unused: "Tier", make: func(m maker) sheet { return m.prints("Tier", format("K%d", cycle(24)), cycle(24), 0.4) }},
		{name: "numbers with no header", column: "column 1", unused: "column 1",
			make: func(m maker) sheet {
				return headless(m.shuffled(m.prints("", format("%d", cycle(24)), cycle(24), 0.05)))
			}},
		{name: "sessions within subjects", column: "subject", unused: "session", make: func(m maker) sheet {
			return m.table("session", format("r%d", m.block(24)), "subject", format("%d", m.block(8)), "a", m.around(m.block(24), 0.1), "y", m.around(m.block(24), 0.1))
		}},
		{name: "sessions across subjects", column: "subject", make: func(m maker) sheet {
			return m.table("session", format("%d", cycle(3)), "subject", format("%d", m.block(8)), "a", m.around(cycle(3), 0.1), "y", m.noise())
		}},
		{name: "sessions of two subjects", column: "session", unused: "session", make: func(m maker) sheet {
			return m.table("subject", format("%d", m.block(2)), "session", format("%d", m.block(12)), "a", m.around(m.block(12), 0.1), "y", m.around(m.block(12), 0.1))
		}},
		{name: "the target is the speaker", column: "recording", reading: Reading{Target: "speaker"}, make: func(m maker) sheet {
			return m.table("speaker", pick("ann bo cy", m.block(3)), "recording", format("%d", m.block(15)), "a", m.around(m.block(15), 0.1))
		}},
		{name: "asked for", column: "farm", reading: Reading{Group: "farm"}, make: func(m maker) sheet { return m.plain("farm", pick("north south east west", cycle(4))) }},
	},
	network.ByTime: {
		{name: "walks by date", column: "day", make: func(m maker) sheet { return m.log("day", days(each)) }},
		{name: "an ignored date", column: "when", reading: Reading{Ignore: []string{"when"}}, make: func(m maker) sheet { return m.log("when", days(each)) }},
		{name: "newest first", column: "timestamp", make: func(m maker) sheet { return m.log("timestamp", count(1_700_000_000, -3600)) }},
		{name: "frames, which are row numbers", column: "frame", make: func(m maker) sheet { return m.log("frame", count(0, 1)) }},
		{name: "shuffled walks", column: "date", make: func(m maker) sheet { return m.shuffled(m.log("date", days(each))) }},
		{name: "a short memory", column: "time_ms", make: func(m maker) sheet {
			return m.table("time_ms", count(5, 20), "a", m.noise(), "y", m.walk(0.7, cycle(1)))
		}},
		{name: "classes of a walk", column: "date", make: func(m maker) sheet {
			return m.table("date", days(each), "a", m.drift(), "b", m.drift(), "label", pick("on off", m.block(14)))
		}},
		{name: "towns side by side", column: "date", make: func(m maker) sheet {
			a, y := []cells{m.drift(), m.drift(), m.drift()}, []cells{m.drift(), m.drift(), m.drift()}
			mix := func(towns []cells) cells { return func(row int) any { return towns[row%3](row / 3) } }
			return m.table("date", days(func(row int) int { return row / 3 }), "town", pick("Ely Rye Wye", each), "a", mix(a), "y", mix(y))
		}},
		{name: "town after town", column: "date", make: func(m maker) sheet {
			return m.table("date", days(cycle(m.rows/3)), "town", pick("Ely Rye Wye", m.block(3)), "a", m.walk(1, m.block(3)), "y", m.walk(1, m.block(3)))
		}},
		{name: "a code among walks", column: "date", make: func(m maker) sheet {
			return m.table("date", days(each), "store_id", format("%d", m.draw(10)), "a", m.drift(), "y", m.drift())
		}},
		{name: "asked for", column: "n", reading: Reading{Order: "n"}, make: func(m maker) sheet { return m.plain("n", format("%d", m.draw(50))) }},
		{name: "no groups, as asked", column: "day", reading: Reading{Group: "none"}, make: func(m maker) sheet { return m.log("day", days(each)) }},
	},
	network.ByStretch: {
		{name: "class after class", column: "timestamp", unused: "timestamp", make: func(m maker) sheet { return m.inTurn("timestamp", count(0, 16), 1) }},
		{name: "classes joined in another order", column: "time", unused: "time", make: func(m maker) sheet {
			return m.inTurn("time", func(row int) any { return 50 * ((row + m.rows/3) % m.rows) }, 1)
		}},
		{name: "two turns", column: "Date", unused: "Date", make: func(m maker) sheet { return m.inTurn("Date", days(each), 2) }},
		{name: "a clock with no header", column: "column 1", unused: "column 1", make: func(m maker) sheet { return headless(m.inTurn("", count(100, 20), 1)) }},
		{name: "a clock that starts again", column: "t", make: func(m maker) sheet {
			return m.table("t", format("%d", cycle(m.rows/12)), "a", m.around(m.block(12), 0.5), "label", pick("a b", m.block(12)))
		}},
		{name: "smooth windows", make: func(m maker) sheet { return m.windows(12, 1, 0.99) }},
		{name: "half-overlapping noise", make: func(m maker) sheet { return m.windows(10, 6, 0) }},
		{name: "windows of two recordings", make: func(m maker) sheet { return m.windows(2, 2, 0.9) }},
		{name: "recordings with no name", make: func(m maker) sheet { return m.prints("d", m.around(m.block(16), 0.05), m.block(16), 0.05) }},
		{name: "triplets", make: func(m maker) sheet { return m.prints("d", m.around(m.block(m.rows/3), 0.02), m.block(m.rows/3), 0.02) }},
		{name: "recordings sorted by class", make: func(m maker) sheet { return sortedOn(4, m.prints("d", m.around(m.block(16), 0.02), m.block(16), 0.05)) }},
		{name: "a log with a noisy channel", make: func(m maker) sheet {
			return m.table("a", m.around(m.block(12), 0.02), "b", m.around(m.block(12), 0.02), "c", m.noise(), "y", m.around(m.block(12), 0.1))
		}},
		{name: "one long log", make: func(m maker) sheet {
			wave := func(period float64) cells {
				return m.plus(0, 100, func(row int) any { return math.Sin(float64(row) * period / float64(m.rows)) }, 1)
			}
			return m.table("a", wave(9), "b", wave(14), "y", wave(11))
		}},
	},
	network.AtRandom: {
		{name: "kinds of device", make: func(m maker) sheet { return m.prints("device", pick("mobile desktop tablet", cycle(3)), cycle(3), 0.3) }},
		{name: "school subjects", make: func(m maker) sheet {
			return m.prints("subject", pick("maths physics art music", cycle(4)), cycle(4), 0.5)
		}},
		{name: "a code that tells little", make: func(m maker) sheet { return m.plain("store_id", format("%d", m.block(20))) }},
		{name: "devices that tell little", make: func(m maker) sheet { return m.plain("device", format("D%d", cycle(6))) }},
		{name: "a code that decides the target", make: func(m maker) sheet {
			return m.table("part", format("P%d", cycle(12)), "a", m.noise(), "y", m.around(cycle(12), 0.1))
		}},
		{name: "a category's number", make: func(m maker) sheet {
			return m.table("category_id", format("%d", cycle(9)), "a", m.noise(), "y", m.around(cycle(9), 0.1))
		}},
		{name: "a row for each patient", make: func(m maker) sheet { return m.plain("patient_id", format("P%d", each)) }},
		{name: "readings of sensors", make: func(m maker) sheet {
			reading := m.draw(30)
			return m.table("sensor", format("%d", reading), "device_2", format("%d", reading), "label", pick("dark lit", func(row int) int { return reading(row) / 15 }))
		}},
		{name: "counts of things", make: func(m maker) sheet { return m.plain("calls_per_user", format("%d", m.draw(9))) }},
		{name: "an age that all else follows", make: func(m maker) sheet {
			age := m.draw(40)
			years := cells(func(row int) any { return float64(age(row)) })
			return m.table("age", format("%d", age), "a", m.plus(0, 1, years, 0.2), "b", m.plus(0, 2, years, 0.2), "y", m.plus(0, 1, years, 1))
		}},
		{name: "sorted by date", make: func(m maker) sheet { return m.plain("date", days(each)) }},
		{name: "tight classes, sorted", make: func(m maker) sheet {
			return m.table("when", days(m.draw(300)), "a", m.around(m.block(8), 0.01), "b", m.around(m.block(8), 0.01), "label", format("c%d", m.block(8)))
		}},
		{name: "sorted by class, then by date", make: func(m maker) sheet {
			return m.table("date", days(cycle(m.rows/3)), "a", m.around(m.block(3), 0.2), "b", m.noise(), "label", format("c%d", m.block(3)))
		}},
		{name: "sorted by town, then by date", make: func(m maker) sheet {
			return m.table("date", days(cycle(m.rows/4)), "town", pick("Ely Rye Wye Hay", m.block(4)), "a", m.around(m.block(4), 0.5), "y", m.around(m.block(4), 0.5))
		}},
		{name: "sorted by the target", make: func(m maker) sheet {
			x := m.noise()
			return sortedOn(2, m.table("a", m.plus(0, 1, x, 0.02), "b", m.plus(0, 2, x, 0.02), "y", x))
		}},
		{name: "sorted by an input", make: func(m maker) sheet {
			x := m.noise()
			return sortedOn(0, m.table("a", x, "b", m.plus(0, 2, x, 0.2), "c", m.plus(0, 2, x, 0.2), "y", m.plus(0, 1, x, 1)))
		}},
		{name: "a curve", make: func(m maker) sheet {
			return m.table("x", cells(func(row int) any { return float64(row) / 30 }), "y", cells(func(row int) any { return math.Sin(float64(row) / 30) }))
		}},
		{name: "a grid", make: func(m maker) sheet {
			return m.table("u", format("%d.5", m.block(m.rows/30)), "v", format("%d.5", cycle(30)), "y", cells(func(row int) any { return math.Sin(float64(row % 30)) }))
		}},
		{name: "a time that decides the class", make: func(m maker) sheet { return m.shuffled(m.inTurn("time", count(0, 7), 1)) }},
		{name: "sorted by birth", make: func(m maker) sheet { return m.inTurn("born", days(each), 1) }},
		{name: "neighbours that are only somewhat alike", make: func(m maker) sheet {
			return m.table("a", m.walk(0.9, cycle(1)), "b", m.walk(0.9, cycle(1)), "c", m.walk(0.9, cycle(1)), "y", m.noise())
		}},
		{name: "no groups, as asked", reading: Reading{Group: "none"}, make: func(m maker) sheet { return m.prints("subject", format("S%d", m.block(20)), m.block(20), 0.05) }},
		{name: "no order, as asked", reading: Reading{Order: "none"}, make: func(m maker) sheet { return m.log("day", days(each)) }},
	},
}

func TestTheSplitFollowsTheData(t *testing.T) {
	for by, list := range choices {
		for _, c := range list {
			t.Run(fmt.Sprint(by, "/", c.name), func(t *testing.T) {
				for seed, rows := range []int{120, 240, 1200} {
					data := load(t, c.make(maker{rand.New(rand.NewPCG(uint64(seed), 7)), rows}).String(), c.reading)
					if got := data.Split.Division; got.By != by || got.Column != c.column {
						t.Errorf("%d rows are split %v; want by %s %q", rows, got, by, c.column)
					}
					for _, column := range data.Schema.Columns {
						if column.Name == c.unused && column.Kind != network.Unused {
							t.Errorf("%d rows: column %q is %s", rows, column.Name, column.Kind)
						}
					}
				}
			})
		}
	}
}
