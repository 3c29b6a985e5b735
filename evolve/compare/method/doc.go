// Package method trains one network at a time, in the ways that a search is
// compared with: pruning, regrowth, fixed wirings and dense networks.
//
// A [Recipe] holds a method's settings. A trial follows one as a chain of jobs
// on the trainer that the search uses, and [Problem.Tune] spends a budget of
// work on trials to find the best. Neither sees a test row.
//
// The package makes no promise to code outside this module.
package method
