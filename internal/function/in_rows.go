package function

import (
	"slices"

	"mrsql/internal/fault"
	"mrsql/internal/types"
	"mrsql/internal/vector"
)

func inRowsFunction() Function {
	return Function{
		Names:     "in_rows",
		Args:      "value, list, …",
		Doc:       "As `(a, b) IN (…)`, with the rows given as one constant list for each value.",
		Example:   "in_rows(2, [1, 2], 'b', ['a', 'b'])",
		Result:    "true",
		seesNulls: true,
		overloads: one(takes(tAny, tAny).repeated().typed(comparedWithLists).gives(tBool, body{compile: inRows})),
	}
}

// comparedWithLists gives each value, and the elements of the list after it, the type in which they compare.
func comparedWithLists(s *Signature, args []Arg) error {
	for i := 0; i < len(args); i += 2 {
		if i+1 == len(args) || args[i+1].Type.Kind != tList {
			return fault.New(fault.Query, "in_rows takes a list after each value")
		}
		t, err := ComparisonType([]Arg{args[i], {Type: args[i+1].Type.Element()}})
		if err != nil {
			return err
		}
		s.Params[i], s.Params[i+1] = t, types.ListOf(t)
	}
	return nil
}

func inRows(c call) (Kernel, error) {
	s := &rowSet{}
	for i := 1; i < len(c.args); i += 2 {
		list := c.args[i].Const
		if list == nil || list.Null {
			return nil, fault.New(fault.Query, "the lists of in_rows must be constants, and not NULL")
		}

		column := vector.New(list.Type.Element())
		column.AppendElements([]byte(list.Text))
		s.members = append(s.members, column)
		if column.Len() != s.members[0].Len() {
			return nil, fault.New(fault.Query, "the lists of in_rows must be equally long")
		}
	}
	return s.test, nil
}

// rowSet tests rows against constant rows, its members. The answer is TRUE if a member equals the row, and
// else NULL if a member differs from it only where one of the two is NULL.
//
// The indexes are made when a row first needs them.
type rowSet struct {
	members []*vector.Vector
	// complete holds the keys of the members that have no NULL, and anyPartial tells whether there are others.
	complete   map[string]struct{}
	anyPartial bool
	byColumn   []columnIndex

	values []*vector.Vector
	key    []byte
}

// columnIndex finds members by their value in one column.
type columnIndex struct {
	byKey map[string][]int32
	nulls []int32
}

func (s *rowSet) test(out *vector.Vector, args []*vector.Vector) error {
	if s.complete == nil {
		s.indexRows()
	}
	s.values = s.values[:0]
	for i := 0; i < len(args); i += 2 {
		s.values = append(s.values, args[i])
	}

	for i := range out.Words {
		key, complete := s.keyOf(s.values, i)
		_, found := s.complete[string(key)]
		out.Words[i] = types.BoolWord(found)
		if !found && (s.anyPartial || !complete) && s.mayMatch(i) {
			out.SetNull(i)
		}
	}
	return nil
}

// keyOf returns bytes that are equal for equal rows, and whether the row has no NULL. They hold until the next call.
func (s *rowSet) keyOf(columns []*vector.Vector, i int) (key []byte, complete bool) {
	s.key, complete = s.key[:0], true
	for _, column := range columns {
		s.key = column.AppendKey(s.key, i, vector.Order{})
		complete = complete && !column.IsNull(i)
	}
	return s.key, complete
}

func (s *rowSet) indexRows() {
	s.complete = make(map[string]struct{}, s.members[0].Len())
	for member := range s.members[0].Len() {
		key, complete := s.keyOf(s.members, member)
		if complete {
			s.complete[string(key)] = struct{}{}
		} else {
			s.anyPartial = true
		}
	}
}

func (s *rowSet) indexColumns() {
	for c, column := range s.members {
		index := columnIndex{byKey: map[string][]int32{}}
		for member := range column.Len() {
			key, known := s.keyOf(s.members[c:c+1], member)
			if known {
				index.byKey[string(key)] = append(index.byKey[string(key)], int32(member))
			} else {
				index.nulls = append(index.nulls, int32(member))
			}
		}
		s.byColumn = append(s.byColumn, index)
	}
}

// mayMatch reports whether row i would equal a member if the NULLs of both were the right values. It tries
// only the members that the row's most telling column allows.
func (s *rowSet) mayMatch(i int) bool {
	if s.byColumn == nil {
		s.indexColumns()
	}

	var equal, unknown []int32
	allNull := true
	for c, index := range s.byColumn {
		key, known := s.keyOf(s.values[c:c+1], i)
		if !known {
			continue
		}
		found := index.byKey[string(key)]
		if allNull || len(found)+len(index.nulls) < len(equal)+len(unknown) {
			equal, unknown, allNull = found, index.nulls, false
		}
	}
	if allNull {
		return s.members[0].Len() > 0
	}

	agrees := func(member int32) bool { return s.agrees(i, int(member)) }
	return slices.ContainsFunc(equal, agrees) || slices.ContainsFunc(unknown, agrees)
}

// agrees reports whether row i and a member are equal wherever neither is NULL.
func (s *rowSet) agrees(i, member int) bool {
	for c, value := range s.values {
		column := s.members[c]
		if !value.IsNull(i) && !column.IsNull(member) && !vector.Same(value, i, column, member) {
			return false
		}
	}
	return true
}
