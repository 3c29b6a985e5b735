// Package pack defines the packed form of a model: the one constant table that
// the C export holds, and whose length is the size in bytes.
//
// The table is a string of bit fields, each as narrow as the network allows,
// followed by the trained numbers and the scaling. It loses nothing that a
// prediction needs. The widths and counts that a reader must know make up the
// [Layout], which the C export compiles into its code. docs/model-format.md
// lists the fields.
//
// A quantised network has a table of its own kind, [Quantised], which the integer
// C holds. That and [Fixed] also give the flash and RAM that a chip needs.
//
// [Pack] and [Measure] run the same encoder, the second without storing
// anything, so they cannot disagree. The package is no promise.
package pack
