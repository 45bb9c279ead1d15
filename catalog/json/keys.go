package json

import (
	"mrsql/catalog/sniff"
	"mrsql/internal/format/cell"
	"mrsql/internal/format/jsonl"
	"mrsql/internal/jsontext"
	"mrsql/internal/types"
)

// keySet gathers the keys that it is shown, and what their values are like.
type keySet struct {
	profiler *sniff.Profiler
	shaper   *sniff.Shaper
	// formatted is set if the user gave a format for dates, which may be all digits.
	formatted bool
	keys      []keyValues
	numbers   map[string]int
	// unplaced is set while the cells are from a place whose line and offset are not known.
	unplaced bool
	// place grows with each nested key, from the offset of its cell on.
	place   int64
	repeats jsontext.Repeats
}

type keyValues struct {
	name   string
	offset int64
	// values takes every value as a cell, and shape, which is nil until there is one, the objects and arrays.
	values sniff.Column
	shape  *sniff.Shape
	// plain is set by a value that is none of those, nor null.
	plain bool
}

func newKeySet(r *Reader) *keySet {
	style := sniff.Style{DateFormat: r.DateFormat, TimestampFormat: r.TimestampFormat}
	return &keySet{
		profiler: sniff.NewProfiler(style), shaper: sniff.NewShaper(),
		formatted: r.DateFormat+r.TimestampFormat != "", numbers: map[string]int{},
	}
}

func (k *keySet) Key(name string, offset int64) int {
	n, known := k.numbers[name]
	if !known {
		n, k.numbers[name] = len(k.keys), len(k.keys)
		k.keys = append(k.keys, keyValues{name: name, offset: offset, values: k.profiler.Columns(1)[0]})
	}
	k.keys[n].offset = min(k.keys[n].offset, offset)
	return n
}

func (k *keySet) Cell(key int, kind jsonl.Kind, text []byte, line, offset int64) {
	seen := &k.keys[key]
	if kind == jsonl.Nested {
		k.place = max(k.place, offset)
		k.addValue(k.shapeOf(seen), text, 0)
	} else if kind != jsonl.Null {
		seen.plain = true
	}

	if k.unplaced {
		line = 0
	}
	k.addCell(&seen.values, kind, text, line)
}

func (k *keySet) shapeOf(seen *keyValues) *sniff.Shape {
	if seen.shape == nil {
		seen.shape = k.shaper.NewShape()
	}
	return seen.shape
}

func (k *keySet) addCell(values *sniff.Column, kind jsonl.Kind, text []byte, line int64) {
	switch {
	case kind == jsonl.Null || values.PlainText():
		return
	case kind == jsonl.Number:
		text = jsonl.Respell(text)
	case kind == jsonl.String && !jsonl.MayBeTyped(text, k.formatted || !isNumber(text)):
		values.AddString(text, line)
		return
	}
	values.Add(text, line)
}

func isNumber(text []byte) bool {
	_, ok := cell.Marks{}.Measure(text)
	return ok
}

// addValue shows a shape a value that lies within so many objects and arrays of its column.
func (k *keySet) addValue(shape *sniff.Shape, value []byte, depth int) {
	kind := jsonl.KindOf(value)
	switch {
	case shape.IsUneven():
	case kind == jsonl.String:
		k.addCell(shape.Plain(), kind, jsontext.Unquote(value), 0)
	case kind != jsonl.Nested:
		k.addCell(shape.Plain(), kind, value, 0)
	case depth == types.MaxDepth:
		shape.MakeUneven()
	case value[0] == '{':
		k.addObject(shape, value, depth)
	default:
		elements := shape.AddArray()
		for _, element := range jsontext.Children(value) {
			k.addValue(elements, element, depth+1)
		}
	}
}

// addObject takes an object that has a key twice for uneven, as a struct or a map would lose one of the values.
func (k *keySet) addObject(shape *sniff.Shape, object []byte, depth int) {
	shape.AddObject()
	mark := k.repeats.Open()
	for quoted, value := range jsontext.Children(object) {
		key := jsontext.Unquote(quoted)
		k.repeats.Add(key)
		k.place++
		k.addValue(shape.AddMember(key, k.place), value, depth+1)
	}
	if k.repeats.Close(mark) {
		shape.MakeUneven()
	}
}

// merge takes in what another set saw of the same file.
func (k *keySet) merge(other *keySet) {
	for i := range other.keys {
		theirs := &other.keys[i]
		n := k.Key(theirs.name, theirs.offset)
		ours := &k.keys[n]
		ours.values.Merge(&theirs.values)
		ours.plain = ours.plain || theirs.plain
		if theirs.shape != nil {
			k.shapeOf(ours).Merge(theirs.shape, 0)
		}
	}
}

// finalShape returns the shape of all the key's values, or nil if none is an object or an array.
func (v *keyValues) finalShape() *sniff.Shape {
	if v.shape != nil && v.plain {
		v.shape.MakeUneven()
	}
	return v.shape
}
