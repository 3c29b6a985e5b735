package report

import (
	"errors"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"
)

func TestParseAddress(t *testing.T) {
	for text, want := range map[string]string{
		"8080": "127.0.0.1:8080", ":0": "127.0.0.1:0", "localhost:80": "localhost:80", "[::1]:9": "[::1]:9", "0.0.0.0:80": "0.0.0.0:80",
		"": "", "localhost": "", "70000": "", "-1": "", "http://localhost:80": "", "::1": "",
	} {
		if address, err := ParseAddress(text); (err != nil) != (want == "") || err == nil && address.String() != want {
			t.Errorf("%q gave %v, %v; want %q", text, address, err, want)
		}
	}
}

func TestHostHeader(t *testing.T) {
	for _, test := range []struct {
		listening, header string
		want              bool
	}{
		{"127.0.0.1", "127.0.0.1:8080", true},
		{"127.0.0.1", "LOCALHOST:9000", true},
		{"127.0.0.1", "[::1]:8080", true},
		{"127.0.0.1", "rebound.example:8080", false},
		{"127.0.0.1", "localhost.example", false},
		{"127.0.0.1", "127.0.0.1.example", false},
		{"127.0.0.1", "192.0.2.1", false},
		{"127.0.0.1", "", false},
		{"0.0.0.0", "192.0.2.1:8080", true},
		{"0.0.0.0", "rebound.example", false},
		{"lab.example", "lab.example:8080", true},
	} {
		if got := (Address{Host: test.listening}).admits(test.header); got != test.want {
			t.Errorf("%+v: got %v", test, got)
		}
	}
}

func ask(server *Server, method, url, tag string) *httptest.ResponseRecorder {
	request, response := httptest.NewRequest(method, url, nil), httptest.NewRecorder()
	request.Header.Set("If-None-Match", tag)
	server.readAt = time.Time{}
	server.ServeHTTP(response, request)
	return response
}

func TestServerGivesThePageAndNothingElse(t *testing.T) {
	search := newSmallSearch(t)
	server := NewServer(Address{Host: "127.0.0.1"}, search.read)
	first := ask(server, "GET", "http://localhost/", "")
	tag := first.Header().Get("ETag")
	for _, test := range []struct {
		method, url string
		want        int
	}{
		{"GET", "http://localhost/", http.StatusNotModified},
		{"GET", "http://rebound.example/", http.StatusForbidden},
		{"POST", "http://localhost/", http.StatusMethodNotAllowed},
		{"GET", "http://localhost/small.coppice", http.StatusNotFound},
	} {
		if got := ask(server, test.method, test.url, tag).Code; got != test.want {
			t.Errorf("%+v: got %d", test, got)
		}
	}

	search.reach(t, 6)
	later := ask(server, "GET", "http://localhost/", tag).Body.String()
	if fresh := pageOf(t, must(search.read())(t)); strings.Replace(later, " data-live", "", 1) != fresh {
		t.Error("the served page differs from one that is drawn afresh")
	}

	server.read = func() (Subject, error) { return Subject{}, errors.New("the run is gone") }
	if failed := ask(server, "GET", "http://localhost/", ""); failed.Code != http.StatusServiceUnavailable || !strings.Contains(failed.Body.String(), "is gone") {
		t.Errorf("got %d: %s", failed.Code, failed.Body)
	}
}

func TestBeyondLoopbackOnlyThePrintedAddressOpensThePage(t *testing.T) {
	address, read := Address{"0.0.0.0", "80"}, newSmallSearch(t).read
	server := NewServer(address, read)
	for url, want := range map[string]int{
		server.URL():                   http.StatusOK,
		NewServer(address, read).URL(): http.StatusForbidden,
		"http://127.0.0.1/":            http.StatusForbidden,
		"http://127.0.0.1/?token=":     http.StatusForbidden,
	} {
		response := ask(server, "GET", url, "")
		if response.Code != want || strings.Contains(response.Body.String(), server.token) {
			t.Errorf("%s: got %d, or the token is in the answer", url, response.Code)
		}
	}
}
