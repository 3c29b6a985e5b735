// Package network defines Coppice's networks, computes with them, and reads
// and writes the model file.
//
// A [Network] is inputs → an optional [Mixer] or stack of [Bank]s → hidden
// [Unit]s → outputs, where a unit may read anything before it. Those of the first
// release have [Group]s for convolutions. A [Model] adds the [Schema] that turns
// a raw row into inputs and outputs into an answer.
//
// To use a model that a search found, call [LoadModel] and [NewPredictor]. A
// [Predictor] is safe for many goroutines. The package links none of the
// search, the run file or the transport between machines.
//
// Methods of Network assume that it is sound. Call [Network.Validate] on one
// that was built by hand or came from elsewhere, and [Network.Trim] before
// counting its size.
package network
