package network

import (
	"github.com/coppice/coppice/network/internal/program"
)

type (
	// FrontEnd turns a signal into the inputs of a network. It does not change once a network has it.
	FrontEnd = program.FrontEnd
	// Statistic is a number that sums up a frame of a signal.
	Statistic = program.Statistic
	// Spectrum names the transform that a front end's bands come from.
	Spectrum = program.Spectrum
)

// The statistics and the spectra, and the limits of a frame.
const (
	Mean, Difference, Least, Greatest, Spread = program.Mean, program.Difference, program.Least, program.Greatest, program.Spread
	Fourier, Hadamard                         = program.Fourier, program.Hadamard

	LeastTransform, MostFrame = program.LeastTransform, program.MostFrame
	// FeatureStep is the value of a feature of 1.
	FeatureStep = 1.0 / (1 << program.CellPoint)
	// LoudestLevel is the value of the highest level behind a front end that scales.
	LoudestLevel = program.LevelRange * FeatureStep
)
