package report

import (
	"bytes"
	"crypto/rand"
	"crypto/sha256"
	"crypto/subtle"
	"fmt"
	"net/http"
	"sync"
	"time"
)

// freshFor is how long a page is served before the run is read again. It is a
// search's own interval between checkpoints.
const freshFor = time.Second

// Server serves the report of a run as it stands, and nothing else.
type Server struct {
	address Address
	read    func() (Subject, error)
	// token is demanded of every request, unless it is empty.
	token string

	mutex  sync.Mutex
	readAt time.Time
	report *Report
	page   []byte
	tag    string
}

// NewServer returns the server for an address. Beyond loopback, only its URL opens the page.
func NewServer(address Address, read func() (Subject, error)) *Server {
	s := &Server{address: address, read: read}
	if !address.Private() {
		s.token = rand.Text()
	}
	return s
}

// URL is where the page is.
func (s *Server) URL() string {
	if s.token == "" {
		return fmt.Sprintf("http://%s/", s.address)
	}
	return fmt.Sprintf("http://%s/?token=%s", s.address, s.token)
}

func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	// By this a page tells its own server from one that holds a copy of it.
	w.Header().Set("Coppice-Live", "1")
	switch {
	case s.token != "" && subtle.ConstantTimeCompare([]byte(r.URL.Query().Get("token")), []byte(s.token)) != 1:
		http.Error(w, "the token is missing or out of date; use the whole address that coppice report printed", http.StatusForbidden)
	case !s.address.admits(r.Host):
		http.Error(w, "this server does not go by that name; use the address that it listens on, or give --serve the name", http.StatusForbidden)
	case r.Method != http.MethodGet && r.Method != http.MethodHead:
		w.Header().Set("Allow", "GET, HEAD")
		http.Error(w, "the report is read-only", http.StatusMethodNotAllowed)
	case r.URL.Path != "/":
		http.NotFound(w, r)
	default:
		s.servePage(w, r)
	}
}

func (s *Server) servePage(w http.ResponseWriter, r *http.Request) {
	page, tag, err := s.current()
	if err != nil {
		w.Header().Set("Refresh", "2") // A browser that asks too early has no script to ask again.
		http.Error(w, err.Error(), http.StatusServiceUnavailable)
		return
	}
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.Header().Set("Cache-Control", "no-cache")
	w.Header().Set("X-Frame-Options", "DENY")
	w.Header().Set("ETag", tag)
	http.ServeContent(w, r, "", time.Time{}, bytes.NewReader(page))
}

// current draws no more than it must, since it takes its time from the search.
func (s *Server) current() (page []byte, tag string, err error) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if time.Since(s.readAt) < freshFor {
		return s.page, s.tag, nil
	}
	subject, err := s.read()
	if err != nil {
		return nil, "", err
	}
	if s.report == nil || subject.Seconds != s.report.Seconds || subject.Reached != s.report.Reached || subject.Ending != s.report.Ending {
		if err := s.rebuild(subject); err != nil {
			return nil, "", err
		}
	}
	s.readAt = time.Now()
	return s.page, s.tag, nil
}

func (s *Server) rebuild(subject Subject) error {
	report, err := Build(subject)
	if err != nil {
		return err
	}
	if s.report != nil {
		report.reuse(s.report)
	}
	report.Live = true
	var page bytes.Buffer
	if err := report.WriteHTML(&page); err != nil {
		return err
	}
	s.report, s.page, s.tag = report, page.Bytes(), fmt.Sprintf(`"%x"`, sha256.Sum256(page.Bytes()))
	return nil
}
