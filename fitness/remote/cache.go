package remote

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"sync"
	"time"

	"github.com/coppice/coppice/fitness/dataset"
)

// cacheLife is how long a data set stays on disk after its last use.
const cacheLife = 14 * 24 * time.Hour

var cachedName = regexp.MustCompile(`^[0-9a-f]{64}\.tiles$`)

// cache holds a worker's data sets by their hashes, in memory and in a folder.
type cache struct {
	// folder is empty for none.
	folder string
	notify *notifier

	mutex  sync.Mutex
	loaded map[dataHash]*dataset.Data
	// partial holds what had arrived when a line broke.
	partial map[dataHash][]byte
}

func newCache(folder string, notify *notifier) *cache {
	return &cache{folder: folder, notify: notify, loaded: map[dataHash]*dataset.Data{}, partial: map[dataHash][]byte{}}
}

// load returns a data set, and fetches it only if no sound copy is at hand.
func (c *cache) load(hash dataHash, fetch func(arrived []byte) ([]byte, error)) (*dataset.Data, error) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if data := c.loaded[hash]; data != nil {
		return data, nil
	}
	encoded := c.read(hash)
	if encoded == nil {
		fetched, err := fetch(c.partial[hash])
		if err != nil {
			c.partial[hash] = fetched
			return nil, fmt.Errorf("cannot fetch the data: %w", err)
		}
		delete(c.partial, hash)
		if sha256.Sum256(fetched) != hash {
			return nil, errors.New("the data does not match its hash")
		}
		c.notify.printf("fetched data %x (%.1f MB)", hash[:4], float64(len(fetched))/1e6)
		if err := c.write(hash, fetched); err != nil {
			c.notify.printf("cannot cache the data: %v", err)
		}
		encoded = fetched
	}
	data, err := decodeData(encoded)
	c.loaded[hash] = data
	return data, err
}

func (c *cache) path(hash dataHash) string {
	return filepath.Join(c.folder, fmt.Sprintf("%x.tiles", hash))
}

// read returns nil for a file that is missing, half written or damaged.
func (c *cache) read(hash dataHash) []byte {
	if c.folder == "" {
		return nil
	}
	encoded, err := os.ReadFile(c.path(hash))
	if err != nil || sha256.Sum256(encoded) != hash {
		return nil
	}
	_ = os.Chtimes(c.path(hash), time.Time{}, time.Now()) // At worst it expires early.
	return encoded
}

func (c *cache) write(hash dataHash, encoded []byte) error {
	if c.folder == "" {
		return nil
	}
	if err := os.MkdirAll(c.folder, 0o700); err != nil {
		return err
	}
	entries, _ := os.ReadDir(c.folder) // At worst nothing expires.
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && cachedName.MatchString(entry.Name()) && time.Since(info.ModTime()) > cacheLife {
			os.Remove(filepath.Join(c.folder, entry.Name()))
		}
	}
	return os.WriteFile(c.path(hash), encoded, 0o600)
}
