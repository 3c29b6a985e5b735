package evolve

import (
	"cmp"
	"slices"

	"github.com/coppice/coppice/fitness"
	"github.com/coppice/coppice/network"
	"github.com/coppice/coppice/persist"
)

// negligible is a gain in cross-entropy too small to count, so that a solved
// problem stops making progress.
const negligible = 1e-5

// importanceTiles keeps ranking a new champion's columns far cheaper than training it was.
const importanceTiles = 512

// admit returns the archive after it has considered some candidates, and those of its champions
// that are new. It keeps one for each family in each span between two rungs' sizes.
func (s *Search) admit(archive []persist.Champion, candidates []persist.Candidate) (next []persist.Champion, newcomers []*persist.Champion) {
	next = slices.Clone(archive)
	admitted := make([]bool, len(next))
	// Those that lack distortions come last, so that they have their handicap to overcome.
	byLack := func(a, b persist.Candidate) int { return cmp.Compare(s.lack(a), s.lack(b)) }
	for _, candidate := range slices.SortedStableFunc(slices.Values(candidates), byLack) {
		if s.span(candidate.Size) == len(s.Settings.Sizes) {
			continue // It has overgrown the top rung.
		}
		place := slices.IndexFunc(next, func(champion persist.Champion) bool {
			return s.span(champion.Size) == s.span(candidate.Size) && champion.Network.Family() == candidate.Network.Family()
		})
		if place < 0 {
			next, admitted = append(next, persist.Champion{Candidate: candidate}), append(admitted, true)
		} else if s.displaces(candidate, next[place].Candidate) {
			next[place], admitted[place] = persist.Champion{Candidate: candidate}, true
		}
	}
	for place := range next {
		champion := &next[place]
		if len(champion.Importance) == 0 && !champion.LearnedValidation() {
			champion.Importance = fitness.Importance(champion.Network, &s.Data.Schema, s.Data.Validation, importanceTiles)
		}
		if admitted[place] {
			champion.Validation, newcomers = fitness.WithAUC(champion.Network, champion.Validation, s.Data), append(newcomers, champion)
		}
	}
	return next, newcomers
}

// span returns the lowest rung that a size fits.
func (s *Search) span(size network.Size) int {
	rung, _ := slices.BinarySearch(s.Settings.Sizes, size.By(s.Settings.SizeBy))
	return rung
}

// displaces asks a newcomer that is no smaller to win by a margin. It is judged
// by the metric or, where that is tied, by the loss.
func (s *Search) displaces(newcomer, champion persist.Candidate) bool {
	if s.lack(newcomer) > s.lack(champion) && s.handicapped(newcomer) > s.handicapped(champion) {
		return false
	}
	cost, best := newcomer.Validation.Cost(), champion.Validation.Cost()
	if cost == best {
		cost, best = newcomer.Validation.Loss, champion.Validation.Loss
	}
	if newcomer.Size.By(s.Settings.SizeBy) < champion.Size.By(s.Settings.SizeBy) {
		return cost <= best
	}
	return s.behind(best, cost, s.archiveMargins()) && (s.Data.Schema.Task != network.Classify || best-cost > negligible)
}
