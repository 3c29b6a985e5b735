package cli

import (
	"github.com/spf13/cobra"

	"github.com/coppice/coppice/fitness/dataset"
)

// addReadingFlags adds the flags that say how to read data.
func addReadingFlags(cmd *cobra.Command) *dataset.Reading {
	reading, flags := &dataset.Reading{}, cmd.Flags()
	flags.StringVar(&reading.Test, "test", "", "a second `DATA` that holds the test rows")
	flags.StringVar(&reading.Target, "target", "", "the `COLUMN` to predict, by name or by number from 1")
	flags.StringSliceVar(&reading.Ignore, "ignore", nil, "leave out these `COLUMNS`")
	flags.StringVar((*string)(&reading.Task), "task", "", "`classify|regress` (default: worked out from the target)")
	flags.StringVar(&reading.Shape, "shape", "", "read each row as an image of `HEIGHTxWIDTH[xCHANNELS]`")
	return reading
}
