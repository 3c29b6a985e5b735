// Package networktest supports tests that need networks. Random draws valid
// networks of every kind, and Oracle computes one in float64, straight from
// the definitions and without the code that it is there to check.
//
// The package makes no promise to code outside this module.
package networktest
