package persist

import (
	"bytes"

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

// replace adds the frames, deletes the records that nothing names any more, and fills in the inventory.
func (next *inventory) replace(old *inventory, frames []frame, tx *bolt.Tx) error {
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
