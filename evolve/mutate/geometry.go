package mutate

// geometryMutations make and change convolution groups.
var geometryMutations []mutation
