package persist

import (
	"slices"
	"testing"

	"github.com/coppice/coppice/fitness"
	"github.com/coppice/coppice/network"
)

func TestFewRowsLeaveThePickToTheLoss(t *testing.T) {
	for rows, want := range map[int]string{90: "small", 900: "large"} {
		member := func(id string, loss float64) Champion {
			score := fitness.Score{Task: network.Regress, Metric: fitness.ByLoss, Rows: rows, Loss: loss, LossError: 0.05, R2: 1 - loss}
			return Champion{Candidate: Candidate{ID: id, Validation: score}}
		}
		if got := (Front{member("small", 0.53), member("large", 0.5)}).Pick().ID; got != want {
			t.Errorf("on %d rows the pick is %s", rows, got)
		}
	}
}

func TestTheMetricDecidesTheFrontAndThePick(t *testing.T) {
	members := []struct {
		id                       string
		loss, accuracy, balanced float64
	}{
		{"lossy", 0.40, 0.950, 0.90},
		{"inaccurate", 0.109, 0.940, 0.91},
		{"unfair", 0.108, 0.950, 0.60},
		{"close", 0.107, 0.949, 0.895},
		{"surest", 0.100, 0.950, 0.90},
		{"fairest", 0.150, 0.930, 0.93},
	}
	for metric, want := range map[fitness.Metric]struct {
		front []string
		pick  string
	}{
		"":                 {[]string{"lossy", "inaccurate", "unfair", "close", "surest"}, "inaccurate"},
		fitness.ByLoss:     {[]string{"lossy", "inaccurate", "unfair", "close", "surest"}, "close"},
		fitness.ByAccuracy: {[]string{"lossy", "unfair", "surest"}, "surest"},
		fitness.ByBalanced: {[]string{"lossy", "inaccurate", "fairest"}, "fairest"},
	} {
		var state State
		for size, m := range members {
			score := fitness.Score{Task: network.Classify, Metric: metric, Rows: 1000, Loss: m.loss, LossError: 0.01, Accuracy: m.accuracy, BalancedAccuracy: m.balanced}
			state.Archive = append(state.Archive, Champion{Candidate: Candidate{ID: m.id, Size: network.Size{Connections: size}, Validation: score}})
		}
		front := state.Front(network.ByConnections)
		same := slices.EqualFunc(front, want.front, func(c Champion, id string) bool { return c.ID == id })
		if !same || front.Pick().ID != want.pick {
			t.Errorf("by %q the front has %d members and the pick is %s; want %v", metric, len(front), front.Pick().ID, want)
		}
	}
}
