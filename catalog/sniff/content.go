package sniff

import (
	"bytes"
	"regexp"
)

// jsonStart matches an object or an array of objects, but not a line of a log that starts with a bracket.
var jsonStart = regexp.MustCompile(`^\x{feff}?\s*(\[\s*)?\{\s*["}]`)

// Extension returns the one that a file with these first bytes would have, or "" if they may be delimited text.
func Extension(head []byte) string {
	switch {
	case bytes.HasPrefix(head, []byte("PAR1\x15")):
		return ".parquet"
	case bytes.HasPrefix(head, []byte("ARROW1\x00")), bytes.HasPrefix(head, []byte("\xff\xff\xff\xff")):
		return ".arrow"
	case bytes.HasPrefix(head, []byte("PK\x03\x04")) && bytes.Contains(head, []byte("[Content_Types].xml")):
		return ".xlsx"
	case jsonStart.Match(head):
		return ".json"
	}
	return ""
}
