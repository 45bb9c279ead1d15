package catalog

import "strings"

// PartitionKey returns a text that is equal for column=value folders that read as the same column and
// value. It ends in a slash, and has no other.
func PartitionKey(folder string) string {
	column, value, found := strings.Cut(folder, "=")
	if !found {
		return folder + "/"
	}
	if value != nullFolder {
		value = normalizeEscapes(value)
	}
	return normalizeEscapes(column) + "=" + value + "/"
}

func normalizeEscapes(text string) string { return EscapeFolder(UnescapeFolder(text)) }
