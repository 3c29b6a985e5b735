package persist

// The records that only this package sees, for the test of the layout.
type (
	Index        = index
	LabelledCell = labelledCell
)
