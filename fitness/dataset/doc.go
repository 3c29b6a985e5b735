// Package dataset reads data as users have it, and makes it ready for training.
//
// Read, or FromRows, gives a Set: raw rows, with each column's kind and a hash
// of the content. Set.Split divides it by a seed, fits scales and categories on
// the training rows alone, and lays the parts out in tiles. Load does both.
//
// Scan and Encode read other data for a model that exists, by its schema, and
// Resplit finds the rows that it was trained and tested on again.
//
// Loading has four steps, with an internal package each: input opens a source of any
// format, columns finds its columns and its target, split divides its rows, and
// encode turns them into inputs.
//
// What cannot be told from the data is an error that names the flag which
// settles it. Whatever is left out or assumed gets a line in Data.Notes.
package dataset
