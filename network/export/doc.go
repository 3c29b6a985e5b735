// Package export writes a model in forms that run or show it without Coppice.
//
// [C] and [Integer] give a C99 header around the packed form of package pack,
// [Integer.Arduino] a library around that, [ONNX] a graph of standard operators, [DOT] a drawing of the wiring and
// [SCAD] a solid of the input weights. Each takes every kind of network, and
// those that predict start from the same raw row as a network.Predictor.
//
// The names of columns and classes come from users' files, so every format
// escapes them.
package export
