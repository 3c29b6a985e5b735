// Package configs loads the settings of a search from a TOML file or from one
// of the presets embedded here. Loading is strict: a key that means nothing is
// an error, with its line and the key that was probably meant.
//
// docs/settings.md lists every key, and digits.toml shows them all.
//
// The package makes no promise to code outside this module.
package configs
