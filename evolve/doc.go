// Package evolve searches for small, accurate networks.
//
// A [Search] keeps a ladder of rungs, each a population with its own size
// limit. In a generation every member of every rung gets the same work,
// and spends it on a lineage of children: each inherits its parent's weights,
// is mutated, is trained back down to the limit, and replaces the parent if it
// is about as good. Lineages that fall behind are replaced, the best migrate
// between rungs, and an archive keeps the best network ever seen at each size.
//
// Every random choice is derived from the seed and its place in the search, so
// a state depends on neither workers nor interruptions. This package does no
// I/O: package run adds the run file and the budgets.
package evolve
