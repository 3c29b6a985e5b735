package compare

import (
	"cmp"
	"encoding/json"
	"fmt"

	"github.com/coppice/coppice/evolve/compare/method"
	"github.com/coppice/coppice/fitness"
	"github.com/coppice/coppice/fitness/dataset"
	"github.com/coppice/coppice/network/inspect"
	"github.com/coppice/coppice/persist"
)

// reinitMark names an empty cell whose presence asks for the wirings to be
// retrained. That is no setting, so that a finished study can still be asked.
const reinitMark = "reinit"

// Cell is what one method found at one size under one seed.
type Cell struct {
	Key Key `json:"-"`
	// Champion is the best on the validation rows. Its Network is nil if Absent says why.
	Champion persist.Champion `json:"-"`

	Done   bool   `json:"done"`
	Absent string `json:"absent,omitempty"`
	// CPUSeconds is that of the cell's jobs, wherever they ran.
	Work       float64 `json:"work"`
	CPUSeconds float64 `json:"cpu_seconds"`
	// Tuning has the settings that a method chose, unless it is a search.
	Tuning *method.Tuning `json:"tuning,omitempty"`
	// Rows holds fitness.GroupHeadlines of the test rows.
	Rows     []float64        `json:"rows,omitempty"`
	Topology inspect.Topology `json:"topology,omitzero"`
	// Geometry is there for images, except for the dense reference.
	Geometry *inspect.Geometry `json:"geometry,omitempty"`
}

// readCell returns a cell as it was last recorded, or one that has not begun.
func readCell(records map[string]*persist.Cell, key Key) (*Cell, error) {
	cell := &Cell{Key: key}
	if record := records[key.String()]; record != nil {
		if err := json.Unmarshal(record.Detail, cell); err != nil {
			return nil, fmt.Errorf("the cell %s cannot be read (%w); use the version of Coppice that wrote it", key, err)
		}
		cell.Champion = record.Champion
	}
	return cell, nil
}

// readCells returns every cell of a study, the retrained ones last.
func readCells(settings Settings, records map[string]*persist.Cell) (cells []*Cell, _ error) {
	keys, scores := settings.keys(false), 0
	if records[reinitMark] != nil {
		keys = append(keys, settings.keys(true)...)
	}
	for _, key := range keys {
		cell, err := readCell(records, key)
		if err != nil {
			return nil, err
		}
		cells = append(cells, cell)
		if !cell.Done || cell.Champion.Network == nil {
			continue
		}
		scores = cmp.Or(scores, len(cell.Rows))
		if len(cell.Rows) == 0 || len(cell.Rows) != scores {
			return nil, fmt.Errorf("the cell %s was not scored on the study's test rows; use the version of Coppice that wrote it", key)
		}
	}
	return cells, nil
}

func (c *Cell) record() (*persist.Cell, error) {
	detail, err := json.Marshal(c)
	return &persist.Cell{Champion: c.Champion, Detail: detail}, err
}

// conclude scores the champion on the test rows, now that nothing is left to choose.
func (c *Cell) conclude(data *dataset.Data) {
	c.Done = true
	net := c.Champion.Network
	if net == nil {
		return
	}
	c.Champion.Validation, c.Champion.Test = fitness.Conclude(net, c.Champion.Validation, data)
	c.Champion.Ranges = fitness.Ranges(net, data.Train)
	c.Rows, c.Topology = fitness.GroupHeadlines(net, &data.Schema, data.Test, c.Champion.Validation.Metric), inspect.TopologyOf(net)
	if data.Schema.IsImage() && !data.Schema.IsSignal() && c.Key.Method != method.Dense && !c.Key.Reinit {
		c.Geometry = new(inspect.GeometryOf(net, data.Schema.Shape))
	}
}
