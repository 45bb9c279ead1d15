package delta

import "encoding/json"

// Statistics describes the rows of a data file, deleted ones included. Its maps go by physical names, and hold
// an object for a struct. Any entry may be missing. Writers cut texts short, and timestamps to milliseconds.
type Statistics struct {
	NumRecords *int64                     `json:"numRecords,omitempty"`
	MinValues  map[string]json.RawMessage `json:"minValues,omitempty"`
	MaxValues  map[string]json.RawMessage `json:"maxValues,omitempty"`
	NullCount  map[string]json.RawMessage `json:"nullCount,omitempty"`
}

// Statistics returns what the log knows of the file's rows. Statistics that cannot be read count as none.
func (a *Add) Statistics() Statistics {
	var statistics Statistics
	if json.Unmarshal([]byte(a.Stats), &statistics) != nil {
		return Statistics{}
	}
	return statistics
}
