package fitness

import (
	"fmt"
	"math"
)

// Optimizer names the rule that updates weights.
type Optimizer string

// The optimizers.
const (
	Adam Optimizer = "adam"
	SGD  Optimizer = "sgd"
)

// MaxShared is the most magnitudes that a network's weights can share.
const MaxShared = 127

// Genes are the training settings that a candidate carries and a search evolves.
type Genes struct {
	Optimizer Optimizer `toml:"optimizer" json:"optimizer"`
	// Rate is the weights' learning rate at the peak of a cycle.
	Rate     float64 `toml:"rate" json:"rate"`
	Momentum float64 `toml:"momentum" json:"momentum"`
	// Decay shrinks each weight by Rate·Decay per step, apart from the gradient.
	Decay float64 `toml:"decay" json:"decay"`
	// ThresholdRate is the thresholds' learning rate. With it and Exponent at
	// zero, threshold learning is plain magnitude pruning.
	ThresholdRate float64 `toml:"threshold_rate" json:"threshold_rate"`
	// Exponent has a weight measured against its threshold as |w|·v^Exponent,
	// where v is its mean squared gradient.
	Exponent float64 `toml:"exponent" json:"exponent"`
	// Dropout is the chance that an input is hidden from a training row.
	Dropout     float64     `toml:"dropout" json:"dropout"`
	Sharing     Sharing     `toml:"sharing" json:"sharing"`
	Distortions Distortions `toml:"-" json:"distortions,omitzero"`
}

// Sharing ties a network's weights to a few magnitudes near the end of a cycle.
type Sharing struct {
	// Values is the number of magnitudes. Zero shares nothing.
	Values int `toml:"values" json:"values"`
	// Skew places the thresholds between magnitudes: at even quantiles when 1,
	// and closer together among the few large weights when higher.
	Skew float64 `toml:"skew" json:"skew"`
	// Lowest equalises tied weights to their lowest magnitude, not their mean.
	Lowest bool `toml:"lowest" json:"lowest"`
}

// DefaultGenes returns good settings for an optimizer.
func DefaultGenes(optimizer Optimizer) Genes {
	genes := Genes{
		Optimizer: optimizer, Rate: 0.012, Momentum: 0.9, Decay: 0.025,
		ThresholdRate: 1, Exponent: 0.35, Sharing: Sharing{Skew: 2},
	}
	if optimizer == SGD {
		genes.Rate, genes.Decay, genes.ThresholdRate = 0.05, 0.002, 0.025
	}
	return genes
}

// Validate names the first gene that is out of range.
func (g Genes) Validate() error {
	if g.Optimizer != Adam && g.Optimizer != SGD {
		return fmt.Errorf("optimizer is %q; use adam or sgd", g.Optimizer)
	}
	for _, gene := range []struct {
		name             string
		value, low, high float64
	}{
		{"rate", g.Rate, 1e-9, 1e9},
		{"momentum", g.Momentum, 0, 0.999},
		{"decay", g.Decay, 0, 10},
		{"threshold_rate", g.ThresholdRate, 0, 1000},
		{"exponent", g.Exponent, 0, 0.5},
		{"dropout", g.Dropout, 0, 0.9},
		{"sharing.values", float64(g.Sharing.Values), 0, MaxShared},
		{"sharing.skew", g.Sharing.Skew, 0.25, 8},
	} {
		if gene.value < gene.low || gene.value > gene.high || math.IsNaN(gene.value) {
			return fmt.Errorf("%s is %v; use a value from %v to %v", gene.name, gene.value, gene.low, gene.high)
		}
	}
	return nil
}
