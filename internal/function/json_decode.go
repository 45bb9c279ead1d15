package function

import (
	"bytes"
	"fmt"

	"mrsql/internal/fault"
	"mrsql/internal/format/number"
	"mrsql/internal/jsontext"
	"mrsql/internal/types"
	"mrsql/internal/vector"
)

// decodingRules say what a jsonDecoder does with JSON that does not fit its type.
type decodingRules struct {
	// lenient makes NULL of each part that does not convert.
	lenient bool
	// needsAllFields refuses an object that lacks a field, and needsAllKeys one with a key that is no field.
	needsAllFields, needsAllKeys bool
	// exact is Conversion.Exact.
	exact bool
	// shaped is set if the JSON is compact, and is known to have the shape of the type.
	shaped bool
}

// jsonDecoder makes values of one type from valid JSON. It reuses its buffers, so it serves one goroutine.
type jsonDecoder struct {
	decodingRules
	to types.Type
	// parts decode a list's elements, a struct's fields, a map's keys and values, or the shape of shaped JSON.
	parts []*jsonDecoder
	// hasFlatObjects is set for a shaped list whose elements stay JSON, and hold nothing nested.
	hasFlatObjects bool

	// fieldNumbers and members belong to a struct; members holds each field's JSON in the present object.
	fieldNumbers map[string]int
	members      [][]byte

	// keys belongs to a map.
	keys keyChecker

	// read and scalar belong to a type that is read from text; scalar has one row.
	read   func(out *vector.Vector, i int, text []byte) bool
	scalar *vector.Vector

	buffer []byte
}

func newJSONDecoder(to types.Type, rules decodingRules) *jsonDecoder {
	d := &jsonDecoder{decodingRules: rules, to: to}
	var parts []types.Type
	switch {
	case to.Kind == types.List:
		parts = []types.Type{to.Element()}
		d.hasFlatObjects = rules.shaped && isFlatObject(to.Element())
	case to.Kind == types.Map:
		parts = types.Of(to.Element().Fields())
		d.keys.t = to
	case to.Kind == types.Struct:
		parts = types.Of(to.Fields())
		d.members = make([][]byte, len(parts))
		d.fieldNumbers = make(map[string]int, len(parts))
		for i, field := range to.Fields() {
			d.fieldNumbers[field.Name] = i
		}
	case to.IsShaped() && !rules.shaped:
		d.parts = []*jsonDecoder{newJSONDecoder(to.Opened(), decodingRules{exact: true})}
	case !to.HasSpans():
		d.read = Conversion{From: tText.Type(), To: to, Exact: rules.exact}.reader()
		d.scalar = vector.New(to)
	}

	for _, part := range parts {
		d.parts = append(d.parts, newJSONDecoder(part, rules))
	}
	return d
}

// set sets row i of out. A value that is nil counts as null.
func (d *jsonDecoder) set(out *vector.Vector, i int, value []byte) error {
	if isJSONNull(value) {
		out.SetNull(i)
		return nil
	}

	var bad *jsonMisfit
	if d.to.IsNested() {
		var data []byte
		data, bad = d.appendParts(out.Data, value)
		if bad == nil {
			return setAppended(out, i, data)
		}
	} else {
		var flat types.Datum
		flat, bad = d.flat(value)
		if bad == nil {
			out.SetDatum(i, flat)
			return checkSize(len(out.Data), out.TextLimit())
		}
	}

	if !d.lenient {
		return bad.fault()
	}
	out.SetNull(i)
	return nil
}

func (d *jsonDecoder) appendElement(dst, value []byte) ([]byte, *jsonMisfit) {
	if isJSONNull(value) {
		return append(dst, types.MarkNullLast), nil
	}
	longer, bad := d.appendValue(dst, value)
	if bad != nil && d.lenient {
		return append(dst, types.MarkNullLast), nil
	}
	return longer, bad
}

// appendValue appends an element that is not NULL.
func (d *jsonDecoder) appendValue(dst, value []byte) ([]byte, *jsonMisfit) {
	if !d.to.IsNested() {
		flat, bad := d.flat(value)
		return d.to.AppendElement(dst, flat), bad
	}
	dst, bad := d.appendParts(append(dst, types.MarkValue), value)
	if d.to.Kind != types.Struct {
		dst = append(dst, types.MarkEnd)
	}
	return dst, bad
}

// appendParts appends the bytes of a list, struct or map.
func (d *jsonDecoder) appendParts(dst, value []byte) ([]byte, *jsonMisfit) {
	switch {
	case d.to.Kind == types.List && value[0] == '[':
		return d.appendElements(dst, value)
	case d.to.Kind == types.Map && value[0] == '{':
		return d.appendEntries(dst, value)
	case d.to.Kind == types.Struct && value[0] == '{':
		return d.appendFields(dst, value)
	case d.to.Kind == types.Struct && d.lenient:
		return d.appendFields(dst, []byte("{}"))
	default:
		return dst, d.misfit(value, "")
	}
}

func (d *jsonDecoder) appendElements(dst, array []byte) ([]byte, *jsonMisfit) {
	if d.hasFlatObjects {
		if longer, ok := appendFlatObjects(dst, array); ok {
			return longer, nil
		}
	}

	position := 1
	for _, element := range jsontext.Children(array) {
		var bad *jsonMisfit
		dst, bad = d.parts[0].appendElement(dst, element)
		if bad != nil {
			return dst, bad.within(fmt.Sprintf("[%d]", position))
		}
		position++
	}
	return dst, nil
}

