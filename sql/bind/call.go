package bind

import (
	"slices"
	"strings"

	"github.com/pingcap/tidb/pkg/parser/ast"

	"mrsql/internal/expr"
	"mrsql/internal/function"
	"mrsql/internal/types"
	"mrsql/sql/tidb"
)

// functionCall is a call, with its modifiers told apart from its arguments.
type functionCall struct {
	*tidb.Mark
	name         string
	args, order  []ast.ExprNode
	filter, over ast.ExprNode
}

func (b *binder) splitCall(mark *tidb.Mark, nodes []ast.ExprNode) functionCall {
	c := functionCall{Mark: mark, name: mark.Text}
	for _, node := range nodes {
		switch modifier, inner := b.text.Marker(node); modifier.Role {
		case tidb.SortKey:
			c.order = append(c.order, node)
		case tidb.Filter:
			c.filter = inner[0]
		case tidb.Over:
			c.over = node
		default:
			c.args = append(c.args, node)
		}
	}
	return c
}

// modifier names something that c has and a scalar function cannot take, or is "".
func (c functionCall) modifier() string {
	switch {
	case c.Has(tidb.Distinct):
		return "DISTINCT"
	case c.Has(tidb.StarArgument):
		return "*"
	case c.order != nil:
		return "ORDER BY"
	case c.filter != nil:
		return "FILTER"
	}
	return ""
}

func (k *block) function(mark *tidb.Mark, nodes []ast.ExprNode) *expr.Expr {
	c := k.splitCall(mark, nodes)
	if c.Has(tidb.WithinGroup) {
		c = k.withinGroup(c)
	}
	switch class := function.ClassOf(c.name); {
	case c.over != nil:
		return k.windowFunction(c)
	case c.Has(tidb.IgnoreNulls):
		return k.failf(c.At, "IGNORE NULLS is for window functions, and this %s has no OVER", c.name)
	case class == function.Aggregate:
		return k.aggregate(c)
	case class == function.Window:
		return k.failf(c.At, "%s is a window function, and needs OVER (…)", c.name)
	case c.modifier() != "":
		k.refuseUnknown(c)
		return k.failf(c.At, "%s is no aggregate function, so it takes no %s", c.name, c.modifier())
	case class == function.Grouping:
		return k.groupingFunction(c)
	case class == function.Unnest:
		return k.unnestFunction(c)
	}
	return k.scalarFunction(c)
}

func (k *block) scalarFunction(c functionCall) *expr.Expr {
	k.refuseUnknown(c)
	args := k.expressions(c.args)
	switch {
	case len(args) == 1 && c.name == "age":
		args = []*expr.Expr{k.call(c.At, "current_date"), args[0]}
	case len(args) < 2:
	case c.name == "nullif" || c.name == "decode":
		// Their builders repeat the first argument; decode's, also those that it is compared with.
		for i := range args {
			if i == 0 || c.name == "decode" && i%2 == 1 && i < len(args)-1 {
				args[i] = k.repeatable(args[i])
			}
		}
	case c.name == "split" && looksLikePattern(args[1]):
		return k.failf(k.start(c.args[1]), "split takes a literal separator, not Hive's regular expression; "+
			"write regexp_split_to_array for a pattern, or string_split for exactly this text")
	}
	return k.call(c.At, c.name, args...)
}

// looksLikePattern reports whether a separator is a constant that only makes sense as a regular
// expression: it escapes a character, or is a class such as [,;].
func looksLikePattern(separator *expr.Expr) bool {
	if separator.Op != expr.Const || separator.Type.Kind != types.Text {
		return false
	}
	s := separator.Value.Text
	escape, class := strings.IndexByte(s, '\\'), strings.TrimRight(s, "+*")
	return escape >= 0 && strings.Trim(s[escape:], `\`) != "" || len(class) > 2 && class[0] == '[' && class[len(class)-1] == ']'
}

// withinGroup restates percentile_cont(q) WITHIN GROUP (ORDER BY x) as quantile_cont(x, q). For other
// aggregates, WITHIN GROUP is their ORDER BY.
func (b *binder) withinGroup(c functionCall) functionCall {
	name := function.WithinGroup(c.name)
	if name == "" {
		return c
	}
	key, value := b.text.Marker(c.order[0])
	if len(c.order) != 1 || len(value) != 1 || key.Has(tidb.Descending) {
		b.failf(key.At, "%s is supported with one ascending key in WITHIN GROUP", c.name)
	}
	c.name, c.args, c.order = name, slices.Concat(value, c.args), nil
	return c
}
