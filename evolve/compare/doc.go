// Package compare asks whether evolution beats pruning and its other rivals on
// a data set. docs/comparing.md describes the methods and the statistics.
//
// A study is a grid of cells: a method, a size and a seed, each with the same
// split, trainer and counted work. [Begin] starts or continues one in a run
// file, and [Read] turns a run's snapshot into a [Study], without the data.
//
// Package method holds the rivals that train one network at a time. There
// is no promise in either to code outside this module.
package compare
