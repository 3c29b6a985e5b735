// Package cli is the coppice command: flags, wiring and presentation.
//
// Each command lives in a file of its own and is listed in newRoot. It
// writes results to cmd.OutOrStdout and progress to cmd.ErrOrStderr, and
// returns an error for Main to print, wrapped by badInput if it is the user's
// to correct. It writes files through outputs, which guards the user's. Text
// that came from a user's files goes through printable or a table before
// it reaches a terminal.
//
// The scripts in testdata/script run the commands as real processes.
package cli
