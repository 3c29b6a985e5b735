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
//
// # Images
//
// Sparse wiring looks structured even when it is random, so each measure stands beside its chance level. A cell of a
// group, or of the first bank, counts as a unit.
//
//   - locality: Among the pairs of pixels that one unit reads, the share at a Euclidean distance of 2 or less, over
//     its chance level. The same share with sources shuffled among the connections, worked out exactly. Avoiding the
//     border does not count as local.
//   - convolution_share: The share of connections from pixels that belong to four or more units with shifted fields
//     and tied weights. pooled_share is the part that only averages. The mean over 10 such shuffles.
//   - field_shapes: How many fields resemble a centre-surround filter, and how many an edge filter. The same count
//     with each field's weights shuffled within it, 99 times; p is the share of all 100 trials that reach the count.
//
// locality is 1 at chance, and also behind a mixer or where no unit reads two pixels.
//
// A field is a unit's weights on the image, and tied copies count once. It is fitted with differences of Gaussians
// whose centre it surrounds, and with derivatives of Gaussians at eight angles, all with their mean removed. The fit
// is the share of the field's energy that the best filter explains. A field resembles the family that fits better, if
// that fit is at least 0.8.
//
// Pools and fields of under five pixels are not judged, and large fields are judged by the 49 strongest pixels of
// their strongest channel. Any smooth field beats its shuffles, so a mean fit above chance shows smoothness: read the
// counts for shape.
package inspect
