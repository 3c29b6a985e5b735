package run

import (
	"context"

	"github.com/coppice/coppice/evolve"
	"github.com/coppice/coppice/persist"
)

// addBaselines gives the run its baselines, unless it has them. If ctx ends first, the next session does.
func (s *Session) addBaselines(ctx context.Context, search *evolve.Search) {
	if s.Snapshot().Baselines != nil {
		return
	}
	if baselines, err := search.Baselines(ctx); err == nil {
		s.change(func(c *persist.Contents) { c.Progress.Baselines = baselines })
	}
}
