// Package persist keeps a run in one bbolt file: typed records in, typed
// records out. docs/run-format.md describes the file.
//
// Read returns the Contents of a file, verified in full, even while a search
// is writing it. A Writer holds a run for one process and commits Contents
// atomically, encoding only what is new. Salvage finds what is left of a
// damaged file. WriteFile writes any other file whole or not at all.
//
// A Writer recognises what it has already stored by address, so nothing that
// has been handed to it may change.
//
// The package makes no promise: its names may change. Read runs with evolve/run.
package persist
