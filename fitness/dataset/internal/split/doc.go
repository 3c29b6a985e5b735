// Package split is the third step of loading data. It decides which rows are held out
// for validation and test, so that their score is the one that new data will get.
//
// Choose looks for what ties rows together: a column of groups, a column of
// times, or a likeness between neighbours. It returns a Plan, which depends on
// the data alone. Plan.Divide then deals the rows out by a seed.
//
// Every test of the data runs on a few thousand pairs of rows, so choosing costs
// little beside reading.
package split
