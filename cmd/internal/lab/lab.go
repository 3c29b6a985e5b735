package lab

import (
	"context"
	"fmt"

	"github.com/coppice/coppice/network"
)

// Experiment is one entry of the lab.
type Experiment struct {
	Name, Summary string
	Run           func(context.Context, Options) (*Result, error)
}

// Experiments lists the lab, from the oldest idea to the newest.
var Experiments = []Experiment{
	{"gates", "perceptrons for AND, NAND and OR, and why XOR takes three", gates},
	{"delta", "the delta rule on XOR with a helper input", delta},
	{"repair", "a damaged associative memory corrects itself", repair},
	{"columns", "how the weights of each pixel move while learning two images", columns},
	{"projections", "what random and subrandom sign flips do to an image", projections},
	{"xor", "evolving XOR from 100 seeds, beside NEAT", evolveXOR},
}

// Options are what a user may vary. The zero value gives the classic form.
type Options struct {
	// Pair replaces the two images of the columns experiment.
	Pair *Pair
}

// Result is what an experiment found.
type Result struct {
	Claims []Claim
	// Table holds the figures behind the claims, if any, with its heading first.
	Table [][]string
	// Picture is rows of panels, or nil.
	Picture [][]Panel
	// Model is a trained network whose input weights are worth seeing, or nil.
	Model *network.Model
}

// Claim is a statement put to the test.
type Claim struct {
	Claim    string `json:"claim"`
	Measured string `json:"measured"`
	Holds    bool   `json:"holds"`
}

// Panel is a grid of values, row by row. One with no values is a gap.
type Panel struct {
	Title  string
	Width  int
	Values []float64
	// Limit is the magnitude that gets the strongest colour, or zero for the
	// panel's own largest.
	Limit float64
}

func (r *Result) claim(claim string, holds bool, measured string, figures ...any) {
	r.Claims = append(r.Claims, Claim{claim, fmt.Sprintf(measured, figures...), holds})
}

func (r *Result) row(cells ...string) { r.Table = append(r.Table, cells) }
