package cli

import (
	"slices"
	"strings"

	"github.com/spf13/pflag"
)

// override sets a setting to a flag's value, if the flag was given.
func override[T any](flags *pflag.FlagSet, name string, setting *T, value T) {
	if flags.Changed(name) {
		*setting = value
	}
}

// firstFlag returns the name of the first flag that was given and matches, if any.
func firstFlag(flags *pflag.FlagSet, matches func(name string) bool) (first string) {
	flags.Visit(func(flag *pflag.Flag) {
		if first == "" && matches(flag.Name) {
			first = flag.Name
		}
	})
	return first
}

func asStrings[T ~string](names []T) (texts []string) {
	for _, name := range names {
		texts = append(texts, string(name))
	}
	return texts
}

func listed[T ~string](names []T) string { return strings.Join(asStrings(names), ", ") }

// checkChoice refuses a flag's value that is not among its choices.
func checkChoice[T ~string](flag string, value T, choices []T) error {
	if slices.Contains(choices, value) {
		return nil
	}
	return badInputf("--%s is %q; %s", flag, value, advise(string(value), asStrings(choices)))
}

// checkApart refuses a flag that was given with any of the others.
func checkApart(flags *pflag.FlagSet, name string, others ...string) error {
	if i := slices.IndexFunc(others, flags.Changed); i >= 0 && flags.Changed(name) {
		return badInputf("--%s and --%s do not go together; leave one out", name, others[i])
	}
	return nil
}

// checkRange refuses a flag that was given a value out of range.
func checkRange[T int | float64](flags *pflag.FlagSet, name string, value, low, high T) error {
	if !flags.Changed(name) || value >= low && value <= high {
		return nil
	}
	return badInputf("--%s is %v; use a value from %v to %v", name, value, low, high)
}

// allowOnce makes those of the named flags that exist refuse a second value, which would silently replace the first.
func allowOnce(flags *pflag.FlagSet, names ...string) {
	for _, name := range names {
		if flag := flags.Lookup(name); flag != nil {
			flag.Value = singleValue{flag.Value, flag}
		}
	}
}

type singleValue struct {
	pflag.Value
	flag *pflag.Flag
}

func (v singleValue) Set(value string) error {
	if v.flag.Changed {
		return badInputf("--%s is given twice, as %q and %q, and takes only one; leave one out", v.flag.Name, v.String(), value)
	}
	return v.Value.Set(value)
}
