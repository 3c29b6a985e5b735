package report

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/coppice/coppice/evolve"
	"github.com/coppice/coppice/evolve/run"
	"github.com/coppice/coppice/fitness"
	"github.com/coppice/coppice/persist"
)

// liveSearch is a running search, open in a browser, that trains only when the test lets it.
type liveSearch struct {
	*tab
	smallSearch
	server  *httptest.Server
	hung    atomic.Bool
	session *run.Session
	// Each value sent on turns lets one job through.
	turns chan struct{}
	stop  func()
}

func (l *liveSearch) Evaluate(ctx context.Context, job fitness.Job) (fitness.Result, error) {
	select {
	case <-l.turns:
		return fitness.Local{Data: l.data}.Evaluate(ctx, job)
	case <-ctx.Done():
		return fitness.Result{}, ctx.Err()
	}
}

func newLiveSearch(t *testing.T) *liveSearch {
	l := &liveSearch{tab: newTab(t), turns: make(chan struct{})}
	l.smallSearch = smallSearch{filepath.Join(t.TempDir(), "live.coppice"), hostileTable(t)}
	settings := evolve.DefaultSettings()
	settings.Sizes, settings.CycleSteps = []int{5, 12, 30}, 50
	plan := run.Plan{Data: l.data, Settings: &settings, Budget: run.Budget{Generations: 1 << 20}}
	l.session = must(run.Open(l.path))(t)
	if err := l.session.BeginSearch(plan); err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithCancel(context.Background())
	stopped := make(chan struct{})
	go func() {
		defer close(stopped)
		defer l.session.Close()
		_ = l.session.RunSearch(ctx, plan.Budget, l) // It ends by being interrupted.
	}()
	l.stop = func() { cancel(); <-stopped }
	t.Cleanup(l.stop)

	pages := NewServer(Address{Host: "127.0.0.1"}, l.read)
	l.server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if l.hung.Load() {
			<-r.Context().Done()
			return
		}
		pages.ServeHTTP(w, r)
	}))
	t.Cleanup(l.closeServer)
	l.until("the first checkpoint", func() bool {
		_, err := l.read()
		return err == nil
	})
	l.do(chromedp.Navigate(l.server.URL))
	l.expectText("fills in as soon as")
	l.trainUntil(func(*persist.State) bool { return true })
	return l
}

func (l *liveSearch) closeServer() {
	l.server.CloseClientConnections()
	l.server.Close()
}

// train lets the search go on until a state passes a check.
func (l *liveSearch) train(done func(*persist.State) bool) {
	l.t.Helper()
	for state := l.session.Snapshot().State; state == nil || !done(state); state = l.session.Snapshot().State {
		select {
		case l.turns <- struct{}{}:
		case <-l.ctx.Done():
			l.t.Fatal("the search never got there")
		}
	}
}

// trainUntil also waits for the page to show where the search rests.
func (l *liveSearch) trainUntil(done func(*persist.State) bool) {
	l.t.Helper()
	l.train(done)
	l.until("the page to catch up", func() bool {
		return strings.Contains(l.value(`document.querySelector(".record").innerText`), l.session.Snapshot().State.Digest())
	})
}

func (b *tab) expectText(text string) {
	b.t.Helper()
	b.expect(fmt.Sprintf(`document.body.innerText.includes(%q)`, text))
}

// refuseText is for a page that has been seen to settle.
func (b *tab) refuseText(texts ...string) {
	b.t.Helper()
	for _, text := range texts {
		if strings.Contains(b.value("document.body.innerText"), text) {
			b.t.Errorf("the page says %q", text)
		}
	}
}

func TestLiveChoiceAndPlaceOutlastRefreshAndReload(t *testing.T) {
	l := newLiveSearch(t)
	const wiring = `document.querySelector(".network:not([hidden]) [data-name=wiring]")`
	l.click("#settings summary")
	l.click(`.choices [aria-pressed="false"]`)
	chosen := l.value(shownNetworks)
	l.run(wiring + ".scrollIntoView(); scrollBy(0, 40)")
	unmoved := `Math.abs(` + wiring + `.getBoundingClientRect().top + 40) < 2 && document.getElementById("settings").open`
	l.do(chromedp.Reload())
	l.expect(fmt.Sprintf("%s && %s === %q", unmoved, shownNetworks, chosen))

	// A part above the reader grows, until the next refresh puts it back.
	l.run(`document.getElementById("progress").style.paddingTop = "300px"; scrollBy(0, 300)`)
	l.trainUntil(func(state *persist.State) bool { return state.Generation > 1 })
	l.expect(unmoved)
	if isGone(chosen)(l.session.Snapshot().State) {
		l.expectText("has left the front")
	} else {
		l.expect(fmt.Sprintf("%s === %q", shownNetworks, chosen))
	}
	l.expectQuiet(l.server.URL + "/")
}

