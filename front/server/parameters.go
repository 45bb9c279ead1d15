package server

import (
	"bytes"
	"encoding/json"
	"errors"

	"mrsql/engine"
	"mrsql/internal/fault"
	"mrsql/internal/format/number"
	"mrsql/internal/function"
	"mrsql/internal/jsontext"
	"mrsql/internal/types"
)

// maxParams bounds what a waiting request holds: a value takes far more bytes than its JSON.
const maxParams = 1 << 16

// parameters are an array, or an object with a name for each value. They are decoded one by one, so that too many
// are refused before they take memory.
type parameters struct {
	values []types.Value
	names  []string
}

func (p *parameters) UnmarshalJSON(given []byte) error {
	*p = parameters{}
	decoder := json.NewDecoder(bytes.NewReader(given))
	first, _ := decoder.Token() // given is valid JSON
	isObject := first == json.Delim('{')
	if first != nil && first != json.Delim('[') && !isObject {
		return errors.New("params is not an array or an object")
	}
	for raw := (json.RawMessage{}); decoder.More(); {
		if len(p.values) == maxParams {
			return fault.New(fault.TooLarge, "there are too many parameters: the limit is %d", maxParams)
		}
		if isObject {
			key, _ := decoder.Token()
			name, _ := key.(string)
			p.names = append(p.names, name)
		}
		if err := decoder.Decode(&raw); err != nil {
			return err
		}
		value, ok := parameter(raw)
		if !ok {
			return fault.New(fault.Usage, "parameter %d is a number that a DOUBLE cannot hold", len(p.values)+1)
		}
		p.values = append(p.values, value)
	}
	return nil
}

func (p *parameters) giveTo(r *engine.Request) error {
	if p.names == nil {
		r.Params = append(r.Params, p.values...)
	}
	for i, name := range p.names {
		if err := r.SetNamed(name, p.values[i]); err != nil {
			return err
		}
	}
	return nil
}

// parameter gives a JSON value the type that it would have as a literal, so that numbers keep every digit.
func parameter(raw json.RawMessage) (types.Value, bool) {
	switch raw[0] {
	case '"':
		var text string
		err := json.Unmarshal(raw, &text)
		return types.TextValue(text), err == nil
	case 't', 'f':
		return types.BoolValue(raw[0] == 't'), true
	case 'n':
		return types.NullValue(types.Null.Type()), true
	case '[', '{':
		return nestedParameter(raw), true
	default:
		return number.ParseLiteral(string(raw))
	}
}

// nestedParameter makes a list of an array whose elements are of one kind, and leaves all else JSON.
func nestedParameter(raw json.RawMessage) types.Value {
	compact := jsontext.AppendCompact(nil, raw)
	value := types.Value{Type: types.JSON.Type(), Text: string(compact)}
	listType, isEven := evenType(compact, 0)
	if !isEven {
		return value
	}
	list, err := function.Conversion{From: value.Type, To: listType}.Value(value)
	if err != nil {
		return value
	}
	return list
}

// evenType returns the type of a plain value, or of arrays of plain values that are alike.
func evenType(raw []byte, depth int) (_ types.Type, isEven bool) {
	if raw[0] == '{' || depth >= types.MaxDepth {
		return types.Type{}, false
	}
	if raw[0] != '[' {
		value, ok := parameter(raw)
		return value.Type, ok
	}

	var common types.Type
	for _, element := range jsontext.Children(raw) {
		t, ok := evenType(element, depth+1)
		if !ok || !areAlike(common, t) {
			return types.Type{}, false
		}
		var err error
		common, err = function.CommonType([]function.Arg{{Type: common}, {Type: t}})
		if err != nil {
			return types.Type{}, false
		}
	}
	return types.ListOf(common), true
}

// areAlike reports whether values of two types can share a list without one of them changing its kind of JSON.
func areAlike(a, b types.Type) bool {
	if a.Kind == types.List && b.Kind == types.List {
		return areAlike(a.Element(), b.Element())
	}
	return a.Kind == b.Kind || a.Kind == types.Null || b.Kind == types.Null || a.IsNumber() && b.IsNumber()
}
