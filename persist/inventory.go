package persist

import (
	"bytes"
	"os"

	bolt "go.etcd.io/bbolt"
)

// inventory lists what a file holds.
type inventory struct {
	names                map[identity]hash
	places               map[hash]place
	index                frame
	liveBytes, fileBytes int64
}

type place struct {
	key   []byte
	bytes int64
}

// update brings the store at path, which holds this inventory, up to date with contents.
func (old *inventory) update(path string, contents Contents, commit uint64) (*inventory, error) {
	p := packer{stored: old.names, used: map[identity]hash{}}
	frames := p.pack(contents, commit)
	next := &inventory{names: p.used, places: map[hash]place{}, index: frames[len(frames)-1]}
	return next, withStore(path, false, writerPatience, func(db *bolt.DB, _ *os.File) error {
		if old.index == nil {
			// In a transaction of its own, the spare header lands at the start of the file.
			if err := db.Update(func(tx *bolt.Tx) error { return createBuckets(tx, frames[0]) }); err != nil {
				return err
			}
		}
		if err := db.Update(func(tx *bolt.Tx) error { return old.replace(next, frames, tx) }); err != nil {
			return err
		}
		// bbolt falls back on the transaction before last if a meta page is
		// damaged. An empty one makes that the same checkpoint, not an older one.
		return db.Update(func(tx *bolt.Tx) error {
			next.fileBytes = tx.Size()
			return nil
		})
	})
}

func createBuckets(tx *bolt.Tx, header frame) error {
	records, err := tx.CreateBucket(recordsBucket)
	if err != nil {
		return err
	}
	spare, err := records.CreateBucket(spareBucket)
	if err != nil {
		return err
	}
	return spare.Put([]byte("header"), header)
}

// replace adds the frames, deletes the records that nothing names any more, and fills in next.
func (old *inventory) replace(next *inventory, frames []frame, tx *bolt.Tx) error {
	records := tx.Bucket(recordsBucket)
	if records == nil || !bytes.Equal(records.Get(recordKey(records.Sequence())), old.index) {
		return errReplaced
	}
	for _, name := range next.names {
		if kept, found := old.places[name]; found {
			next.places[name] = kept
		}
	}
	for name, dropped := range old.places {
		if _, kept := next.places[name]; !kept {
			if err := records.Delete(dropped.key); err != nil {
				return err
			}
		}
	}
	for _, f := range frames {
		if _, found := next.places[f.hash()]; found {
			continue
		}
		number, err := records.NextSequence()
		if err != nil {
			return err
		}
		added := place{recordKey(number), int64(len(f))}
		if err := records.Put(added.key, f); err != nil {
			return err
		}
		next.places[f.hash()] = added
	}
	for _, kept := range next.places {
		next.liveBytes += kept.bytes
	}
	return nil
}
