package formattest

import (
	"slices"
	"strconv"

	"pgregory.net/rapid"

	"mrsql/internal/types"
	"mrsql/internal/vector"
)

var drawnJSON = []string{`null`, `1.10`, `"é"`, `[]`, `{"b":[1,{}],"a":null}`}

// NestedTable is like Table, with bytes, JSON, and lists, structs and maps up to four levels deep.
func NestedTable(t *rapid.T) ([]types.Field, *vector.Batch) {
	return tableOf(t, rapid.Custom(func(t *rapid.T) types.Type { return nestedType(t, 4) }))
}

func nestedType(t *rapid.T, depth int) types.Type {
	switch choice := rapid.IntRange(0, 3).Draw(t, "kind"); {
	case depth == 0 || choice == 3:
		return rapid.SampledFrom(slices.Concat(drawnTypes, []types.Type{types.Blob.Type(), types.JSON.Type()})).Draw(t, "leaf")
	case choice == 0:
		return types.ListOf(nestedType(t, depth-1))
	case choice == 1:
		key := rapid.SampledFrom([]types.Kind{types.Text, types.Int, types.Blob}).Draw(t, "key")
		return types.MapOf(key.Type(), nestedType(t, depth-1))
	}

	fields := make([]types.Field, rapid.IntRange(1, 3).Draw(t, "fields"))
	for i := range fields {
		fields[i] = types.Field{Name: "f" + strconv.Itoa(9-i), Type: nestedType(t, depth-1)}
	}
	return types.StructOf(fields)
}

// parts draws the bytes of a list, struct or map.
func parts(t *rapid.T, whole types.Type) (drawn []byte) {
	add := func(part types.Value) { drawn = part.Type.AppendElement(drawn, part.Datum()) }
	if whole.Kind == types.Struct {
		for _, field := range whole.Fields() {
			add(value(t, field.Type))
		}
		return drawn
	}

	keyType, valueType := whole.KeyAndValue()
	taken := map[types.Value]bool{}
	for range rapid.IntRange(0, 3).Draw(t, "length") {
		if whole.Kind == types.List {
			add(value(t, whole.Element()))
			continue
		}
		key := value(t, keyType)
		if key.Null || taken[key] {
			continue
		}
		taken[key] = true
		drawn = append(drawn, types.MarkValue)
		add(key)
		add(value(t, valueType))
	}
	return drawn
}
