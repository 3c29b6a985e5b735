// Package fitness trains one candidate on data and scores it.
//
// A [Job] is one cycle of training. Every weight has a threshold, learned in
// the same backward pass, and is on while its magnitude exceeds it. A common
// pressure on the thresholds takes the network down to the job's size limit;
// then the gates freeze and what is left is fine-tuned.
//
// [Local] evaluates jobs in this process and [Pool] bounds how many run at
// once. A [Result] depends only on the job, the data and the numeric path,
// which [Fingerprint] identifies. Its cost is counted as work, never timed.
//
// # A cycle
//
// Every weight w has a threshold t, and is on while |w|·v^exponent > t, where v is its mean squared gradient relative
// to the network's. With g the gradient of the loss, computed whether the weight is on or off:
//
//	w ← a step of Adam, or of SGD with momentum, only while on
//	t ← t + threshold_rate · g · w + pressure
//
// A threshold falls where the loss wants the weight, so a connection that is off can return. The pressure is whatever
// holds the network at its scheduled size. It is set at least every 64 steps, and weighed by what each weight costs.
// Under Adam the thresholds slow down where gradients are large, or their noise would decide what is cut.
//
//   - to 8%: The rate warms up with every connection on, which protects the new ones. From here it falls to zero in a
//     line.
//   - to 70%: The size falls to the limit along a cubic. Whenever two fifths of the connections are off, those are
//     dropped.
//   - at 70%: The gates freeze at the exact size.
//   - from 75%: Dropout and the warps of images end, but no sooner than an epoch before the cycle does.
//   - at 88%: Float weights are shared, if the genes say so.
//   - to the end: Fine-tuning. In a search by bytes, the whole cycle goes through the rounding.
//
// A classifier's scores are then multiplied by one gain, from 0.2 to 1.5, fitted on validation rows. Without it, a
// network that has trained for long would have a worse loss for being sure of itself, while making fewer mistakes.
//
// Pixels are scaled but not centred. Where the ground of the images is not black, training proceeds as if the mean
// pixel were subtracted and folds that into the biases, since a bright ground would otherwise drown the signal.
//
// # Low-bit weights
//
// The graph, a mixer and each bank have a width of their own, which the search changes a bit at a time. A weight is a
// signed integer of that width, times a step: a power of two for each unit, and any number for each channel of a bank.
// Hidden units are ReLU, and hold 14 bits. A bank's cells are bytes.
//
// Training goes through the rounding. Each step computes with the rounded weights, and applies their gradients to
// unrounded ones, which children inherit. Each step size follows its weights until 85% of the cycle. At 96% the
// weights stop, since one that lies between two levels would flip between them to the end, and the biases settle on
// them.
//
// A candidate is then scored by the arithmetic that ships. No sum in it passes 24 bits, so the same float32 kernels
// that train it repeat its integers exactly. The scores in status are therefore those of predict, eval, the Go
// predictor and the integer C. The one exception is a table's cell that lies halfway between two of the C's integer
// inputs, which may round either way.
package fitness
