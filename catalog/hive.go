package catalog

import (
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"

	"mrsql/internal/storage"
	"mrsql/internal/types"
)

// nullFolder is Hive's spelling of NULL in a folder's name.
const nullFolder = "__HIVE_DEFAULT_PARTITION__"

// FolderName returns the column=value folder that reads back as this column and value.
func FolderName(column string, value types.Value) string {
	text := nullFolder
	if !value.Null {
		text = EscapeFolder(value.String())
	}
	name := EscapeFolder(column)
	if name != "" && storage.IsHidden(name) {
		name = escapeFirst(name)
	}
	if text != "" && storage.IsHidden(name+"="+text) {
		text = text[:len(text)-1] + escapeFirst(text[len(text)-1:]) // Spark would take it for an unfinished copy.
	}
	return name + "=" + text
}

// FolderValue returns the text of the value in a name that FolderName made, or nil for NULL.
func FolderValue(name string) *string {
	_, value, _ := strings.Cut(name, "=")
	if value == nullFolder {
		return nil
	}
	return new(UnescapeFolder(value))
}

// EscapeFolder writes as %XX each byte that Hive does, and those that Windows refuses in a name.
func EscapeFolder(text string) string {
	if text == nullFolder {
		return escapeFirst(text)
	}
	var out strings.Builder
	for _, c := range []byte(text) {
		if c < ' ' || c == 0x7F || strings.IndexByte(`"#%'*/:=?\{[]^<>|`, c) >= 0 {
			fmt.Fprintf(&out, "%%%02X", c)
		} else {
			out.WriteByte(c)
		}
	}
	return out.String()
}

func escapeFirst(text string) string { return fmt.Sprintf("%%%02X%s", text[0], text[1:]) }

// UnescapeFolder undoes EscapeFolder. As in Hive, a % that starts no escape is itself. Bytes that
// are no UTF-8 stay escaped, which keeps their folders apart.
func UnescapeFolder(name string) string {
	var out strings.Builder
	for i := 0; i < len(name); i++ {
		c := name[i]
		if c == '%' && i+2 < len(name) {
			if code, err := strconv.ParseUint(name[i+1:i+3], 16, 8); err == nil {
				c = byte(code)
				i += 2
			}
		}
		out.WriteByte(c)
	}
	return escapeInvalid(out.String())
}

// escapeInvalid writes as %XX each byte that is no part of a character in UTF-8.
func escapeInvalid(text string) string {
	if utf8.ValidString(text) {
		return text
	}
	var out strings.Builder
	for text != "" {
		r, size := utf8.DecodeRuneInString(text)
		if r == utf8.RuneError && size == 1 {
			out.WriteString(escapeFirst(text[:1]))
		} else {
			out.WriteString(text[:size])
		}
		text = text[size:]
	}
	return out.String()
}
