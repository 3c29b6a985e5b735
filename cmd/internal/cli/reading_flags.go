package cli

import (
	"github.com/spf13/cobra"

	"github.com/coppice/coppice/fitness/dataset"
)

// addReadingFlags adds the flags of a command that works out what the data holds.
func addReadingFlags(cmd *cobra.Command) *dataset.Reading {
	reading, flags := addFileFlags(cmd), cmd.Flags()
	flags.StringVar(&reading.Validation, "validation", "", "`DATA` to use as the validation set, by which networks are chosen")
	flags.StringVar(&reading.Test, "test", "", "`DATA` to use as the test set")
	flags.StringVar(&reading.Group, "group", "", "keep rows with one value of this `COLUMN|none` on one side of the split (default: detected)")
	flags.StringVar(&reading.Order, "order", "", "hold out the rows that come last in this `COLUMN|none` (default: detected)")
	flags.StringVar((*string)(&reading.Task), "task", "", "the task, `classify|regress` (default: by the target's values)")
	flags.StringVar(&reading.Shape, "shape", "", "read rows as images, or scale images, to `HxW[xC]`")
	flags.BoolVar(&reading.Signal, "signal", false, "read each row, or each first index of an array, as a signal")
	flags.IntVar(&reading.Window, "window", 0, "cut a log into signals of `N` rows")
	flags.StringSliceVar(&reading.Categories, "categories", nil, "`COLUMNS` to read as categories, such as numeric codes, or a target with a class named NA")
	flags.StringSliceVar(&reading.Numbers, "numbers", nil, "`COLUMNS` to read as numbers, even if they look like identifiers, sentinels or wild cells")
	return reading
}

// addMovedFlags adds the flags that find a run's or a model's separate sets again.
func addMovedFlags(cmd *cobra.Command, reading *dataset.Reading) {
	for flag, source := range reading.Apart {
		cmd.Flags().StringVar(source, flag, "", "where the separate "+flag+" `DATA` is now, if it has moved")
	}
}

// addFileFlags adds the reading flags that still apply when a model says what the columns hold.
func addFileFlags(cmd *cobra.Command) *dataset.Reading {
	reading, flags := &dataset.Reading{}, cmd.Flags()
	flags.StringVar(&reading.Target, "target", "", "the `COLUMN` to predict, by name or by number from 1")
	flags.StringSliceVar(&reading.Ignore, "ignore", nil, "`COLUMNS` to leave out, with commas between them")
	flags.StringSliceVar(&reading.Missing, "missing", nil, "further `TEXTS` that mark a missing cell, such as -999")
	flags.StringVar(&reading.Sheet, "sheet", "", "the `NAME` of the sheet to read from a workbook (default: the one that holds data)")
	flags.IntVar(&reading.Hop, "hop", 0, "start a window every `N` rows (default: half a window)")
	flags.StringVar(&reading.Channels, "channels", "", "which axis of an array holds a signal's channels, `first|last` (default: the much shorter)")
	flags.StringVar(&reading.Names, "names", "", "a `PATTERN` for the names of a folder's recordings, such as '{label}_{group}_*'")
	flags.StringVar(&reading.Delimiter, "delimiter", "", "the `MARK` between cells: comma, semicolon, tab, space or a character (default: detected)")
	flags.StringVar(&reading.Header, "header", "", "whether the first row names the columns, `yes|no` (default: detected)")
	flags.IntVar(&reading.Skip, "skip", 0, "skip `N` lines above the table (default: detected)")
	flags.StringVar(&reading.Decimal, "decimal", "", "the decimal mark, `point|comma` (default: detected)")
	flags.StringVar(&reading.Dates, "dates", "", "the order in dates like 03/04/2024, `dmy|mdy|ymd` (default: detected)")
	flags.StringVar(&reading.Encoding, "encoding", "", "the text's encoding, by a `NAME` such as windows-1252 (default: UTF-8)")
	return reading
}
