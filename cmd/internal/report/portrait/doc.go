// Package portrait draws one trimmed network: its wiring, its weights, what it
// reads and where it errs.
//
// Every view is bounded in size and says in its caption what it left out, so
// that it stays readable, and the page small, however large the network is.
package portrait
