// Package cell turns the text of a table's cells into numbers.
//
// A Tally collects a column's distinct texts, Infer decides from them what the
// column holds, and a Parser then reads its cells. Some cells can be read in
// two ways (1,234 or 03/04/2024). They are settled by the cells that cannot,
// first in their own column and then in the whole file, whose Style keeps that
// evidence. With no evidence they are an error, never a guess.
package cell
