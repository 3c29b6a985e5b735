package report

type study struct{}

func studyOf(s Subject) (*study, recipe, error) { return nil, recipe{Facts: costsOf(s)}, nil }

func (*study) figures() []*figure { return nil }
