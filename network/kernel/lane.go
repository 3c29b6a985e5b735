package kernel

// Rows is the number of rows in a tile, and so in a training step.
const Rows = 64

// Lane holds one value for each row of a tile.
type Lane [Rows]float32