func isGone(id string) func(*persist.State) bool {
	return func(state *persist.State) bool {
		return !slices.ContainsFunc(state.Archive, func(c persist.Champion) bool { return c.ID == id })
	}
}

func TestLiveViewSaysWhenTheChosenNetworkLeavesTheFront(t *testing.T) {
	l := newLiveSearch(t)
	// Whichever is replaced first, the reader has chosen it, and the page has not yet heard.
	founders := l.session.Snapshot().State.Archive
	gone := func(state *persist.State) int {
		return slices.IndexFunc(founders, func(c persist.Champion) bool { return isGone(c.ID)(state) })
	}
	l.run(`window.answer = window.fetch; window.fetch = async (...request) => { window.held = true; await window.gate; return answer(...request) };
		window.gate = new Promise((open) => (window.openGate = open))`)
	l.expect("window.held === true")
	l.train(func(state *persist.State) bool { return gone(state) >= 0 })
	chosen := founders[gone(l.session.Snapshot().State)].ID
	l.click(fmt.Sprintf(`.choices [data-choose=%q]`, chosen))
	l.expectText("--pick " + chosen)
	l.run("openGate()")

	for range 2 {
		l.expectText("Network " + chosen + ", which you chose, has left the front")
		l.expect(fmt.Sprintf(`!document.querySelector("main").textContent.includes(%q) && %s !== ""`, chosen, shownNetworks))
		l.do(chromedp.Reload())
	}
	l.click("#left button")
	l.expect(`document.getElementById("left").hidden`)
}

func TestLiveViewNoticesAServerThatHangsOrStops(t *testing.T) {
	l := newLiveSearch(t)
	l.hung.Store(true)
	l.expectText("its server does not answer")
	l.refuseText("Running.", "--pick ")
	l.hung.Store(false)
	l.expectText("Running.")
	l.refuseText("does not answer")
	l.closeServer()
	l.expectText("its server does not answer")
}

func TestASavedCopyOfALivePageClaimsNothing(t *testing.T) {
	l := newLiveSearch(t)
	l.expectText("Running.")
	healthy := l.value("document.documentElement.outerHTML")
	l.closeServer()
	l.expectText("does not answer")
	folder := t.TempDir()
	elsewhere := httptest.NewServer(http.FileServer(http.Dir(folder)))
	defer elsewhere.Close()
	for i, page := range []string{healthy, l.value("document.documentElement.outerHTML")} {
		name := fmt.Sprint(i, ".html")
		if err := os.WriteFile(filepath.Join(folder, name), []byte("<!doctype html>"+page), 0o666); err != nil {
			t.Fatal(err)
		}
		l.do(chromedp.Navigate(fileURL(filepath.Join(folder, name))))
		l.expectText("was still running when this page was made")
		l.refuseText("Running.", "stopped refreshing", "--pick ")
		l.do(chromedp.Navigate(elsewhere.URL + "/" + name))
		l.expect(`performance.getEntriesByType("resource").length > 0`) // It has asked, and heard.
		l.expectText("was still running when this page was made")
		l.refuseText("Running.", "stopped refreshing", "--pick ")
	}
}

func TestLiveCountsAgreeAndTheEndIsAnnounced(t *testing.T) {
	l := newLiveSearch(t)
	l.trainUntil(func(state *persist.State) bool { return state.Generation >= 2 })
	l.stop()
	l.expect(`document.getElementById("ended").innerText.startsWith("The search has ended") && document.getElementById("ended").offsetHeight > 0`)
	l.refuseText("Running.", "still running")
	state := must(l.read())(t).State
	for _, text := range []string{fmt.Sprintf("generation %d of %d.", state.Improved, state.Generation), fmt.Sprint("--generations ", state.Generation)} {
		l.expectText(text)
	}
	l.expect(fmt.Sprintf(`["#front tbody tr", ".choices button", ".network", "#offers [data-bytes]", "#genes tbody tr:not(.beaten)"]
		.every((selector) => document.querySelectorAll(selector).length === %d)`, len(state.Archive)))
}
