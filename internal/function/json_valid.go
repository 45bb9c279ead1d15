package function

import (
	"bytes"
	"encoding/json"

	"mrsql/internal/fault"
	"mrsql/internal/jsontext"
	"mrsql/internal/vector"
)

// validJSON returns row i of a vector of JSON or text, without the space around it, or an error if it is not JSON.
// A row that is NULL gives errNull.
func validJSON(v *vector.Vector, i int) ([]byte, error) {
	text := v.Bytes(i)
	switch {
	case v.IsNull(i):
		return nil, errNull
	case v.Type.IsShaped():
		return text, nil
	case json.Valid(text):
		return bytes.TrimSpace(text), nil
	default:
		return nil, errInvalidJSON(text)
	}
}

func errInvalidJSON(text []byte) error {
	cause := json.Unmarshal(text, new(json.RawMessage))
	return fault.New(fault.Data, "%s is not valid JSON (%v); json_valid finds such rows", quote(string(text)), cause)
}

// json returns an argument as validJSON does.
func (r row) json(arg int) ([]byte, error) { return validJSON(r.args[arg], r.i) }

// walkedJSON is json for a function that visits every level.
func (r row) walkedJSON(arg int) ([]byte, error) {
	value, err := r.json(arg)
	if err != nil {
		return nil, err
	}
	return value, jsontext.CheckWalkedDepth(value)
}

// isJSONNull reports whether a valid value is null, or is missing.
func isJSONNull(value []byte) bool { return len(value) == 0 || value[0] == 'n' }
