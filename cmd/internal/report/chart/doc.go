// Package chart draws figures with gonum/plot in one style, as SVG or PNG.
//
// It knows nothing of runs or networks. [XY], [Bars], [Heat] and [Gallery] each
// return a [Figure]. They leave out what cannot be drawn, such as NaN or zero
// on a log axis, and take any text as a label.
package chart
