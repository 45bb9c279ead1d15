package bind

import (
	"iter"
	"slices"

	"mrsql/internal/expr"
	"mrsql/internal/types"
	"mrsql/internal/vector"
	"mrsql/sql/syntax"
	"mrsql/sql/token"
)

// inList binds IN (a, b, …), without its NOT.
func (k *block) inList(node *syntax.InList) *expr.Expr {
	row := k.expressions(rowOf(node.Value))
	if len(row) == 1 {
		return k.oneOf(node.Pos(), row[0], k.listedValues(node))
	}
	return k.oneOfRows(node.Pos(), row, k.listedRows(node))
}

func (b *binder) oneOf(at token.Pos, x *expr.Expr, list []*expr.Expr) *expr.Expr {
	if b.collations != nil {
		keys := b.collationKeys(at, append([]*expr.Expr{x}, list...)...)
		x, list = keys[0], keys[1:]
	}
	b.noteRespelled(x, list)
	e, err := expr.NewIn(x, list...)
	return b.built(at, e, err, append(list, x)...)
}

// listedValues binds the list of x IN (…).
func (k *block) listedValues(in *syntax.InList) (values []*expr.Expr) {
	if in.Literals == nil {
		return k.expressions(in.List)
	}
	for at, row := range k.literalRows(in.Literals) {
		values = append(values, k.packed(at, row))
	}
	return values
}

// listedRows binds the list of (x, y) IN (…), a row at a time, each with its place.
func (k *block) listedRows(in *syntax.InList) iter.Seq2[token.Pos, []*expr.Expr] {
	if in.Literals != nil {
		return k.literalRows(in.Literals)
	}
	return func(yield func(token.Pos, []*expr.Expr) bool) {
		for _, node := range in.List {
			if !yield(node.Pos(), k.expressions(rowOf(node))) {
				return
			}
		}
	}
}

// fewRows is how many rows of a list are compared one by one, which tells the planner the most.
const fewRows = 16

// oneOfRows tests whether a row equals any of some others. Those of a long list that are constant are looked up.
func (k *block) oneOfRows(at token.Pos, row []*expr.Expr, list iter.Seq2[token.Pos, []*expr.Expr]) *expr.Expr {
	row = k.repeatables(row)

	var matches []*expr.Expr
	var sets []*rowSet
	for at, candidate := range list {
		match := k.rowsEqual(at, row, candidate)
		if k.err != nil {
			return null
		}
		if len(matches) < fewRows || !comparesWithConstants(match, len(row)) {
			matches = append(matches, match)
			continue
		}

		i := slices.IndexFunc(sets, func(s *rowSet) bool { return s.takes(match) })
		if i < 0 {
			i, sets = len(sets), append(sets, newRowSet(match))
		}
		sets[i].add(match)
	}

	var lookups []*expr.Expr
	for _, set := range sets {
		var others []*expr.Expr
		for _, match := range matches {
			if comparesWithConstants(match, len(row)) && set.takes(match) {
				set.add(match)
			} else {
				others = append(others, match)
			}
		}
		matches = others
		lookups = append(lookups, k.lookUp(at, set))
	}
	return expr.NewOr(append(lookups, matches...)...)
}

// comparesWithConstants reports whether match is x = constant AND y = constant…, in types that a list can hold.
func comparesWithConstants(match *expr.Expr, width int) bool {
	if match.Op != expr.And || len(match.Args) != width {
		return false
	}
	for _, pair := range match.Args {
		if pair.Op != expr.Call || pair.Name != "=" || pair.Args[1].Op != expr.Const {
			return false
		}
		if kind := pair.Args[1].Type.Kind; kind == types.List || kind == types.Null {
			return false
		}
	}
	return true
}

// rowSet is the constant rows that are compared with a row in the same types, as a column for each of its values.
type rowSet struct {
	values  []*expr.Expr
	columns []*vector.Vector
}

func newRowSet(match *expr.Expr) *rowSet {
	s := &rowSet{}
	for _, pair := range match.Args {
		s.values = append(s.values, pair.Args[0])
		s.columns = append(s.columns, vector.New(pair.Args[1].Type))
	}
	return s
}

func (s *rowSet) takes(match *expr.Expr) bool {
	return slices.EqualFunc(s.values, match.Args, func(value, pair *expr.Expr) bool { return expr.Equal(value, pair.Args[0]) })
}

func (s *rowSet) add(match *expr.Expr) {
	for i, pair := range match.Args {
		s.columns[i].AppendValue(pair.Args[1].Value)
	}
}

// lookUp tests a row against a set. The IN of each column changes no answer, but it drops most rows cheaply, and the
// planner can move it to that column's table and skip files by it.
func (b *binder) lookUp(at token.Pos, s *rowSet) *expr.Expr {
	var tests, args []*expr.Expr
	for i, column := range s.columns {
		tests = append(tests, b.oneOf(at, s.values[i], distinctConstants(column)))
		args = append(args, s.values[i], listConstant(column))
	}
	return expr.NewAnd(append(tests, b.call(at, "in_rows", args...))...)
}

func distinctConstants(column *vector.Vector) (constants []*expr.Expr) {
	seen := map[types.Value]bool{}
	for i := range column.Len() {
		value := column.Value(i)
		if !seen[value] {
			seen[value] = true
			constants = append(constants, expr.NewConst(value))
		}
	}
	return constants
}

func listConstant(column *vector.Vector) *expr.Expr {
	var list []byte
	for i := range column.Len() {
		list = column.AppendElement(list, i)
	}
	return expr.NewConst(types.Value{Type: types.ListOf(column.Type), Text: string(list)})
}
