package network

import "reflect"

// Split is the recipe that read and divided the data, enough to do so again.
type Split struct {
	// DataHash identifies the content of the data, with its test set if any.
	DataHash string `json:"data_hash"`
	// MainHash identifies the data without its separate sets, if it has any.
	MainHash string `json:"main_hash,omitempty"`
	Seed     uint64 `json:"seed"`
	// Reading is as the user gave it, with Validation and Test relative to the data's folder.
	Reading Reading `json:"reading,omitzero"`
	Layout  Layout  `json:"layout,omitzero"`
	// Division is zero where the rows were dealt at random with no other way considered.
	Division Division `json:"division,omitzero"`
}

// Division says which rows were held out, and why.
type Division struct {
	By SplitBy `json:"by"`
	// Column holds the groups or the times, if one does.
	Column string `json:"column,omitempty"`
	Reason string `json:"reason,omitempty"`
}

// SplitBy is a way to choose the rows that are held out.
type SplitBy string

// The ways.
const (
	AtRandom  SplitBy = "random"
	ByGroup   SplitBy = "group"
	ByTime    SplitBy = "time"
	ByStretch SplitBy = "stretch"
)

// IsRandom reports whether rows were dealt one by one, as if they had nothing to do with each other.
func (d Division) IsRandom() bool { return d.By == "" || d.By == AtRandom }

// String gives the way and its reason in one line.
func (d Division) String() string {
	switch d.By {
	case "":
		return "at random"
	case AtRandom:
		return "at random: " + d.Reason
	}
	return "by " + string(d.By) + ": " + d.Reason
}

// Reading says how to read data. The zero value works everything out. Columns
// are given by name, or by number from 1.
type Reading struct {
	// Validation and Test are further sources that hold those rows.
	Validation string   `toml:"validation,omitempty" json:"validation,omitempty"`
	Test       string   `toml:"test,omitempty" json:"test,omitempty"`
	Target     string   `toml:"target,omitempty" json:"target,omitempty"`
	Ignore     []string `toml:"ignore,omitempty" json:"ignore,omitempty"`
	Task       Task     `toml:"task,omitempty" json:"task,omitempty"`
	// Group is the column whose values each stay on one side of the split, and
	// Order the one along which held-out rows come last. Either may be "none".
	Group string `toml:"group,omitempty" json:"group,omitempty"`
	Order string `toml:"order,omitempty" json:"order,omitempty"`
	// Signal makes each row a signal, and Channels says whether an array's channels come first or last.
	Signal   bool   `toml:"signal,omitempty" json:"signal,omitempty"`
	Channels string `toml:"channels,omitempty" json:"channels,omitempty"`
	// Window cuts a log into signals of that many rows, which start Hop apart.
	Window int `toml:"window,omitempty" json:"window,omitempty"`
	Hop    int `toml:"hop,omitempty" json:"hop,omitempty"`
	// Names says what the names of a folder's recordings hold, as in {label}_{group}_*.
	Names string `toml:"names,omitempty" json:"names,omitempty"`
	// Shape makes each row an image: HEIGHTxWIDTH or HEIGHTxWIDTHxCHANNELS.
	Shape string `toml:"shape,omitempty" json:"shape,omitempty"`
	// Categories and Numbers are columns to read as such, whatever they look like.
	Categories []string `toml:"categories,omitempty" json:"categories,omitempty"`
	Numbers    []string `toml:"numbers,omitempty" json:"numbers,omitempty"`
	// Missing lists further spellings of a missing cell.
	Missing []string `toml:"missing,omitempty" json:"missing,omitempty"`

	// Delimiter is one character, or comma, semicolon, tab or space.
	Delimiter string `toml:"delimiter,omitempty" json:"delimiter,omitempty"`
	// Header is yes or no.
	Header string `toml:"header,omitempty" json:"header,omitempty"`
	// Skip is the number of lines above the table.
	Skip int `toml:"skip,omitempty" json:"skip,omitempty"`
	// Decimal is point or comma.
	Decimal string `toml:"decimal,omitempty" json:"decimal,omitempty"`
	// Dates is dmy, mdy or ymd.
	Dates string `toml:"dates,omitempty" json:"dates,omitempty"`
	// Encoding names a text encoding other than UTF-8, such as windows-1252.
	Encoding string `toml:"encoding,omitempty" json:"encoding,omitempty"`
	// Sheet picks one of a workbook's sheets, by name or by number from 1.
	Sheet string `toml:"sheet,omitempty" json:"sheet,omitempty"`

	// FirstRelease reads, splits and encodes as the first release did. It is set
	// in that release's runs and models, so that they find their own rows again.
	FirstRelease bool `toml:"-" json:"first_release,omitempty"`
}

// Over returns base with whatever r sets.
func (r Reading) Over(base Reading) Reading {
	for field, value := range reflect.ValueOf(r).Fields() {
		if !value.IsZero() {
			reflect.ValueOf(&base).Elem().FieldByIndex(field.Index).Set(value)
		}
	}
	return base
}

// Apart yields the sources that may be given apart from the data, each with the name of its flag.
func (r *Reading) Apart(yield func(flag string, source *string) bool) {
	_ = yield("validation", &r.Validation) && yield("test", &r.Test)
}

// Layout is how a table turned out to be written. It settles what a few rows
// to predict cannot show by themselves.
type Layout struct {
	// Columns names every column in order, the target and the ignored included.
	Columns   []string `json:"columns,omitempty"`
	Delimiter string   `json:"delimiter,omitempty"`
	Decimal   string   `json:"decimal,omitempty"`
	Dates     string   `json:"dates,omitempty"`
	// Unsampled names the columns, besides the target, that hold no samples of a signal.
	Unsampled []string `json:"unsampled,omitempty"`
	// Clock is the one of those that holds a log's times, and a change in any of Groups ends a recording.
	Clock  string   `json:"clock,omitempty"`
	Groups []string `json:"groups,omitempty"`
	// Recordings says that each file was one signal.
	Recordings bool `json:"recordings,omitempty"`
	// TargetUnit is to a regression's target what Column.Unit is to an input.
	TargetUnit string `json:"target_unit,omitempty"`
	// TargetRange spans a regression's true targets, less any offset.
	TargetRange Range `json:"target_range,omitzero"`
	// Brightest is the greatest value of a table that seems to hold pixels, though it was given no shape.
	Brightest float32 `json:"brightest,omitempty"`
}
