package arrays

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// What the words in the name of an array or a folder say that it is for.
var (
	trainWords      = []string{"train", "training"}
	testWords       = []string{"test", "testing", "t10k"}
	validationWords = []string{"val", "valid", "validation", "dev"}
	inputWords      = []string{"x", "data", "images", "image", "imgs", "features", "inputs"}
	labelWords      = []string{"y", "labels", "label", "target", "targets", "class", "classes"}
)

var (
	word = regexp.MustCompile(`[A-Z]?[a-z0-9]+|[A-Z][A-Z0-9]*`)
	// joined finds names such as Xtrain and ytest.
	joined = regexp.MustCompile(`^([xXyY])(train|test|val)`)
)

func words(name string) []string {
	found := word.FindAllString(joined.ReplaceAllString(name, "${1}_$2"), -1)
	for i := range found {
		found[i] = strings.ToLower(found[i])
	}
	return found
}

func mentions(name string, wanted []string) bool {
	return slices.ContainsFunc(words(name), func(word string) bool { return slices.Contains(wanted, word) })
}

// openBundle tells from their names and shapes which arrays are the inputs and
// the labels, of the training rows and of the test set.
func openBundle(path string, tensors []*tensor, options Options) (*Source, error) {
	var main, test, validation []*tensor
	for _, t := range tensors {
		switch {
		case len(t.dimensions) == 0:
		case mentions(t.name, testWords):
			test = append(test, t)
		case mentions(t.name, validationWords):
			validation = append(validation, t)
		default:
			main = append(main, t)
		}
	}
	if main == nil && test != nil {
		main, test = test, nil
	} else if main == nil {
		main, validation = validation, nil
	}
	s, err := pair(path, main, options)
	if err == nil && test != nil {
		options.Target = strings.Replace(options.Target, "train", "test", 1)
		s.Test, err = pair(path, test, options)
	}
	if err != nil {
		return nil, err
	}
	s.Targeted = s.Labelled && options.Target != ""
	if validation != nil {
		s.notef("%s are not used: validation rows are drawn from the training rows", list(validation))
	}
	return s, nil
}

func pair(path string, tensors []*tensor, options Options) (*Source, error) {
	isTarget := func(t *tensor) bool { return t.name == options.Target }
	inputs := narrow(tensors,
		func(t *tensor) bool { return !isTarget(t) },
		func(t *tensor) bool { return !mentions(t.name, labelWords) },
		func(t *tensor) bool { return len(t.dimensions) > 1 },
		func(t *tensor) bool { return mentions(t.name, inputWords) },
		func(t *tensor) bool { return t.width() > 1 },
		func(t *tensor) bool { return len(t.dimensions) > 2 && slices.Contains(words(t.name), "images") },
	)
	if len(inputs) != 1 {
		return nil, fmt.Errorf("%s: cannot tell which array holds the inputs (%s); keep one set, named X and y", path, list(tensors))
	}
	if options.Unlabelled {
		return join(inputs[0], nil)
	}
	labels := narrow(slices.DeleteFunc(slices.Clone(tensors), func(t *tensor) bool { return t == inputs[0] }),
		isTarget,
		func(t *tensor) bool { return t.rows() == inputs[0].rows() },
		func(t *tensor) bool { return mentions(t.name, labelWords) },
		// QMNIST has its test labels twice, with and without their details.
		func(t *tensor) bool { return !t.idx || t.width() == 1 },
	)
	switch {
	case len(labels) == 0:
		return join(inputs[0], nil)
	case len(labels) > 1, options.Target != "" && !isTarget(labels[0]):
		return nil, fmt.Errorf("%s: cannot tell which array holds the labels; pass --target with one of %s", path, list(labels))
	}
	return join(inputs[0], labels[0])
}

// narrow applies in turn each test that leaves something.
func narrow(tensors []*tensor, tests ...func(*tensor) bool) []*tensor {
	for _, passes := range tests {
		if passed := slices.DeleteFunc(slices.Clone(tensors), func(t *tensor) bool { return !passes(t) }); len(passed) > 0 {
			tensors = passed
		}
	}
	return tensors
}

func list(tensors []*tensor) string {
	names := make([]string, len(tensors))
	for i, t := range tensors {
		names[i] = fmt.Sprintf("%q", t.name)
	}
	return strings.Join(names, ", ")
}
