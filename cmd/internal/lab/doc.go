// Package lab repeats the classic experiments behind Coppice, on its own
// networks and kernels.
//
// Each of [Experiments] takes seconds at most and returns its [Claim]s, with
// what was measured and whether that bears the claim out. A claim is worded as
// its source has it, so some do not hold. The seeds are fixed.
//
// # gates
//
// A perceptron answers 1 only when w·x > θ, strictly: here, the sign of a unit with no activation. The experiment
// checks five textbook settings for AND, NAND and OR, two of which have a row exactly on the threshold. It learns the
// three gates from zero at rate 0.25, and builds XOR as AND(NAND, OR) from both sets. A single perceptron fails on
// XOR, both by learning for 1,000 epochs and over every whole weight and threshold from −4 to 4.
//
// # delta
//
// The delta rule is W += rate·(target − output)·xᵀ with stepped outputs, here from zero weights at rate 0.5 and θ =
// 0.4. XOR becomes learnable with a third input, H = x1 AND x2. Presentations are counted up to the last correction.
//
// One claim is that also asking for H as an output slows learning. That does not hold here. Each output learns by
// itself, so the pair is done when the slower is, and that is XOR in all 24 orders of the rows.
//
// This claim and those of repair are attributed to Kanecki (1988). They are taken at second hand, so the original's
// settings may differ from these.
//
// # repair
//
// A matrix stores 000101→10001, 001001→10010, 001110→01000 and 010001→00100 as the sum of their outer products in ±1
// coding. Three weights of one output are damaged, and the delta rule retrains it to right answers with other weights.
// Recall is tried in both directions, before and after. A cue is given as 0s and 1s, but recall backward needs the
// answer as ±1.
//
// # columns
//
// A 16-16-2 sigmoid network without biases starts within ±0.1 and learns two 4×4 images, by plain SGD at rate 0.5 on
// the squared error, until every error is under 0.02. A pixel's column is its 16 first-layer weights.
//
//   - Neither image: Does not change.
//   - A only, or B only: Changes exactly like the others of its class, and nearly opposite to those of the other.
//   - Both: Changes by exactly the sum of those two, and so hardly at all. Weight decay or Adam breaks the sum.
//
// "Exactly" allows for rounding: a ten-thousandth of the largest change. To try your own pair, give each image row by
// row. Claims about a class of pixels that the pair lacks are left out.
//
//	coppice lab columns --a 0110/1001/1001/0110 --b 1001/0110/0110/1001
//
// It writes lab-columns.png, and lab-columns.scad, which shows the weights as solids in OpenSCAD. coppice export
// --format scad draws any model's input weights the same way.
//
// # projections
//
// A projection is H(s ⊙ x): flip some signs, then apply the Walsh-Hadamard transform, as a mixer does. The experiment
// compares no flips, subrandom signs from the golden step, and random signs, on 32×32 images.
//
//   - Is anything lost?: The error after undoing the projection.
//   - Are the outputs Gaussian?: The Kolmogorov-Smirnov distance. Random signs make them so for a ramp, but not for a
//     single pixel.
//   - What do shift, rotation and scaling do?: The correlation of the outputs' magnitudes before and after, over 50
//     Gaussian blobs.
//   - How plainly does position show?: The miss of a linear read-out of the 16 strongest outputs, scaled by the length
//     of all; fitted on 200 blobs and tried on 200 others.
//
// lab-projections.png shows a blob, the three sets of signs, and each projection of the blob as it moves.
//
// # xor
//
// The search evolves XOR from 100 seeds. It starts with no hidden unit, on rungs of 5 and 7 connections, and stops
// after the first generation in which a network favours the right answer on every row. The means stand beside NEAT's
// (Stanley and Miikkulainen, 2002): 4,755 evaluations, 2.35 hidden units and 7.48 connections.
//
// The two are not alike. An evaluation in NEAT is one forward pass over the four rows, but here it is a whole cycle of
// training, so the search needs far fewer evaluations and more passes. The count has a pass for each training step and
// each score; it leaves out the backward passes, and the few that size up the gradients before training. Size is held
// down by the rungs here, and a bias counts as a connection, as it does in NEAT. Coppice has an output for each of the
// two classes, where NEAT has one in all.
package lab
