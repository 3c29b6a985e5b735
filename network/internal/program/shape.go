package program

// Shape is the geometry of an image, or of a grid of cells. Values are
// numbered row by row, with the channels of one position side by side.
type Shape struct {
	Height   int `json:"height"`
	Width    int `json:"width"`
	Channels int `json:"channels"`
}

// Len is the number of values in the shape.
func (s Shape) Len() int { return s.Height * s.Width * s.Channels }

// Index numbers the value at a position.
func (s Shape) Index(row, column, channel int) int {
	return (row*s.Width+column)*s.Channels + channel
}

// Position is the inverse of Index.
func (s Shape) Position(index int) (row, column, channel int) {
	return index / s.Channels / s.Width, index / s.Channels % s.Width, index % s.Channels
}

// Contains reports whether a position lies inside the shape.
func (s Shape) Contains(row, column int) bool {
	return row >= 0 && row < s.Height && column >= 0 && column < s.Width
}
