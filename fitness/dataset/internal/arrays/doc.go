// Package arrays streams rows of numbers from the formats that hold nothing
// else: IDX, NumPy, LIBSVM and folders of images.
//
// Files are opened afresh for each pass, so a Source holds nothing to close.
// No header is believed until the data behind it has been read.
package arrays
