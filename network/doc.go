// Package network defines Coppice's networks, computes with them, and reads
// and writes the model file.
//
// A [Network] is inputs → optional [Mixer] → convolution [Group]s → hidden
// [Unit]s → outputs, where a unit may read anything before it. A [Model] adds
// the [Schema] that turns a raw row into inputs and outputs into an answer.
//
// To use a model that a search found, call [LoadModel] and [NewPredictor]. A
// [Predictor] is safe for many goroutines. The package links none of the
// search, the run file or the transport between machines.
//
// An [Engine] runs the forward and backward passes on tiles of 64 rows, at a
// cost that follows the connections. It belongs to one goroutine.
//
// Methods of Network assume that it is sound. Call [Network.Validate] on one
// that was built by hand or came from elsewhere, and [Network.Trim] before
// counting its size.
package network
