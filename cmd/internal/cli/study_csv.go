package cli

import (
	"encoding/csv"
	"fmt"
	"io"
	"slices"

	"github.com/coppice/coppice/evolve/compare"
)

// writeStudyCSV writes a line for each method and size that has a result, with its verdict if it is a rival.
func writeStudyCSV(w io.Writer, study *compare.Study) error {
	heading := []string{
		"size", "method", "seeds", "test", "test_low", "test_high", "connections", "bytes", "work", "cpu_seconds",
		"depth", "units", "fan_in", "skip_share", "inputs_used", "overlap", "reinit_test", "difference", "low", "high", "verdict", "doubt",
	}
	lines := [][]string{heading}
	for _, s := range study.Summaries {
		if s.Seeds == 0 {
			continue
		}
		var overlap, reinit any = "", ""
		if s.Wiring.OverlapChance > 0 {
			overlap = s.Wiring.Overlap
		}
		if s.Reinit != nil {
			reinit = s.Reinit.Mean
		}
		cells := []any{
			s.Size, s.Method, s.Seeds, s.Test.Mean, s.Test.Low, s.Test.High, s.Connections, s.Bytes, s.Work, s.CPUSeconds,
			s.Wiring.Depth, s.Wiring.Units, s.Wiring.FanIn, s.Wiring.SkipShare, s.Wiring.InputsUsed, overlap, reinit,
		}
		if i := slices.IndexFunc(study.Verdicts, func(v compare.Verdict) bool { return v.Size == s.Size && v.Rival == s.Method }); i >= 0 {
			v := study.Verdicts[i]
			cells = append(cells, v.Difference, v.Low, v.High, v.Outcome, v.Doubt)
		}
		line := make([]string, len(heading))
		for i, cell := range cells {
			line[i] = fmt.Sprint(cell)
		}
		lines = append(lines, line)
	}
	return csv.NewWriter(w).WriteAll(lines)
}
