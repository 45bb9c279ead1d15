package style

import "slices"

// Markers are the cells that stand for no value in a column of values.
var Markers = []string{"NA", "N/A", "n/a", "NULL", "null", `\N`}

// IsMarker reports whether a trimmed cell is among the Markers.
func IsMarker(cell []byte) bool {
	return len(cell) <= len("NULL") && slices.Contains(Markers, string(cell))
}
