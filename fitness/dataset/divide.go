package dataset

import (
	"cmp"
	"math/rand/v2"
	"slices"

	"github.com/coppice/coppice/network"
)

const (
	// The validation and the test rows are each one in heldOutShare, up to maxHeldOut.
	heldOutShare = 5
	maxHeldOut   = 6000
	// A regression is stratified by this many quantiles of its target.
	regressionStrata = 10
)

// The random streams of a split. A separate test set has its own, so that it
// cannot influence the other parts.
const (
	mainStream = iota + 1
	testStream
)

// division lists the rows of each part, in order.
type division struct{ train, validation, test []int32 }

func (s *Set) divide(seed uint64) division {
	random := rand.New(rand.NewPCG(seed, mainStream))
	strata := s.strata(&s.main)
	var parts division
	if s.exhaustive {
		all := shuffleEvenly(sequence[int32](s.main.len()), strata, random)
		parts = division{all, all, all}
	} else {
		parts = s.holdOut(strata, random)
	}
	if s.test.len() > 0 {
		parts.test = shuffleEvenly(sequence[int32](s.test.len()), s.strata(&s.test), rand.New(rand.NewPCG(seed, testStream)))
	}
	return parts
}

func heldOut(rows int) int { return min((rows+heldOutShare/2)/heldOutShare, maxHeldOut) }

// holdOut deals whole groups of duplicates to the parts.
func (s *Set) holdOut(strata []int32, random *rand.Rand) division {
	quota := heldOut(s.main.len())
	testQuota := quota
	if s.test.len() > 0 {
		testQuota = 0
	}
	groupStrata := make([]int32, len(s.groups))
	for i, group := range s.groups {
		groupStrata[i] = strata[group[0]]
	}
	// Holding out from the far end leaves each class's first row for training.
	var train, validation, test []int32
	for _, i := range slices.Backward(shuffleEvenly(sequence[int32](len(s.groups)), groupStrata, random)) {
		switch group := s.groups[i]; {
		case len(test)+len(group) <= testQuota:
			test = append(test, group...)
		case len(validation)+len(group) <= quota:
			validation = append(validation, group...)
		default:
			train = append(train, group...)
		}
	}
	return division{
		train:      shuffleEvenly(train, strata, random),
		validation: shuffleEvenly(validation, strata, random),
		test:       shuffleEvenly(test, strata, random),
	}
}

// strata gives each row its class, or the quantile of its value.
func (s *Set) strata(r *rows) []int32 {
	strata := make([]int32, r.len())
	if s.schema.Task == network.Classify {
		for row, class := range r.targets {
			strata[row] = int32(class)
		}
		return strata
	}
	sorted := slices.Sorted(slices.Values(r.targets))
	for row, value := range r.targets {
		rank, _ := slices.BinarySearch(sorted, value)
		strata[row] = int32(rank * regressionStrata / len(sorted))
	}
	return strata
}

// shuffleEvenly shuffles items in place so that each stratum is spread evenly
// along them, which makes every stretch of the result a stratified sample.
func shuffleEvenly(items, strata []int32, random *rand.Rand) []int32 {
	random.Shuffle(len(items), func(i, j int) { items[i], items[j] = items[j], items[i] })
	total, seen := map[int32]int{}, map[int32]int{}
	for _, item := range items {
		total[strata[item]]++
	}
	type placed struct {
		place float64
		item  int32
	}
	order := make([]placed, len(items))
	for i, item := range items {
		stratum := strata[item]
		// Whole numbers up to the division, so that every processor rounds alike.
		const jitter = 1 << 20
		order[i] = placed{float64(seen[stratum]*2*jitter+random.IntN(jitter)) / float64(total[stratum]), item}
		seen[stratum]++
	}
	slices.SortFunc(order, func(a, b placed) int {
		return cmp.Or(cmp.Compare(a.place, b.place), cmp.Compare(a.item, b.item))
	})
	for i := range order {
		items[i] = order[i].item
	}
	return items
}

// sequence counts from 0 to n−1.
func sequence[T int | int32](n int) []T {
	items := make([]T, n)
	for i := range items {
		items[i] = T(i)
	}
	return items
}
