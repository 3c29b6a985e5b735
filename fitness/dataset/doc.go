// Package dataset reads data as users have it, and makes it ready for training.
//
// Read, or FromRows, gives a Set: raw rows, with each column's kind and a hash
// of the content. Set.Split divides it by a seed, fits scales and categories on
// the training rows alone, and lays the parts out in tiles. Load does both.
//
// Scan and Encode read other data for a model that exists, by its schema, and
// Resplit finds the rows that it was trained and tested on again.
//
// The sub-packages know the formats: source opens and recognises files,
// delimited cuts text into cells, arff, parquet and workbook give it theirs,
// cell reads those, and arrays reads the rest.
//
// What cannot be told from the data is an error that names the flag which
// settles it. Whatever is left out or assumed gets a line in Data.Notes.
package dataset
