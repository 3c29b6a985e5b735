package words

import (
	"fmt"
	"strings"

	"github.com/coppice/coppice/network"
)

// FrontEnd says what a front end does, as in "12 FFT bands of 256 steps, every 128, scaled".
func FrontEnd(f *network.FrontEnd) string {
	var features []string
	for _, statistic := range f.Statistics {
		features = append(features, string(statistic))
	}
	if f.Spectrum != "" {
		features = append(features, Plural(len(f.Bands), map[network.Spectrum]string{network.Fourier: "FFT", network.Hadamard: "Hadamard"}[f.Spectrum]+" band"))
	}
	text := fmt.Sprintf("%s of %d steps, every %d", strings.Join(features, ", "), f.Frame, f.Stride)
	if f.Frame == 1 {
		text = "raw samples"
	}
	if f.Scaled {
		text += ", scaled"
	}
	return text
}
