package published

import (
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
)

const content = "the content of a data file"

func packed(text string) []byte {
	var file bytes.Buffer
	w := gzip.NewWriter(&file)
	_, _ = io.WriteString(w, text)
	w.Close()
	return file.Bytes()
}

// served is a set on a loopback server that answers with body, and an empty cache for it.
func served(t *testing.T, status int, body []byte) (s *Set, cache string, requests *atomic.Int32) {
	requests = new(atomic.Int32)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		requests.Add(1)
		w.WriteHeader(status)
		_, _ = w.Write(body)
	}))
	t.Cleanup(server.Close)
	for _, variable := range []string{"XDG_CACHE_HOME", "HOME", "LocalAppData"} {
		t.Setenv(variable, t.TempDir())
	}
	cache, err := os.UserCacheDir()
	if err != nil {
		t.Fatal(err)
	}
	sum := fmt.Sprintf("%x", sha256.Sum256([]byte(content)))
	s = &Set{name: "coppice-test-set", address: server.URL + "/", files: []file{{"images", int64(len(content)), sum}}}
	return s, filepath.Join(cache, "coppice", s.name), requests
}

func TestASetIsDownloadedOnce(t *testing.T) {
	s, cache, requests := served(t, http.StatusOK, packed(content))
	for range 2 {
		if folder, err := s.Folder(io.Discard); err != nil || folder != cache {
			t.Fatalf("got %q, %v; want %q", folder, err, cache)
		}
	}
	saved, _ := os.ReadFile(filepath.Join(cache, "images.gz"))
	if requests.Load() != 1 || !bytes.Equal(saved, packed(content)) {
		t.Errorf("%d requests saved %q", requests.Load(), saved)
	}
}

func TestFilesPlacedByHandAreUsed(t *testing.T) {
	s, cache, requests := served(t, http.StatusOK, nil)
	if err := errors.Join(os.MkdirAll(cache, 0o755), os.WriteFile(filepath.Join(cache, "images"), []byte(content), 0o600)); err != nil {
		t.Fatal(err)
	}
	if _, err := s.Folder(io.Discard); err != nil || requests.Load() != 0 {
		t.Errorf("got %v after %d requests", err, requests.Load())
	}
}

func TestABadDownloadLeavesNothing(t *testing.T) {
	for _, c := range []struct {
		status int
		body   []byte
		want   string
	}{
		{http.StatusNotFound, nil, "404"},
		{http.StatusOK, packed("other content"), "checksum"},
		{http.StatusOK, packed(content + " and more"), "checksum"},
		{http.StatusOK, packed(content)[:20], "EOF"},
		{http.StatusOK, []byte("<html>Sign in to the network</html>"), "gzip"},
	} {
		s, cache, _ := served(t, c.status, c.body)
		_, err := s.Folder(io.Discard)
		left, _ := os.ReadDir(cache)
		if err == nil || !strings.Contains(err.Error(), c.want) || !strings.Contains(err.Error(), cache) || len(left) > 0 {
			t.Errorf("got %v and %d files; want %q and none", err, len(left), c.want)
		}
	}
}
