package cli

import (
	"errors"

	"github.com/agnivade/levenshtein"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

func rejectUnknownCommand(root *cobra.Command, args []string) error {
	if len(args) == 0 {
		return nil
	}
	var names []string
	for _, command := range root.Commands() {
		if command.IsAvailableCommand() {
			names = append(names, command.Name())
		}
	}
	if name := likelyMeant(args[0], names); name != "" {
		return badInputf("unknown command %q; did you mean %s?", args[0], name)
	}
	return badInputf("unknown command %q; see coppice --help", args[0])
}

func explainFlagError(cmd *cobra.Command, err error) error {
	// The flags after a mistyped command must not hide the real mistake.
	if args := cmd.Flags().Args(); !cmd.HasParent() && len(args) > 0 {
		return rejectUnknownCommand(cmd, args)
	}
	if explained, ok := errors.AsType[exitError](err); ok {
		return explained
	}
	if unknown, ok := errors.AsType[*pflag.NotExistError](err); ok {
		var names []string
		cmd.Flags().VisitAll(func(flag *pflag.Flag) { names = append(names, flag.Name) })
		// A long flag typed with one dash arrives as a run of shorthands.
		typed := max(unknown.GetSpecifiedName(), unknown.GetSpecifiedShortnames())
		if name := likelyMeant(typed, names); name != "" {
			return badInputf("%w; did you mean --%s?", err, name)
		}
	}
	if invalid, ok := errors.AsType[*pflag.InvalidValueError](err); ok {
		flag := invalid.GetFlag()
		if wanted, known := flagValues[flag.Value.Type()]; known {
			return badInputf("--%s is %q; use %s", flag.Name, invalid.GetValue(), wanted)
		}
	}
	return badInputf("%w; see %s --help", err, cmd.CommandPath())
}

// flagValues says what each of pflag's types accepts, since its own messages quote strconv.
var flagValues = map[string]string{
	"int":      "a whole number",
	"uint64":   "a whole number that is not negative",
	"float64":  "a number",
	"intSlice": "whole numbers with commas between them",
	"duration": "a time with its unit, such as 30s, 5m or 8h",
	"bool":     "true or false",
}

func advise(typed string, names []string) string {
	if meant := likelyMeant(typed, names); meant != "" {
		return "did you mean " + meant + "?"
	}
	return "use one of " + listed(names)
}

// likelyMeant returns the name that typed is a slip for, or "" if none is near.
func likelyMeant(typed string, names []string) string {
	nearest, least := "", min(3, len(typed)/2+1)
	for _, name := range names {
		if distance := levenshtein.ComputeDistance(typed, name); distance < least {
			nearest, least = name, distance
		}
	}
	return nearest
}
