package words

import (
	"fmt"
	"strings"

	"github.com/coppice/coppice/fitness"
	"github.com/coppice/coppice/network"
)

// PickRule says how the default pick was chosen, given its validation score. It follows "the smallest".
func PickRule(score fitness.Score) string {
	switch {
	case !score.HeadlineCounts():
		return "within one standard error of the best loss"
	case score.Task == network.Regress:
		return "within 0.002 of the best R² and one standard error of its loss"
	}
	return "within 0.2 points of the best score and one standard error of its loss"
}

// Missed names the classes of which a classifier finds no row, or is empty.
// A class with only a few rows may be missed by chance, and is left out.
func Missed(test fitness.Assessment, names []string) string {
	const leastRows, mostNamed = 5, 3
	var missed []string
	for i, class := range test.Classes() {
		if class.Right == 0 && class.Rows >= leastRows {
			missed = append(missed, fmt.Sprintf("%q", names[i]))
		}
	}
	if len(missed) > mostNamed {
		missed = append(missed[:mostNamed], fmt.Sprintf("%d more", len(missed)-mostNamed))
	}
	return strings.Join(missed, " or ")
}
