package bind

import (
	"slices"
	"strings"

	"mrsql/internal/expr"
	"mrsql/internal/function"
	"mrsql/internal/types"
	"mrsql/plan/logical"
	"mrsql/sql/token"
)

// A collation exists only while binding. A call of collate marks a text, the mark passes to the texts and columns that
// are made of it, and whatever compares a marked text is given its collation_key instead.

// comparingFunctions compare their texts, and give none back.
var comparingFunctions = []string{
	"=", "<>", "<", "<=", ">", ">=", "is distinct from", "is not distinct from",
	"like", "ilike", "contains", "starts_with", "ends_with",
}

// indifferentFunctions compare no texts, so that a collation cannot change what they give.
var indifferentFunctions = append(strings.Fields(`collate collation_key || concat concat_ws coalesce ifnull if nvl2 try typeof
	lower upper initcap strip_accents reverse repeat lpad rpad left right substring length char_length strlen`),
	"is null", "is not null")

// collationOf returns the collation that some values share, or 0 if none has one.
func (b *binder) collationOf(at token.Pos, values ...*expr.Expr) function.Collation {
	if b.collations == nil {
		return 0
	}
	var shared function.Collation
	for _, e := range values {
		own := b.ownCollation(at, e)
		if own != 0 && shared != 0 && own != shared {
			b.failf(at, "the collations %s and %s cannot be combined; give both texts the same", shared, own)
		}
		shared = max(shared, own)
	}
	return shared
}

func (b *binder) ownCollation(at token.Pos, e *expr.Expr) function.Collation {
	switch {
	case e == nil || e.Type.Kind != types.Text || e.Op == expr.Call && e.Name == "collation_key":
		return 0
	case e.Op == expr.Column:
		return b.collations[e.Column]
	case e.Op == expr.Call && e.Name == "collate":
		c, _ := function.ParseCollation(e.Args[1].Value.Text) // Building the call has checked it.
		return c
	default:
		return b.collationOf(at, e.Args...)
	}
}

// inheritCollation gives a column the collation of the values that it is made of.
func (b *binder) inheritCollation(id expr.ColumnID, values ...*expr.Expr) {
	c := b.collationOf(0, values...)
	if c != 0 && b.typeOf(id).Kind == types.Text {
		b.collations[id] = c
	}
}

// refuseCollation fails if a value has a collation, which a use would drop.
func (b *binder) refuseCollation(at token.Pos, use string, values ...*expr.Expr) {
	c := b.collationOf(at, values...)
	if c != 0 {
		b.failf(at, "COLLATE %s is not supported in %s; collate its result, or use collation_key(text, '%[1]s')", c, use)
	}
}

// refuseCollatedColumns is refuseCollation for the columns of a query.
func (b *binder) refuseCollatedColumns(at token.Pos, use string, ids []expr.ColumnID) {
	for _, id := range ids {
		if b.collations[id] != 0 {
			b.refuseCollation(at, use, b.columns.Ref(id))
		}
	}
}

// collationKeys returns what is compared in place of some values.
func (b *binder) collationKeys(at token.Pos, values ...*expr.Expr) []*expr.Expr {
	c := b.collationOf(at, values...)
	if c == 0 {
		return values
	}
	keys := slices.Clone(values)
	for i, e := range values {
		if e.Type.Opened().IsNested() {
			b.refuseCollation(at, "a comparison with a nested value", values...)
		}
		if e.Type.IsTextual() {
			keys[i] = b.plainCall(at, "collation_key", e, text(c.String()))
		}
	}
	return keys
}

func (b *binder) collationKey(at token.Pos, e *expr.Expr) *expr.Expr {
	return b.collationKeys(at, e)[0]
}

// collatedArguments returns the arguments of a scalar function as their collation has it see them.
func (b *binder) collatedArguments(at token.Pos, name string, args []*expr.Expr) []*expr.Expr {
	if name == "collate" && b.collations == nil {
		b.collations = map[expr.ColumnID]function.Collation{}
	}
	if b.collations == nil || function.Lookup(name) == nil {
		return args
	}
	name = firstName(name)
	switch {
	case slices.Contains(comparingFunctions, name):
		return b.collationKeys(at, args...)
	case !slices.Contains(indifferentFunctions, name):
		b.refuseCollation(at, name, args...)
	}
	return args
}

// refuseNestedCollation fails if e puts a collated text where its mark would be lost.
func (b *binder) refuseNestedCollation(at token.Pos, e *expr.Expr, args []*expr.Expr) {
	if e.Type.IsNested() {
		b.refuseCollation(at, "a list, a struct or a map", args...)
	}
}

// collatedAggregate restates an aggregate whose arguments may have a collation.
func (b *binder) collatedAggregate(at token.Pos, name string, args []*expr.Expr) (string, []*expr.Expr) {
	switch {
	case b.collationOf(at, args...) == 0:
	case name == "count":
		return name, b.collationKeys(at, args...)
	case (name == "min" || name == "max") && len(args) == 1:
		// The text itself settles ties, so that the answer does not depend on the order of the rows.
		key := b.plainCall(at, "||", b.collationKey(at, args[0]), text("\x00"))
		return "arg_" + name, []*expr.Expr{args[0], b.plainCall(at, "||", key, args[0])}
	default:
		b.refuseCollation(at, name, args...)
	}
	return name, args
}

// leastSpelling returns the call that picks which of a group's texts, equal under their collation, stands for it.
func (b *binder) leastSpelling(at token.Pos, e *expr.Expr) logical.AggregateCall {
	return b.resolve(at, "min", []*expr.Expr{e}, nil)
}

// addCollatedKey groups by the key of a collated text, and returns that key's index.
func (k *block) addCollatedKey(at token.Pos, name string, e *expr.Expr) int {
	k.spellings = append(k.spellings, logical.Assignment{ID: k.addCall(k.leastSpelling(at, e)), Expr: e})
	return k.addKey(at, name, k.collationKey(at, e))
}

// spellingOf returns the column that stands for e after GROUP BY e or GROUP BY e COLLATE …, or 0.
func (g *grouping) spellingOf(e *expr.Expr) expr.ColumnID {
	for _, spelling := range g.spellings {
		key := spelling.Expr
		if expr.Equal(key, e) || key.Op == expr.Call && key.Name == "collate" && expr.Equal(key.Args[0], e) {
			return spelling.ID
		}
	}
	return 0
}

// distinctColumn makes a column a key of DISTINCT, and returns the column that then holds its values.
func (b *binder) distinctColumn(node *logical.Aggregate, name string, id expr.ColumnID) expr.ColumnID {
	value, kept := b.columns.Ref(id), b.derive(name, id)
	if b.collations[id] == 0 {
		node.Keys = append(node.Keys, logical.Assignment{ID: kept, Expr: value})
		return kept
	}
	key, spelling := b.collationKey(0, value), b.leastSpelling(0, value)
	spelling.ID = kept
	node.Keys = append(node.Keys, logical.Assignment{ID: b.define(name, key), Expr: key})
	node.Calls = append(node.Calls, spelling)
	return kept
}

// collatedGroups returns groups with the key of each collated text in its place, and the node that computes those.
func (b *binder) collatedGroups(input logical.Node, groups []expr.ColumnID) (logical.Node, []expr.ColumnID) {
	groups = slices.Clone(groups)
	for i, id := range groups {
		if b.collations[id] != 0 {
			key := b.collationKey(0, b.columns.Ref(id))
			groups[i] = b.define(b.describe(key), key)
			input = &logical.Project{Input: input, Columns: []logical.Assignment{{ID: groups[i], Expr: key}}}
		}
	}
	return input, groups
}
