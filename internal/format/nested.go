package format

import (
	"encoding/json"
	"strconv"

	"mrsql/internal/jsontext"
	"mrsql/internal/types"
)

// FieldName returns the name under which field i of a struct is stored. Those of a row are v1, v2 and so on.
func FieldName(t types.Type, i int) string {
	if name := t.Fields()[i].Name; name != "" || !t.IsRow() {
		return name
	}
	return "v" + strconv.Itoa(i+1)
}

// ValidJSON returns the text of a JSON value, made a string if it is not valid.
func ValidJSON(text []byte) []byte {
	if json.Valid(text) {
		return text
	}
	return jsontext.AppendString(nil, text)
}
