package fitness

import (
	"context"
	"crypto/sha256"
	"fmt"
	"math/rand/v2"
	"sync"

	"github.com/coppice/coppice/fitness/dataset"
	"github.com/coppice/coppice/network"
)

// Fingerprint identifies the numeric path: it hashes a tiny fixed training
// run. Two processes with the same fingerprint compute the same bits.
func Fingerprint() string { return fingerprint() }

var fingerprint = sync.OnceValue(func() string {
	data, err := dataset.Load(dataset.BuiltInPrefix+"spirals", dataset.Reading{}, 1)
	if err != nil {
		panic(err) // The data is generated.
	}
	random := rand.New(rand.NewPCG(1, 2))
	net := &network.Network{Inputs: 2, Outputs: make([]network.Unit, data.Schema.Outputs()), Gain: 1}
	for activation := range network.Sigmoid + 1 {
		net.Hidden = append(net.Hidden, network.Unit{ID: network.ID(activation + 1), Depth: int32(activation + 1), Activation: activation})
	}
	sources := []network.Source{{Index: 0}, {Index: 1}}
	for unit := range net.Units() {
		for _, source := range sources {
			weight := network.Weight{Value: float32(random.NormFloat64())}
			unit.Connections = append(unit.Connections, network.Connection{Source: source, Weight: weight})
		}
		if unit.ID != network.Features {
			sources = append(sources, network.Source{Owner: unit.ID})
		}
	}
	job := Job{Network: net, Genes: DefaultGenes(Adam), Limit: Limit{Size: 25}, Steps: 100}
	result, _ := Local{Data: data}.Evaluate(context.Background(), job)
	sum := sha256.Sum256(fmt.Appendf(nil, "%v %v %v", result.Network, result.Validation, result.Work))
	return fmt.Sprintf("%x", sum[:8])
})
