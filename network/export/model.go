package export

import "github.com/coppice/coppice/network"

// trimmed returns a validated copy of a model that holds nothing unread. Its
// Ranges are still those of the original's nodes.
func trimmed(model *network.Model) (*network.Model, error) {
	if err := model.Validate(); err != nil {
		return nil, err
	}
	clone := *model
	clone.Network = model.Network.Clone()
	clone.Network.Trim()
	return &clone, nil
}
