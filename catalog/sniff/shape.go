package sniff

import (
	"cmp"
	"maps"
	"slices"

	"mrsql/internal/types"
)

const (
	// mostFields is the most keys of a struct. Objects with more are maps.
	mostFields = 500
	// mostShapes bounds the fields, at all depths, of the columns of one Shaper.
	mostShapes = 1 << 14
	// Objects with manyKeys, of which the average one has less than one in sparseness, are maps if their values are alike.
	manyKeys   = 32
	sparseness = 10
)

// Shaper makes the shapes of some columns, and bounds their memory. It is not safe for concurrent use, nor are they.
type Shaper struct {
	profiler *Profiler
	fields   int
}

// NewShaper returns a shaper that has made no shape yet.
func NewShaper() *Shaper { return &Shaper{profiler: NewProfiler(Style{Unformatted: true})} }

// NewShape returns a shape of which nothing was seen.
func (s *Shaper) NewShape() *Shape { return &Shape{shaper: s, plain: Column{profiler: s.profiler}} }

// Shape gathers what the JSON values at one path show.
type Shape struct {
	shaper *Shaper
	// plain is of the values that are neither objects nor arrays.
	plain Column
	// uneven is set if the values have no one shape. Nothing else is then kept.
	uneven bool
	// element is set by an array.
	element *Shape

	// objects and members count the objects and their keys.
	objects, members int64
	// fields are by key, until the objects are taken for maps and value stands for them all.
	fields map[string]*shapeField
	value  *Shape
}

type shapeField struct {
	*Shape
	name string
	// place is where the key was first seen, and orders the fields.
	place int64
}

// IsUneven reports whether no further value can matter.
func (s *Shape) IsUneven() bool { return s.uneven }

// MakeUneven gives up on the values having a shape.
func (s *Shape) MakeUneven() {
	s.shaper.fields -= s.countFields()
	*s = Shape{shaper: s.shaper, uneven: true}
}

func (s *Shape) countFields() int {
	if s == nil {
		return 0
	}
	count := len(s.fields) + s.element.countFields() + s.value.countFields()
	for _, field := range s.fields {
		count += field.countFields()
	}
	return count
}

// Plain returns the column that takes the values which are neither objects nor arrays.
func (s *Shape) Plain() *Column { return &s.plain }

// AddArray notes an array, and returns the shape that takes its elements.
func (s *Shape) AddArray() *Shape {
	if s.element == nil {
		s.element = s.shaper.NewShape()
	}
	return s.element
}

// AddObject notes an object.
func (s *Shape) AddObject() { s.objects++ }

// AddMember notes a key of an object at a place in the file, and returns the shape that takes its value.
func (s *Shape) AddMember(key []byte, place int64) *Shape {
	s.members++
	if field, known := s.fields[string(key)]; known {
		return field.Shape
	}
	return s.field(string(key), place)
}

// field returns the shape of a key's values. A field cannot go without a name, so that key makes a map too.
func (s *Shape) field(name string, place int64) *Shape {
	if field, known := s.fields[name]; known {
		field.place = min(field.place, place)
		return field.Shape
	}
	if s.value != nil || name == "" || len(s.fields) == mostFields || s.shaper.fields >= mostShapes {
		return s.makeMap()
	}

	if s.fields == nil {
		s.fields = map[string]*shapeField{}
	}
	s.shaper.fields++
	s.fields[name] = &shapeField{Shape: s.shaper.NewShape(), name: name, place: place}
	return s.fields[name].Shape
}

// makeMap takes the objects for maps, and returns the shape of their values.
func (s *Shape) makeMap() *Shape {
	if s.value != nil {
		return s.value
	}

	s.shaper.fields -= s.countFields() - s.element.countFields()
	fields := s.orderedFields()
	s.fields, s.value = nil, s.shaper.NewShape()
	for _, field := range fields {
		s.value.Merge(field.Shape, 0)
	}
	return s.value
}

func (s *Shape) orderedFields() []*shapeField {
	return slices.SortedFunc(maps.Values(s.fields), func(a, b *shapeField) int {
		return cmp.Or(cmp.Compare(a.place, b.place), cmp.Compare(a.name, b.name))
	})
}

// Merge takes in what another shape saw, whose places count from an offset on. The two share nothing afterwards.
func (s *Shape) Merge(other *Shape, offset int64) {
	if other.uneven {
		s.MakeUneven()
	}
	if s.uneven {
		return
	}

	s.plain.Merge(&other.plain)
	s.objects += other.objects
	s.members += other.members
	if other.element != nil {
		s.AddArray().Merge(other.element, offset)
	}
	if other.value != nil {
		s.makeMap().Merge(other.value, offset)
	}
	for _, field := range other.orderedFields() {
		s.field(field.name, offset+field.place).Merge(field.Shape, offset)
	}
}

// Type returns the list, struct, map or plain type that holds every value, or JSON if they are uneven.
// sampled says that some rows were not seen.
func (s *Shape) Type(sampled bool) types.Type {
	isPlain, isArray, isObject := s.plain.values > 0, s.element != nil, s.objects > 0
	switch {
	case s.uneven, isPlain && (isArray || isObject), isArray && isObject:
		return types.JSON.Type()
	case isArray:
		return types.ListOf(s.element.Type(sampled))
	case isObject:
		return s.objectType(sampled)
	}

	profile := s.plain.Profile("")
	profile.Sampled = sampled
	if profile.Family == Dates && profile.Pattern != isoPattern {
		return types.Text.Type() // a type does not say how its dates are written
	}
	return profile.Type()
}

func (s *Shape) objectType(sampled bool) types.Type {
	var fields []types.Field
	for _, field := range s.orderedFields() {
		fields = append(fields, types.Field{Name: field.name, Type: field.Type(sampled)})
	}

	isSparse := len(fields) >= manyKeys && s.members*sparseness < s.objects*int64(len(fields))
	if len(fields) == 0 || isSparse && areAlike(fields) {
		return types.MapOf(types.Text.Type(), s.makeMap().Type(sampled))
	}
	return types.StructOf(fields)
}

// areAlike reports whether the fields that have values are all of one kind or family.
func areAlike(fields []types.Field) bool {
	var first types.Type
	for _, field := range fields {
		t := field.Type
		switch {
		case first.Kind == types.Null:
			first = t
		case t.Kind != types.Null && t.Kind != first.Kind && (FamilyOf(t) == 0 || FamilyOf(t) != FamilyOf(first)):
			return false
		}
	}
	return true
}
