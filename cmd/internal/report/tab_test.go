package report

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"
)

// tab is a page in headless Chromium, with all that it has logged and asked for.
type tab struct {
	t         *testing.T
	ctx       context.Context
	downloads string

	mutex                sync.Mutex
	complaints, requests []string
}

func newTab(t *testing.T) *tab {
	program, err := exec.LookPath("chromium")
	if err != nil && os.Getenv("COPPICE_REQUIRE_TOOLS") != "" {
		t.Fatal("chromium is required:", err)
	} else if err != nil {
		t.Skip("chromium is not installed, so the page is not tried in a browser")
	}
	b := &tab{t: t, downloads: t.TempDir()}
	ctx, cancel := context.WithTimeout(context.Background(), 8*time.Minute)
	t.Cleanup(cancel)
	// chromedp turns the sandbox off for root only.
	ctx, cancel = chromedp.NewExecAllocator(ctx, append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(program), chromedp.DisableGPU, chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true),
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"))...)
	t.Cleanup(cancel)
	b.ctx, cancel = chromedp.NewContext(ctx, chromedp.WithListener(b.record))
	t.Cleanup(cancel)
	b.do(chromedp.Func(func(ctx context.Context, _ *chromedp.Target) error {
		_, err := chromedp.Call(ctx, browser.SetDownloadBehavior, browser.SetDownloadBehaviorParams{
			Behavior: browser.SetDownloadBehaviorBehaviorAllow, DownloadPath: b.downloads,
		})
		return err
	}))
	return b
}

func (b *tab) record(event any) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	switch e := event.(type) {
	case *log.EventEntryAdded:
		if e.Entry.Level != "verbose" {
			b.complaints = append(b.complaints, e.Entry.Text)
		}
	case *runtime.EventExceptionThrown:
		b.complaints = append(b.complaints, fmt.Sprint(e.ExceptionDetails.Text, e.ExceptionDetails.Exception))
	case *runtime.EventConsoleAPICalled:
		b.complaints = append(b.complaints, "console."+string(e.Type))
	case *network.EventRequestWillBeSent:
		b.requests = append(b.requests, e.Request.URL)
	}
}

func (b *tab) do(steps ...chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	if err := chromedp.Do(b.ctx, steps...); err != nil {
		b.t.Fatal(err)
	}
}

func (b *tab) click(selector string) {
	b.t.Helper()
	b.do(chromedp.Click(chromedp.CSS(selector)))
}

// run runs JavaScript statements.
func (b *tab) run(statements string) {
	b.t.Helper()
	b.value("(() => {" + statements + "; return '' })()")
}

// value returns a JavaScript expression as text.
func (b *tab) value(expression string) string {
	b.t.Helper()
	return must(chromedp.Run(b.ctx, chromedp.Evaluate[string]("String("+expression+")")))(b.t)
}

// expect waits for a JavaScript expression to be true.
func (b *tab) expect(expression string) {
	b.t.Helper()
	b.until(expression, func() bool { return must(chromedp.Run(b.ctx, chromedp.Evaluate[bool](expression)))(b.t) })
}

func (b *tab) until(what string, done func() bool) {
	b.t.Helper()
	for deadline := time.Now().Add(2 * time.Minute); !done(); time.Sleep(100 * time.Millisecond) {
		if time.Now().After(deadline) {
			b.t.Fatalf("never came: %s\nThe page says: %.400s", what, b.value("document.body.innerText"))
		}
	}
}

// expectQuiet checks that the console is empty and that only the page itself was asked for.
func (b *tab) expectQuiet(url string) {
	b.t.Helper()
	b.mutex.Lock()
	defer b.mutex.Unlock()
	for _, request := range b.requests {
		if request != url && !strings.HasPrefix(request, "data:") {
			b.t.Errorf("the page asked for %s", request)
		}
	}
	if len(b.complaints) > 0 || len(b.requests) == 0 {
		b.t.Errorf("after %d requests the console holds %q", len(b.requests), b.complaints)
	}
	b.requests, b.complaints = nil, nil
}
