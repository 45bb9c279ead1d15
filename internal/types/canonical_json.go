package types

import (
	"bytes"
	"encoding/json"
	"strconv"

	"mrsql/internal/jsontext"
)

// The key of a JSON value starts with its rank among the sorts of value. None is MarkEnd, and null comes last,
// as a NULL element does.
const (
	rankFalse = iota + 1
	rankTrue
	rankNegative
	rankZero
	rankPositive
	rankString
	rankArray
	rankObject
	rankInvalid
	rankNull
)

func (t Type) appendJSONKey(dst, text []byte) []byte {
	if !t.IsShaped() && !json.Valid(text) {
		return AppendBytesKey(append(dst, rankInvalid), text)
	}
	return appendValueKey(dst, bytes.TrimSpace(text), t.Opened())
}

// appendValueKey appends the key of valid JSON. An object that has the shape of a struct is ordered by its
// fields, and a missing one counts as null.
func appendValueKey(dst, value []byte, shape Type) []byte {
	switch value[0] {
	case 'n':
		return append(dst, rankNull)
	case 'f':
		return append(dst, rankFalse)
	case 't':
		return append(dst, rankTrue)
	case '"':
		return AppendBytesKey(append(dst, rankString), jsontext.Unquote(value))
	case '[':
		return appendArrayKey(append(dst, rankArray), value, shape)
	case '{':
		if shape.Kind == Struct {
			return appendFieldsKey(append(dst, rankObject), value, shape.Fields())
		}
		return appendMembersKey(append(dst, rankObject), value, shape)
	default:
		return appendNumberKey(dst, value)
	}
}

func appendArrayKey(dst, array []byte, shape Type) []byte {
	elementShape := shape.Element().Opened()
	for _, element := range jsontext.Children(array) {
		dst = appendValueKey(dst, element, elementShape)
	}
	return append(dst, MarkEnd)
}

func appendFieldsKey(dst, object []byte, fields []Field) []byte {
	members := make(map[string][]byte, len(fields))
	for name, member := range jsontext.Children(object) {
		members[string(jsontext.Unquote(name))] = member
	}

	for _, field := range fields {
		if member, found := members[field.Name]; found {
			dst = appendValueKey(dst, member, field.Type.Opened())
		} else {
			dst = append(dst, rankNull)
		}
	}
	return dst
}

func appendMembersKey(dst, object []byte, shape Type) []byte {
	_, memberType := shape.KeyAndValue()

	var keys [][]byte
	for name, member := range jsontext.Children(object) {
		key := AppendTextElement(nil, jsontext.Unquote(name))
		keys = append(keys, appendValueKey(key, member, memberType.Opened()))
	}
	return appendSorted(dst, keys)
}

// appendNumberKey orders numbers of any length exactly: by sign, by the place of the first digit, and by the digits.
func appendNumberKey(dst, number []byte) []byte {
	number, negative := bytes.CutPrefix(number, []byte("-"))

	var exponent int64
	if at := bytes.IndexAny(number, "eE"); at >= 0 {
		exponent, _ = strconv.ParseInt(string(number[at+1:]), 10, 48) // one that is longer counts as the longest
		number = number[:at]
	}

	whole, fraction, _ := bytes.Cut(number, []byte("."))
	digits := bytes.TrimLeft(append(bytes.Clone(whole), fraction...), "0")
	if len(digits) == 0 {
		return append(dst, rankZero)
	}
	exponent += int64(len(digits) - len(fraction))

	start := len(dst)
	dst = AppendWordKey(append(dst, rankPositive), exponent)
	dst = AppendBytesKey(dst, bytes.TrimRight(digits, "0"))
	if negative {
		for i := start; i < len(dst); i++ {
			dst[i] = ^dst[i]
		}
		dst[start] = rankNegative
	}
	return dst
}
