package report

import (
	"fmt"
	"html"
	"maps"
	"strings"
	"testing"

	"github.com/coppice/coppice/cmd/internal/words"
	"github.com/coppice/coppice/evolve/compare"
	"github.com/coppice/coppice/evolve/compare/method"
	"github.com/coppice/coppice/persist"
)

func wantIn(t *testing.T, page string, texts ...string) {
	t.Helper()
	for _, text := range texts {
		if !strings.Contains(page, text) {
			t.Errorf("the page lacks %q", text)
		}
	}
}

func TestASearchOpensWithItsAnswer(t *testing.T) {
	subject := must(newSmallSearch(t).read())(t)
	page, pick := pageOf(t, subject), subject.Front().Pick()
	opening, _, _ := strings.Cut(page[strings.Index(page, "<main>"):], "<figure")
	wantIn(t, opening, words.Headline(pick.Test.Score), words.Plural(pick.Size.Connections, "connection"), "coppice export ",
		"95% interval", "baseline: linear model")
	for _, name := range []string{"front", "loss", "score", "mutations-improved", "wiring", "matrix", "thresholds", "confusion", "importance"} {
		wantIn(t, page, `data-name="`+name+`"`)
	}
	wantIn(t, page, subject.State.Digest(), "--generations 2")
	pick.Test.Confusion[1][0], pick.Test.Confusion[1][1] = 9, 0
	wantIn(t, pageOf(t, subject), "finds none of the test rows of")
	page = pageOf(t, subject)
	if again := pageOf(t, subject); again != page {
		t.Error("the same run gave two pages")
	}
}

func TestUsersTextStaysText(t *testing.T) {
	for name, subject := range map[string]Subject{"search": must(newSmallSearch(t).read())(t), "study": smallStudy(t)} {
		page := pageOf(t, subject)
		wantIn(t, page, ">"+html.EscapeString(hostile)+"</text>")
		if strings.Count(page, "<script") != 1 || strings.Contains(page, "<img") || strings.Contains(page, "<!--") || strings.Contains(page, "\x1b") {
			t.Errorf("the %s's page holds markup or a control character of the user's", name)
		}
	}
}

func TestARunWithNoResultSaysSo(t *testing.T) {
	search, study := must(newSmallSearch(t).read())(t), smallStudy(t)
	search.Search, study.Cells = persist.Search{}, nil
	wantIn(t, pageOf(t, search), "founders are not trained", "coppice resume ", "coppice search --config")
	wantIn(t, pageOf(t, study), "No part of the study is finished", "coppice resume study.coppice")
	search.Running = true
	wantIn(t, pageOf(t, search), "--serve 8080")
}

func TestAStudyShowsEveryVerdictAndPairsEvolvedWithPruned(t *testing.T) {
	subject := smallStudy(t)
	s := must(Build(subject))(t).Study
	if len(s.Verdicts) != 4 {
		t.Errorf("got %d verdicts", len(s.Verdicts))
	}
	page := pageOf(t, subject)
	wantIn(t, page, `data-name="methods"`, `data-name="verdicts"`, `data-name="evolved-20-wiring"`, `data-name="magnitude-20-wiring"`)
	for _, v := range s.Verdicts {
		wantIn(t, html.UnescapeString(page), words.Difference(subject.Schema.Task, v.Difference))
	}

	subject.Cells = maps.Clone(subject.Cells)
	maps.DeleteFunc(subject.Cells, func(name string, _ *persist.Cell) bool { return name != "evolved/6/1" })
	wantIn(t, pageOf(t, subject), "no result to set against a pruning method", "1 of 18")
}

func TestNoTwoMethodsLookAlike(t *testing.T) {
	seen := map[string]method.Name{}
	for _, name := range compare.Methods {
		series := studyChart{}.series(name)
		look := fmt.Sprintf("%v %T", series.Colour, series.Marker)
		if other, taken := seen[look]; taken {
			t.Errorf("%s looks like %s", name, other)
		}
		seen[look] = name
	}
}
