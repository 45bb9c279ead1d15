package tidb

import (
	"mrsql/internal/types"
	"mrsql/sql/token"
)

// Role is what a placeholder stands for.
type Role uint8

// The roles. Those shown with arguments are markers.
const (
	// None is the role of a node that is no placeholder.
	None Role = iota

	Column // Name
	Number // Text
	String // Text
	Bool   // Text
	Null
	Param    // N, from 0
	Literals // all the items of a long IN or VALUES: the text from At to N, which Query.Literals reads

	Call      // Text(arguments and modifiers); the marks inside it end before the mark N
	Cast      // (value), to Type
	Subscript // (list, index)
	Operator  // Text is the function that it calls
	Pattern   // x BETWEEN mark AND pattern: Text is the function that matches, or "in"
	Escape    // pattern | mark | character

	SortKey   // (key), or () for ALL
	Filter    // (condition)
	Over      // (Partition, SortKey and Bound markers); Text names the window that it extends
	Partition // (keys)
	Bound     // (offset) or (); N is its logical.BoundKind, Text its frame's unit

	Item       // the alias of a select item: Text, which is the item's own unless Aliased
	Star       // (Replace and Rename markers) of the table Qualifier, without Names
	Replace    // (value) for the column Name
	Rename     // (): the column Name becomes Names[0]
	DistinctOn // (keys), before the select items
	ByName     // (), before the select items of a branch of UNION BY NAME
	Row        // (values): a select item that is a row of VALUES
	Nested     // (query): the select item of a query in parentheses

	GroupAll
	GroupList    // (keys)
	Rollup       // (keys and lists)
	Cube         // (keys and lists)
	GroupingSets // (any of these four, and keys)

	Clauses // (Having, Window and Qualify markers), in the place of HAVING
	Having  // (condition)
	Window  // (Over), named Text
	Qualify // (condition)
	Limit   // (count), in ORDER BY
	Offset  // (count), in ORDER BY

	OneRow    // the table of a query without FROM
	Table     // Text
	Files     // Reader
	Generator // Text(arguments): the select item of a table function
	Alias     // Text, with the columns Names: of a table or a WITH query
	Join      // (condition) or (), in the place of ON; N is its logical.JoinKind, Names its USING
)

// Flags qualify a mark.
type Flags uint16

// The flags.
const (
	Distinct Flags = 1 << iota
	IgnoreNulls
	WithinGroup
	// StarArgument marks count(*).
	StarArgument
	Try
	// IgnoreCase marks the Pattern of ~*.
	IgnoreCase
	Descending
	NullsFirst
	Aliased
	Natural
	// DoubleQuoted marks a name that may have been meant as a string.
	DoubleQuoted
	// ToJSON marks a Cast to JSON, whose Type is TEXT.
	ToJSON
	// Ordinality marks a Generator whose rows are numbered.
	Ordinality
)

// Name is a name as the user spelled it, and where.
type Name struct {
	Qualifier, Text string
	At              token.Pos
}

// Mark is what one placeholder stands for. Its Role says which fields are set.
type Mark struct {
	Name
	Names  []Name
	Reader *Reader
	N      int32
	Type   types.Type
	Flags  Flags
	Role   Role
}

// Has reports whether a flag is set.
func (m *Mark) Has(flag Flags) bool { return m.Flags&flag != 0 }