func (d *jsonDecoder) appendEntries(dst, object []byte) ([]byte, *jsonMisfit) {
	start := len(dst)
	for key, member := range jsontext.Children(object) {
		var bad *jsonMisfit
		dst, bad = d.parts[0].appendValue(append(dst, types.MarkValue), key)
		if bad == nil {
			dst, bad = d.parts[1].appendElement(dst, member)
		}
		if bad != nil {
			return dst, bad.within("." + string(jsontext.Unquote(key)))
		}
	}

	if !d.shaped {
		if err := d.keys.check(dst[start:]); err != nil {
			return dst, d.misfit(object, ": "+err.Error())
		}
	}
	return dst, nil
}

func (d *jsonDecoder) appendFields(dst, object []byte) ([]byte, *jsonMisfit) {
	if bad := d.findMembers(object); bad != nil {
		return dst, bad
	}
	for i, member := range d.members {
		if member == nil && d.needsAllFields {
			return dst, d.misfit(object, fmt.Sprintf(", since it lacks the key %q", d.to.Fields()[i].Name))
		}
		var bad *jsonMisfit
		dst, bad = d.parts[i].appendElement(dst, member)
		if bad != nil {
			return dst, bad.within("." + d.to.Fields()[i].Name)
		}
	}
	return dst, nil
}

// findMembers fills d.members. Keys mostly come in the order of the fields, so the next field is tried first.
func (d *jsonDecoder) findMembers(object []byte) *jsonMisfit {
	clear(d.members)
	fields := d.to.Fields()
	next := 0
	for key, member := range jsontext.Children(object) {
		name := jsontext.Unquote(key)
		field, known := next, true
		if next == len(fields) || fields[next].Name != string(name) {
			field, known = d.fieldNumbers[string(name)]
		}

		switch {
		case known && d.members[field] == nil:
			d.members[field], next = member, field+1
		case !known && d.needsAllKeys:
			return d.misfit(object, fmt.Sprintf(", which has no field %q", name))
		}
	}
	return nil
}

// flat decodes a value of a type that is not nested. Its bytes last until the next call.
func (d *jsonDecoder) flat(value []byte) (types.Datum, *jsonMisfit) {
	switch {
	case d.to.Kind == types.Null:
		return types.Datum{Null: true}, nil
	case d.to.Kind == types.Text && value[0] == '"':
		return types.Datum{Bytes: jsontext.Unquote(value)}, nil
	case d.to.Kind == types.Blob:
		return d.readBlob(value)
	case d.scalar != nil:
		return d.readScalar(value)
	case d.shaped:
		return types.Datum{Bytes: value}, nil
	}

	var bad *jsonMisfit
	if d.to.IsShaped() {
		d.buffer, bad = d.parts[0].appendParts(d.buffer[:0], value)
	}
	d.buffer = jsontext.AppendCompact(d.buffer[:0], value)
	return types.Datum{Bytes: d.buffer}, bad
}

func (d *jsonDecoder) readBlob(value []byte) (types.Datum, *jsonMisfit) {
	spelled := value
	if value[0] == '"' {
		spelled = jsontext.Unquote(value)
	}
	blob, ok := appendSpelledBytes(d.buffer[:0], spelled)
	if !ok {
		return types.Datum{}, d.misfit(value, "")
	}
	d.buffer = blob
	return types.Datum{Bytes: blob}, nil
}

func (d *jsonDecoder) readScalar(value []byte) (types.Datum, *jsonMisfit) {
	if d.to.Kind == types.Int {
		if n, ok := number.ParseInt(value); ok {
			return types.Datum{Word: n}, nil
		}
	}
	d.scalar.Reset(1)
	if d.read == nil || !d.read(d.scalar, 0, d.scalarText(value)) {
		return types.Datum{}, d.misfit(value, "")
	}
	return d.scalar.Datum(0), nil
}

var spelledBits = [2][]byte{[]byte("0"), []byte("1")}

// scalarText returns the text from which a value is read. Truth values and numbers convert to each other.
func (d *jsonDecoder) scalarText(value []byte) []byte {
	switch first := value[0]; {
	case first == '"':
		return bytes.TrimSpace(jsontext.Unquote(value))
	case (first == 't' || first == 'f') && (d.to.IsNumber() || d.to.Kind == types.Bool):
		return spelledBits[types.BoolWord(first == 't')]
	case d.to.Kind == types.Bool:
		if f, isNumber := number.ParseDouble(value); isNumber {
			return spelledBits[types.BoolWord(f != 0)]
		}
	}
	return value
}

// jsonMisfit is a part of a JSON value that does not convert. It is put into words only if it becomes an error.
type jsonMisfit struct {
	value        []byte
	to           types.Type
	path, reason string
}

func (d *jsonDecoder) misfit(value []byte, reason string) *jsonMisfit {
	return &jsonMisfit{value: value, to: d.to, reason: reason}
}

func (m *jsonMisfit) within(step string) *jsonMisfit {
	m.path = step + m.path
	return m
}

func (m *jsonMisfit) fault() error {
	place := ""
	if m.path != "" {
		place = " at " + m.path
	}
	return fault.New(fault.Data, "cannot read the JSON %s%s as %s%s", quote(string(m.value)), place, m.to, m.reason)
}
