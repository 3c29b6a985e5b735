// Package pack defines the packed form of a model: the one constant table that
// the C export holds, and whose length is the size in bytes.
//
// The table is a string of bit fields, each as narrow as the network allows,
// followed by the trained numbers and the scaling. It loses nothing that a
// prediction needs. The widths and counts that a reader must know make up the
// [Layout], which the C export compiles into its code.
//
// A quantised network has a table of its own kind, [Quantised], which the integer
// C holds. That and [Fixed] also give the flash and RAM that a chip needs.
//
// [Pack] and [Measure] run the same encoder, the second without storing
// anything, so they cannot disagree. The package is no promise.
//
// # The table
//
// The packed form, or packed table, is all the constants that the C export holds in arrays, and bytes is its length.
// It loses nothing that a prediction needs. It has no header: the widths of its fields, the counts of its parts and a
// mixer's rule for signs are constants in the C code.
//
// A front end adds a part of its own: four bytes of origin, one of multiplier and one of shift for each channel, a
// byte for each band's width, and for an FFT a quarter of a sine wave.
//
// # The table of a quantised network
//
// Fields run from the highest bit, and levels are in two's complement. A field is stored less its least value in the
// network, so one that never varies takes no room. The scaling of the outputs and of pixels, and a mixer's shift, are
// constants in the code. No width depends on a trained value, so training cannot make a table longer once its wiring
// is fixed.
//
//   - Each bank's descriptor, padded to a byte: Shift; shift of its offsets; kind; bits; whether it gathers; window,
//     stride, dilation, padding and places, down and then across unless those are the same; channels; the length and
//     the address of its ring; where its data starts.
//
//   - Each bank's data: A byte of multiplier and one of offset for each channel, or one multiplier for a pool. Then,
//     for each tap and each channel that it reads, a row of the levels of all its channels, padded to a byte.
//
//   - Each input that is used, unless the inputs are pixels: Form; then its column or its sources; any fence; and an
//     origin, multiplier, shift, offset and any log, or a value and any six-bit codes, or a ramp's middle and
//     steepness.
//
//   - Each weight of a mixer: Level.
//
//   - Each hidden unit, then each output: Bias; shift; a run for each of pixels, cells and values that any unit reads.
//
//   - … a run: Count; unless that is zero, the high bits of its first address, and a gap and a level for each
//     connection.
//
//   - A bank gathers if its one window covers all that it reads. Its ring holds its latest positions.
//
//   - The values are the inputs that are used or a mixer's features, and then the hidden units.
//
//   - A gap leads from one address to the next. All runs of a kind have the one width that makes them shortest, and
//     bridge longer gaps with connections of level zero. Dense layers have gaps of no bits, which count as 1.
//
//   - The fields after the banks are padded to 16 bits.
//
// # The table of a float network
//
//   - Fields: Bit fields, lowest bit first, each as narrow as its largest value in this network allows.
//   - Numbers: The magnitude of each tie, then biases and untied weights in the order that the fields call for them.
//   - Scaling: float32: the outputs' factor, a regression's offset, then the pixel scale or each input's fence, mean
//     and scale.
//
// All is little-endian. Zeros pad the table until at least eight bytes follow the fields.
//
// Numbers take four bytes, or their top two if that loses nothing. A search by bytes that the first release began
// makes it so, by rounding each number to eight significant bits before the network is scored.
//
//   - Each input of a column that is read: Column; form (scaled, missing, or which category); whether it has a fence;
//     whether it has a log, and its centre and slope.
//
//   - Each derived input that is read: Kind; then a ramp's source, middle and steepness, a product's two sources, or a
//     column, a value and any count of six-bit codes.
//
//   - Each weight of a mixer: Code.
//
//   - Each group: Height, width and stride, each less one; whether to store its cells; whether it is a pool.
//
//   - … a pool: The window's height and width, each less one; its source's owner and offset.
//
//   - … any other: Activation; count of taps; for each tap its owner, offset and code.
//
//   - Each hidden unit, then each output: Activation; count of untied and of tied connections.
//
//   - … its untied connections: An address each.
//
//   - … its tied connections, by address: The width of its gaps; a code and an address; then a code and a gap for each
//     of the rest.
//
//   - An address counts the features, then the hidden units, then the cells from the last group to the first. Of a
//     table's inputs only those that are read, directly or by a derived input, have one, and of an image's pixels
//     those from the first read to the last.
//
//   - A gap is the number of addresses passed over. It takes a few bits in a local field and none in a dense layer.
//
//   - A code is twice a tie's number, plus one if the weight is negative. Mixers and taps have two more codes, for a
//     weight that is untied and for one that is off, if the network has such weights.
//
//   - With four-byte numbers and no groups, untied addresses of up to 16 bits are widened to whole bytes and aligned,
//     which saves about a quarter of the C's time.
//
// # Fitting flash and RAM
//
// Flash and RAM are sums of parts, which pack/chip*.go list with the bytes of each. After a change to the integer C,
// add a part for any new code and fit them all again. That takes about ten minutes, and a Python with SciPy:
//
//	go test ./network/export -run SamplesToFit -fit /tmp/parts.json
//	python3 network/export/testdata/fit_memory.py /tmp/parts.json network/pack/chip*.go
//
// A front end's parts come on top of those. Fit them afterwards in the same way, with -signals and
// network/pack/signal.go.
package pack
