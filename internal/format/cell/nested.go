package cell

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"mrsql/internal/function"
	"mrsql/internal/jsontext"
	"mrsql/internal/types"
	"mrsql/internal/vector"
)

// decoder reads JSON as a declared type. Of an object it takes the keys that are fields, and a field that it lacks is NULL.
type decoder struct {
	to types.Type
	// parts read a list's elements, a struct's fields, or a map's keys and values.
	parts []*decoder
	// plain reads a type that has a spelling, and is nil for any other.
	plain *Parser
	// members holds the JSON of each field of the present object.
	members [][]byte
	repeats jsontext.Repeats
}

// badPart is the part of a cell that does not fit.
type badPart struct{ path, reason string }

func (b *badPart) within(step string) *badPart {
	b.path = step + b.path
	return b
}

func newDecoder(s Spelling) (*decoder, error) {
	d := &decoder{to: s.Type}
	var parts []types.Type
	switch {
	case s.Type.Kind == types.List:
		parts = []types.Type{s.Type.Element()}
	case s.Type.Kind == types.Map:
		parts = types.Of(s.Type.Element().Fields())
	case s.Type.Kind == types.Struct:
		parts = types.Of(s.Type.Fields())
		d.members = make([][]byte, len(parts))
	case !s.Type.HasSpans() && s.Type.Kind != types.Interval:
		var err error
		d.plain, err = NewParser(s)
		return d, err
	}

	for _, part := range parts {
		inner, err := newDecoder(Spelling{Type: part})
		if err != nil {
			return nil, err
		}
		d.parts = append(d.parts, inner)
	}
	return d, nil
}

// appendCell appends the bytes of a value. A cell that is not JSON is read as a cast would: [a, b], {a: 1}.
func (d *decoder) appendCell(dst, cell []byte) ([]byte, *badPart) {
	switch {
	case d.to.IsShaped():
		return dst, d.misfit(cell) // only a JSON file's values have a shape
	case d.to.IsNested() && jsontext.HasChildren(cell) && json.Valid(cell):
		return d.appendParts(dst, cell)
	}
	value, bad := d.cast(cell)
	return append(dst, value.Bytes...), bad
}

func (d *decoder) cast(text []byte) (types.Datum, *badPart) {
	conversion := function.Conversion{From: types.Text.Type(), To: d.to, Exact: d.to.IsNested()}
	value, err := conversion.Value(types.TextValue(string(text)))
	if err != nil {
		return types.Datum{}, d.misfit(text)
	}
	return value.Datum(), nil
}

func (d *decoder) misfit(text []byte) *badPart {
	return &badPart{reason: fmt.Sprintf("%s does not fit %s", Show(text), d.to)}
}

func (d *decoder) appendParts(dst, value []byte) ([]byte, *badPart) {
	switch {
	case d.to.Kind == types.List && value[0] == '[':
		return d.appendElements(dst, value)
	case d.to.Kind == types.Struct && value[0] == '{':
		return d.appendFields(dst, value)
	case d.to.Kind == types.Map && value[0] == '{':
		return d.appendEntries(dst, value)
	}
	return dst, d.misfit(value)
}

func (d *decoder) appendElements(dst, array []byte) ([]byte, *badPart) {
	position := 1
	for _, element := range jsontext.Children(array) {
		var bad *badPart
		dst, bad = d.parts[0].appendElement(dst, element)
		if bad != nil {
			return dst, bad.within(ElementStep(position))
		}
		position++
	}
	return dst, nil
}

func (d *decoder) appendFields(dst, object []byte) ([]byte, *badPart) {
	clear(d.members)
	fields := d.to.Fields()
	for quoted, member := range jsontext.Children(object) {
		i := findField(fields, jsontext.Unquote(quoted))
		if i < 0 {
			continue
		}
		if d.members[i] != nil {
			return dst, &badPart{path: FieldStep(fields[i].Name), reason: "an object has this key twice"}
		}
		d.members[i] = member
	}

	for i, member := range d.members {
		var bad *badPart
		dst, bad = d.parts[i].appendElement(dst, member)
		if bad != nil {
			return dst, bad.within(FieldStep(fields[i].Name))
		}
	}
	return dst, nil
}

// findField prefers the field that is spelled as a key is to one in another letter case.
func findField(fields []types.Field, key []byte) int {
	if i := slices.IndexFunc(fields, func(f types.Field) bool { return f.Name == string(key) }); i >= 0 {
		return i
	}
	return slices.IndexFunc(fields, func(f types.Field) bool { return strings.EqualFold(f.Name, string(key)) })
}

func (d *decoder) appendEntries(dst, object []byte) ([]byte, *badPart) {
	d.repeats.Close(0)
	for quoted, member := range jsontext.Children(object) {
		start := len(dst)
		var bad *badPart
		dst, bad = d.parts[0].appendElement(append(dst, types.MarkValue), quoted)
		if bad == nil {
			d.repeats.Add(dst[start:])
			dst, bad = d.parts[1].appendElement(dst, member)
		}
		if bad != nil {
			return dst, bad.within(FieldStep(string(jsontext.Unquote(quoted))))
		}
	}
	if d.repeats.Close(0) {
		return dst, &badPart{reason: "an object has a key twice"}
	}
	return dst, nil
}

// appendElement takes a value that is nil for null.
func (d *decoder) appendElement(dst, value []byte) ([]byte, *badPart) {
	if value == nil || value[0] == 'n' {
		return d.to.AppendElement(dst, types.Datum{Null: true}), nil
	}
	if !d.to.IsNested() {
		datum, bad := d.plainValue(value)
		return d.to.AppendElement(dst, datum), bad
	}

	dst, bad := d.appendParts(append(dst, types.MarkValue), value)
	if d.to.Kind != types.Struct {
		dst = append(dst, types.MarkEnd)
	}
	return dst, bad
}

func (d *decoder) plainValue(value []byte) (types.Datum, *badPart) {
	if value[0] == '"' && d.to.Kind != types.JSON {
		value = jsontext.Unquote(value)
	}
	switch {
	case d.to.Kind == types.Text || d.to.Kind == types.JSON:
		return types.Datum{Bytes: value}, nil
	case d.plain == nil:
		return d.cast(value)
	}

	x, ok := d.plain.parse(trim(value))
	if !ok {
		return types.Datum{}, d.misfit(value)
	}
	return types.Datum{Word: int64(x.Lo), High: x.Hi}, nil
}

// decodeAll is Convert for a type of spans.
func (p *Parser) decodeAll(dst, cells *vector.Vector, misfits []int32) []int32 {
	dst.Reset(cells.Len())
	for i := range cells.Len() {
		cell := cells.Bytes(i)
		if p.IsNull(cell) {
			dst.SetNull(i)
			continue
		}

		start := len(dst.Data)
		data, bad := p.decoder.appendCell(dst.Data, trim(cell))
		if bad != nil {
			dst.SetNull(i)
			misfits = append(misfits, int32(i))
			continue
		}
		dst.Data, dst.Words[i] = data, vector.Span(start, len(data)-start)
	}
	return misfits
}

// Explain names the part of a column's cell that does not fit p's nested type, and says why.
func (p *Parser) Explain(column string, cell []byte) string {
	_, bad := p.decoder.appendCell(nil, trim(cell))
	if bad == nil {
		bad = p.decoder.misfit(cell)
	}
	if bad.path == "" {
		return fmt.Sprintf("column %q: %s", column, bad.reason)
	}
	return PathOf(column, nil) + bad.path + ": " + bad.reason
}
