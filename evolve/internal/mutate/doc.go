// Package mutate turns a copy of a trained parent into a child, ready to train.
//
// Most mutations leave the parent's function almost as it was: they add
// connections at weight zero and units that are read faintly, and leave it to
// threshold learning to decide what stays. One that cannot do so marks the
// child as disrupted, and the search protects it while it recovers.
package mutate
