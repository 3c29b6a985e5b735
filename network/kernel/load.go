package kernel

// MaskPeriod is the number of places at which an input's mask can start.
const MaskPeriod = 4096

// Load fills one lane with an input of a tile, times Factor. Order picks its
// mask, so copies of an input that share an Order lose the same rows.
type Load struct {
	Input  int32
	Order  int32
	Factor float32
}

// Loading says how to fill consecutive lanes from a tile.
type Loading struct {
	Loads []Load
	// Scale multiplies every input, and Offset is added before the mask.
	Scale, Offset float32
	// Mask is nil, or holds MaskPeriod+Rows factors. A load is multiplied by
	// those from (MaskStart + Order·MaskStep) mod MaskPeriod on.
	Mask                []float32
	MaskStart, MaskStep int
}

// LoadBytes fills lanes from a tile of bytes, and starts to fetch the same
// inputs of the next tile into the cache.
func LoadBytes(lanes []Lane, tile, next [][Rows]uint8, loading Loading) {
	active.loadBytes(lanes, tile, next, loading)
}

// LoadFloats is LoadBytes for a tile of floats.
func LoadFloats(lanes, tile, next []Lane, loading Loading) {
	active.loadFloats(lanes, tile, next, loading)
}

func loadBytesGo(lanes []Lane, tile, _ [][Rows]uint8, loading Loading) {
	for i, load := range loading.Loads {
		convert(&lanes[i], &tile[load.Input], load, &loading)
	}
}

func loadFloatsGo(lanes, tile, _ []Lane, loading Loading) {
	for i, load := range loading.Loads {
		convert(&lanes[i], (*[Rows]float32)(&tile[load.Input]), load, &loading)
	}
}

func convert[T uint8 | float32](lane *Lane, input *[Rows]T, load Load, loading *Loading) {
	factor := load.Factor * loading.Scale
	for r := range lane {
		lane[r] = float32(input[r])*factor + loading.Offset
	}
	if loading.Mask != nil {
		start := (loading.MaskStart + int(load.Order)*loading.MaskStep) & (MaskPeriod - 1)
		lane.scale((*Lane)(loading.Mask[start:]))
	}
}
