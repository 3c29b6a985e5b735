package export

func (h header) memory() (flash, ram int) {
	return h.Bytes + 3000, 400 + 4*(h.Stored()+h.KeptCells)
}
