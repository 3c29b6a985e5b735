package persist

import (
	"github.com/coppice/coppice/fitness"
	"github.com/coppice/coppice/network/wire"
)

// version1 holds the keys of format 1 that differ from today's by more than
// their case, which the decoder overlooks.
type version1 struct {
	TrainRows      int     `cbor:"TrainRows"`
	ValidationRows int     `cbor:"ValidationRows"`
	TestRows       int     `cbor:"TestRows"`
	CPUSeconds     float64 `cbor:"CPUSeconds"`
	StepSeconds    float64 `cbor:"StepSeconds"`
	Progress       struct {
		CPUSeconds float64 `cbor:"CPUSeconds"`
	} `cbor:"Progress"`
}

// upgradeVersion1 completes a record that was decoded from a payload of format 1.
func upgradeVersion1(record any, payload []byte) error {
	var old version1
	if _, err := wire.Decode(payload, &old); err != nil {
		return err
	}
	switch record := record.(type) {
	case *Header:
		record.TrainRows, record.ValidationRows, record.TestRows = old.TrainRows, old.ValidationRows, old.TestRows
		record.Split.Reading.FirstRelease = true
	case *index:
		record.Progress.CPUSeconds, record.Progress.Reading.FirstRelease = old.Progress.CPUSeconds, true
		// Two builds without a version have one name, but no later one trains as that one did.
		record.Progress.Fingerprint = ""
	case *fitness.Result:
		record.CPUSeconds, record.StepSeconds = old.CPUSeconds, old.StepSeconds
	}
	return nil
}
