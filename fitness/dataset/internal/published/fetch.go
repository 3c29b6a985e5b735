package published

import (
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/vbauerster/mpb/v8"
	"github.com/vbauerster/mpb/v8/decor"
)

var systemFolders = []string{"/usr/share/datasets", "/usr/local/share/datasets"}

// Folder returns a folder that holds the set, reporting any download to progress.
func (s *Set) Folder(progress io.Writer) (string, error) {
	for _, system := range systemFolders {
		if folder := filepath.Join(system, s.name); len(s.absentFrom(folder)) == 0 {
			return folder, nil
		}
	}
	cache, err := os.UserCacheDir()
	if err != nil {
		return "", fmt.Errorf("%s: %w; download its files and name their folder instead", s.name, err)
	}
	folder := filepath.Join(cache, "coppice", s.name)
	for _, f := range s.absentFrom(folder) {
		address := s.address + f.name + ".gz"
		fmt.Fprintf(progress, "Downloading %s\n", address)
		if err := f.download(address, folder, progress); err != nil {
			return "", fmt.Errorf("%s: cannot download %s.gz: %w; try again, or put the set's IDX files in %s", s.name, f.name, err, folder)
		}
	}
	return folder, nil
}

func (s *Set) absentFrom(folder string) []file {
	return slices.DeleteFunc(slices.Clone(s.files), func(f file) bool {
		_, plain := os.Stat(filepath.Join(folder, f.name))
		_, packed := os.Stat(filepath.Join(folder, f.name+".gz"))
		return plain == nil || packed == nil
	})
}

// download puts the file in folder only once it is whole and verified.
func (f file) download(address, folder string, progress io.Writer) error {
	if err := os.MkdirAll(folder, 0o755); err != nil {
		return err
	}
	transport := http.DefaultTransport.(*http.Transport).Clone()
	transport.ResponseHeaderTimeout, transport.DisableCompression = 30*time.Second, true
	defer transport.CloseIdleConnections()
	response, err := (&http.Client{Transport: transport, Timeout: 30 * time.Minute}).Get(address)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return fmt.Errorf("the server answered %d %s", response.StatusCode, http.StatusText(response.StatusCode))
	}
	packed, err := f.verify(response.Body, progress)
	if err != nil {
		return err
	}
	temporary, err := os.CreateTemp(folder, ".download-*")
	if err != nil {
		return err
	}
	defer os.Remove(temporary.Name())
	_, err = temporary.Write(packed)
	err = errors.Join(err, temporary.Sync(), temporary.Close())
	if err != nil {
		return err
	}
	return os.Rename(temporary.Name(), filepath.Join(folder, f.name+".gz"))
}

// verify reads a gzipped file, and returns it if its content is the one expected.
func (f file) verify(body io.Reader, progress io.Writer) ([]byte, error) {
	// Packing never adds more than this.
	const overhead = 1 << 16
	var packed bytes.Buffer
	content, err := gzip.NewReader(io.TeeReader(io.LimitReader(body, f.size+overhead), &packed))
	if err != nil {
		return nil, err
	}
	bars := mpb.New(mpb.WithOutput(progress))
	bar := bars.AddBar(f.size, mpb.AppendDecorators(decor.Percentage()), mpb.BarRemoveOnComplete())
	sum := sha256.New()
	_, err = io.Copy(io.MultiWriter(sum, advance{bar}), io.LimitReader(content, f.size+1))
	bar.Abort(true)
	bars.Wait()
	if err == nil && hex.EncodeToString(sum.Sum(nil)) != f.sha256 {
		err = errors.New("its checksum is wrong")
	}
	return packed.Bytes(), err
}

// advance moves a bar on by what is written to it.
type advance struct{ *mpb.Bar }

func (a advance) Write(p []byte) (int, error) {
	a.IncrBy(len(p))
	return len(p), nil
}
