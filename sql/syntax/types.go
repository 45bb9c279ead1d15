package syntax

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"mrsql/internal/fault"
	"mrsql/internal/types"
	"mrsql/sql/token"
)

// typeNames maps each name of a type to the type that holds its values.
var typeNames = func() map[string]types.Type {
	names := map[string]types.Type{}
	for t, spellings := range map[types.Type]string{
		types.Bool.Type(): "boolean bool logical",
		types.Int.Type(): `bigint integer int smallint tinyint mediumint int1 int2 int4 int8 int16 int32 int64
			long short signed utinyint usmallint uinteger`,
		types.DecimalOf(20, 0): "ubigint",
		types.HugeInt:          "hugeint int128",
		types.DecimalOf(18, 3): "decimal numeric dec",
		types.Double.Type():    "double float real float4 float8",
		types.Date.Type():      "date",
		types.Time.Type():      "time",
		types.Timestamp.Type(): "timestamp datetime timestamptz timestamp_us",
		types.Interval.Type():  "interval",
		types.Text.Type():      "text varchar char character bpchar string nvarchar varchar2 uuid",
		types.JSON.Type():      "json",
		types.Blob.Type():      "blob bytea binary varbinary",
	} {
		for name := range strings.FieldsSeq(spellings) {
			names[name] = t
		}
	}
	return names
}()

// ReadType reads the name of a type.
func ReadType(c *token.Cursor) types.Type { return readType(c, types.MaxDepth) }

// readType reads a type that nests at most room levels deep.
func readType(c *token.Cursor, room int) types.Type {
	at := c.Pos()
	var t types.Type
	switch {
	case strings.EqualFold(c.Peek(0).Value, "null") && (room < types.MaxDepth || c.Peek(1).Key() == "["):
		c.Name("a type") // A part of which nothing is known, as in the type of [].
	case !AtNestedType(c):
		t = readPlainType(c)
	case room == 0:
		c.Fail(at, TypeTooDeep())
	case c.Accept("map", "("):
		t = readMapType(c, room-1)
	default:
		t = readStructType(c, room-1)
	}

	for c.Accept("[", "]") || c.Accept("array", "[", "]") || c.Accept("array") {
		t = types.ListOf(t)
		if t.Depth() > room {
			c.Fail(at, TypeTooDeep())
		}
	}
	if c.At("[") && c.Peek(1).Kind == token.Number && c.Peek(2).Key() == "]" {
		c.Failf(c.Pos(), "an array of a fixed size is not supported; write type[] for a list, or (x::type)[n] for a subscript")
	}
	return t
}

// AtNestedType reports whether STRUCT(…) or MAP(…) comes next, where a type is due.
func AtNestedType(c *token.Cursor) bool {
	return c.At("struct", "(") || c.At("row", "(") || c.At("map", "(")
}

// TypeTooDeep returns the error for a type that nests past types.MaxDepth.
func TypeTooDeep() error {
	return fault.New(fault.TooLarge, "lists, structs and maps are nested deeper than the limit of %d", types.MaxDepth)
}

func readMapType(c *token.Cursor, room int) types.Type {
	key := readType(c, room)
	c.Expect(",")
	value := readType(c, room)
	c.Expect(")")
	return types.MapOf(key, value)
}

func readStructType(c *token.Cursor, room int) types.Type {
	c.Next()
	c.Expect("(")
	var fields []types.Field
	seen := map[string]bool{}
	for more := true; more; more = c.Accept(",") && !c.At(")") {
		at, name := c.Pos(), c.Name("the name of a field")
		if seen[strings.ToLower(name)] {
			c.Failf(at, "the struct has the field %q twice", name)
		}
		seen[strings.ToLower(name)] = true
		fields = append(fields, types.Field{Name: name, Type: readType(c, room)})
	}
	c.Expect(")")
	return types.StructOf(fields)
}

func readPlainType(c *token.Cursor) types.Type {
	at, name := c.Pos(), strings.ToLower(c.Name("a type"))
	t, known := typeNames[name]
	if !known {
		c.Failf(at, "the type %s is not supported%s", name, fault.Suggest(name, slices.Sorted(maps.Keys(typeNames))))
	}
	switch name {
	case "double":
		c.Accept("precision")
	case "char", "character":
		c.Accept("varying")
	case "signed":
		c.Accept("integer")
	}
	if c.Accept("(") {
		t = readTypeSize(c, t, at)
	}
	if !c.Accept("without", "time", "zone") && t.Kind == types.Timestamp {
		c.Accept("with", "time", "zone")
	}
	return t
}

// readTypeSize reads the rest of (n) or (p, s). As in DuckDB, the length of a text type means nothing.
func readTypeSize(c *token.Cursor, t types.Type, at token.Pos) types.Type {
	size, scale := readSize(c), 0
	switch {
	case t.Kind == types.Decimal:
		if c.Accept(",") {
			scale = readSize(c)
		}
		if size < 1 || size > types.MaxDigits || scale > size {
			c.Failf(at, "a DECIMAL has 1 to %d digits, and no more of them after the point", types.MaxDigits)
		}
		t = types.DecimalOf(size, scale)
	case (t.Kind == types.Timestamp || t.Kind == types.Time) && size != 6:
		c.Failf(at, "%s(%d) is not supported: times hold microseconds", t, size)
	}
	c.Expect(")")
	return t
}

func readSize(c *token.Cursor) int {
	n, err := strconv.Atoi(c.Peek(0).Value)
	if c.Peek(0).Kind != token.Number || err != nil {
		c.Expected("a whole number")
	}
	c.Next()
	return n
}

// ParseType reads a type from the text of an option. Its error has no place.
func ParseType(text string) (types.Type, error) {
	c := token.NewCursor(token.Source(text), token.Lex(token.Source(text)))
	t := ReadType(c)
	if c.Err() != nil && fault.KindOf(c.Err()) == fault.TooLarge {
		return t, TypeTooDeep()
	}
	if c.Err() != nil || !c.Done() {
		return t, fault.New(fault.Query, "%.40q is not a type%s", text, fault.Suggest(text, slices.Sorted(maps.Keys(typeNames))))
	}
	return t, nil
}

// IsTypeName reports whether a word in lower case starts a type.
func IsTypeName(word string) bool {
	_, known := typeNames[word]
	return known
}
