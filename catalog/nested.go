package catalog

import (
	"slices"
	"strings"

	"mrsql/catalog/sniff"
	"mrsql/catalog/source"
	"mrsql/internal/types"
)

// jsonShape is what the files so far say of the objects and arrays in a column.
type jsonShape struct {
	// shape is nil if they have none.
	shape *sniff.Shape
	files int64
	// plain is set if some file has other values in the column.
	plain bool
}

// placesPerFile exceeds the size of a file, so that fields stand in the order of the files that first have them.
const placesPerFile = 1 << 42

func (j *jsonShape) add(field *source.Field, shaper *sniff.Shaper) {
	if field.Shape == nil {
		j.plain = j.plain || field.Profile.Type().Kind != types.Null
		return
	}
	if j.shape == nil {
		j.shape = shaper.NewShape()
	}
	j.shape.Merge(field.Shape, j.files*placesPerFile)
	j.files++
}

// columnType returns JSON, with a shape unless the values are uneven.
func (j *jsonShape) columnType(sampled bool) types.Type {
	if j.plain {
		return types.JSON.Type().From(types.Legacy)
	}
	return types.JSONOf(j.shape.Type(sampled)).From(types.Legacy)
}

// commonNested returns the type that holds the values of two stored lists, two structs or two maps.
func commonNested(a, b types.Type) types.Type {
	if a.Kind == types.List {
		return types.ListOf(CommonType(a.Element(), b.Element())).From(a.Origin)
	}
	if a.Kind == types.Map {
		aKey, aValue := a.KeyAndValue()
		bKey, bValue := b.KeyAndValue()
		return types.MapOf(CommonType(aKey, bKey), CommonType(aValue, bValue)).From(a.Origin)
	}
	return types.StructOf(commonFields(a.Fields(), b.Fields())).From(a.Origin)
}

// commonFields matches fields by name, in any letter case unless one of the structs tells names apart by it.
func commonFields(a, b []types.Field) []types.Field {
	common := slices.Clone(a)
	for _, field := range b {
		i := indexOfField(a, field.Name)
		if i < 0 {
			i = slices.IndexFunc(a, func(f types.Field) bool {
				return strings.EqualFold(f.Name, field.Name) && indexOfField(b, f.Name) < 0
			})
		}

		if i < 0 {
			common = append(common, field)
		} else {
			common[i].Type = CommonType(common[i].Type, field.Type)
		}
	}
	return common
}

func indexOfField(fields []types.Field, name string) int {
	return slices.IndexFunc(fields, func(f types.Field) bool { return f.Name == name })
}
