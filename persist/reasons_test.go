package persist

import (
	"fmt"
	"testing"
)

func TestTheCommonestReasonOutlastsAnyNumberOfRareOnes(t *testing.T) {
	first := Reasons{}.With([]string{"diverged", "no fit", "diverged"})
	reasons := first
	for i := range 100 {
		reasons = reasons.With([]string{fmt.Sprint("panic: index ", i)})
	}
	if got := reasons.Commonest(); got != "diverged" || reasons[got] != 2 || len(reasons) != mostReasons {
		t.Errorf("the commonest is %q in %v", got, reasons)
	}
	if len(first) != 2 {
		t.Errorf("an earlier state's counts changed to %v", first)
	}
}
