package function

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"

	"mrsql/internal/jsontext"
	"mrsql/internal/types"
)

// textToNested reads JSON, and the spellings [a, 'b c'], {a: 1}, (1, 2) and {a=1}.
func (c Conversion) textToNested() (body, bool) {
	sources := slices.Repeat([]types.Type{tText.Type()}, len(partTypes(c.To)))
	return c.byParts(sources, func(parts []types.Datum, text []byte) ([]types.Datum, bool) {
		items, keyed, ok := splitSpelled(bytes.TrimSpace(text), c.To)
		switch {
		case !ok:
			return parts, false
		case c.To.Kind == tStruct:
			return arrangeFields(parts, c.To.Fields(), items, keyed)
		}

		targets := partTypes(c.To)
		for i, item := range items {
			parts = append(parts, item.as(targets[i%len(targets)]))
		}
		return parts, keyed == (c.To.Kind == tMap)
	})
}

// spelledItem is the text of one part of a nested value, without the spaces around it.
type spelledItem struct {
	text   []byte
	isJSON bool
}

// as returns the text from which the item is read as type t.
func (item spelledItem) as(t types.Type) types.Datum {
	switch {
	case item.isJSON:
		return jsonPart(item.text, t)
	case bytes.EqualFold(item.text, []byte("null")):
		return types.Datum{Null: true}
	default:
		return types.Datum{Bytes: unquoteItem(item.text)}
	}
}

// arrangeFields appends a part for each field. A key that names no field would be lost, and is refused.
func arrangeFields(parts []types.Datum, fields []types.Field, items []spelledItem, keyed bool) ([]types.Datum, bool) {
	for range fields {
		parts = append(parts, types.Datum{Null: true})
	}
	if !keyed {
		for i := range min(len(items), len(fields)) {
			parts[i] = items[i].as(fields[i].Type)
		}
		return parts, len(items) <= len(fields)
	}

	for pair := range slices.Chunk(items, 2) {
		at := fieldIndex(fields, string(pair[0].as(tText.Type()).Bytes))
		if at < 0 {
			return parts, false
		}
		parts[at] = pair[1].as(fields[at].Type)
	}
	return parts, true
}

// splitSpelled returns the items between the brackets of a value of type t. If keyed, they are keys and values in turn.
func splitSpelled(text []byte, t types.Type) (items []spelledItem, keyed, ok bool) {
	if len(text) < 2 || text[len(text)-1] != closerOf(text[0]) {
		return nil, false, false
	}
	keyed = text[0] == '{'
	isJSON := json.Valid(text)
	if t.Kind == tList && text[0] != '[' || t.Kind == tStruct && text[0] == '[' && !t.IsRow() {
		return nil, keyed, false
	}

	if isJSON {
		for key, value := range jsontext.Children(text) {
			if keyed {
				items = append(items, spelledItem{text: key, isJSON: true})
			}
			items = append(items, spelledItem{text: value, isJSON: true})
		}
		return items, keyed, true
	}

	afterKey := byte(':')
	if t.Kind == tMap {
		afterKey = '='
	}
	rest := bytes.TrimSpace(text[1 : len(text)-1])
	for more := len(rest) > 0; more; {
		separator := byte(',')
		if keyed && len(items)%2 == 0 {
			separator = afterKey
		}
		end, ok := itemEnd(rest, separator)
		if !ok {
			return nil, keyed, false
		}
		items = append(items, spelledItem{text: bytes.TrimSpace(rest[:end])})
		more = end < len(rest)
		rest = rest[min(end+1, len(rest)):]
	}
	return items, keyed, !keyed || len(items)%2 == 0
}

// closerOf returns the bracket that closes c, or 0.
func closerOf(c byte) byte {
	if at := strings.IndexByte("[{(", c); at >= 0 {
		return "]})"[at]
	}
	return 0
}

func isQuote(c byte) bool { return c == '\'' || c == '"' }

// itemEnd returns where the first separator outside quotes and brackets is, or else the end of text.
// It reports whether those before it are all closed.
func itemEnd(text []byte, separator byte) (int, bool) {
	var closers []byte
	for i := 0; i < len(text); i++ {
		c, inner := text[i], byte(0)
		if len(closers) > 0 {
			inner = closers[len(closers)-1]
		}

		switch {
		case c == '\\' && i+1 < len(text) && (isQuote(inner) || isQuote(text[i+1])):
			i++
		case len(closers) > 0 && c == inner:
			closers = closers[:len(closers)-1]
		case isQuote(inner):
		case isQuote(c):
			closers = append(closers, c)
		case closerOf(c) != 0:
			closers = append(closers, closerOf(c))
		case len(closers) == 0 && c == separator:
			return i, true
		case len(closers) == 0 && c == ']' && separator == ',':
			return i, false
		}
	}
	return len(text), len(closers) == 0
}

// unquoteItem drops an item's quotes and escapes, apart from those within brackets, which belong to its own items.
func unquoteItem(item []byte) []byte {
	if !bytes.ContainsAny(item, `'"`) {
		return item
	}

	plain := make([]byte, 0, len(item))
	var open byte
	for i := 0; i < len(item); i++ {
		switch c := item[i]; {
		case c == '\\' && i+1 < len(item) && (open != 0 || isQuote(item[i+1])):
			i++
			plain = append(plain, item[i])
		case open != 0 && c == open:
			open = 0
		case open == 0 && isQuote(c):
			open = c
		case open == 0 && closerOf(c) != 0:
			inside, _ := itemEnd(item[i+1:], closerOf(c))
			end := min(i+inside+2, len(item))
			plain = append(plain, item[i:end]...)
			i = end - 1
		default:
			plain = append(plain, c)
		}
	}
	return plain
}

// jsonPart returns the text from which a valid JSON value is read as type t.
func jsonPart(value []byte, t types.Type) types.Datum {
	switch {
	case value[0] == 'n':
		return types.Datum{Null: true}
	case value[0] == '"' && t.Kind != tJSON:
		return types.Datum{Bytes: jsontext.Unquote(value)}
	default:
		return types.Datum{Bytes: value}
	}
}
