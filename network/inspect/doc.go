// Package inspect measures the structure of a network: its topology, its ties
// and, on images, how far it resembles a convolutional network.
//
// Sparse wiring looks structured even when it is random, so each measure of
// geometry comes with its chance level. Those are worked out exactly or from
// shuffles with a fixed seed: the same network always gives the same report.
//
// [Inspect] gives everything for a model. [TopologyOf], [Overlap],
// [GeometryOf] and [Fields] give the parts, and expect a trimmed network.
//
// The package makes no promise to code outside this module.
package inspect
