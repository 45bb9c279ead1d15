package bind

import (
	"slices"
	"strings"

	"mrsql/internal/expr"
	"mrsql/internal/function"
	"mrsql/internal/types"
	"mrsql/sql/syntax"
)

// modifierOf names something that c has and a scalar function cannot take, or is "".
func modifierOf(c syntax.Call) string {
	switch {
	case c.Distinct:
		return "DISTINCT"
	case c.Star:
		return "*"
	case c.OrderBy != nil:
		return "ORDER BY"
	case c.Filter != nil:
		return "FILTER"
	}
	return ""
}

func (k *block) function(c syntax.Call) *expr.Expr {
	if e := k.scalarMacro(c); e != nil {
		return e
	}
	if c.WithinGroup {
		c = k.withinGroup(c)
	}
	switch class := function.ClassOf(c.Name); {
	case c.Over != nil:
		return k.windowFunction(c)
	case c.IgnoreNulls:
		return k.failf(c.At, "IGNORE NULLS is for window functions, and this %s has no OVER", c.Name)
	case class == function.Aggregate:
		return k.aggregate(c)
	case class == function.Window:
		return k.failf(c.At, "%s is a window function, and needs OVER (…)", c.Name)
	case modifierOf(c) != "":
		k.refuseUnknown(c)
		return k.failf(c.At, "%s is no aggregate function, so it takes no %s", c.Name, modifierOf(c))
	case class == function.Variable:
		return k.getVariable(c)
	case class == function.HigherOrder:
		return k.higherOrderFunction(c)
	case class == function.Grouping:
		return k.groupingFunction(c)
	case class == function.Unnest:
		return k.unnestFunction(c)
	}
	return k.scalarFunction(c)
}

func (k *block) scalarFunction(c syntax.Call) *expr.Expr {
	k.refuseUnknown(c)
	if function.TakesNames(c.Name) {
		return k.namedCall(c)
	}
	args := k.expressions(c.Args)
	switch {
	case repeatsFormatted[firstName(c.Name)] && slices.ContainsFunc(args, holdsReading):
		for i := range args {
			args[i] = k.repeatable(args[i])
		}
	case len(args) == 1 && c.Name == "age":
		args = []*expr.Expr{k.call(c.At, "current_date"), args[0]}
	case len(args) < 2:
	case function.TakesStructure(c.Name):
		args[1] = k.structure(c.Args[1].Pos(), args[1])
	case c.Name == "nullif" || c.Name == "decode":
		// Their builders repeat the first argument; decode's, also those that it is compared with.
		for i := range args {
			if i == 0 || c.Name == "decode" && i%2 == 1 && i < len(args)-1 {
				args[i] = k.repeatable(args[i])
			}
		}
	case c.Name == "split" && looksLikePattern(args[1]):
		return k.failf(c.Args[1].Pos(), "split takes a literal separator, not Hive's regular expression; "+
			"write regexp_split_to_array for a pattern, or string_split for exactly this text")
	}
	return k.call(c.At, c.Name, args...)
}

// namedCall binds a call whose arguments have names. A column that is given none goes by its own.
func (k *block) namedCall(c syntax.Call) *expr.Expr {
	names := make([]string, len(c.Args))
	args := make([]*expr.Expr, len(c.Args))
	for i, node := range c.Args {
		if named, ok := node.(*syntax.Named); ok {
			names[i], node = named.Name.Text, named.Value
		} else {
			names[i] = k.ownName(node)
		}
		args[i] = k.expression(node)
	}
	e, err := expr.NewNamedCall(c.Name, names, args...)
	return k.built(c.At, e, err, args...)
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
func (b *binder) withinGroup(c syntax.Call) syntax.Call {
	name := function.WithinGroup(c.Name)
	if name == "" {
		return c
	}
	key := c.OrderBy[0]
	if len(c.OrderBy) != 1 || key.Value == nil || key.Descending && name == "mode" {
		b.failf(key.At, "%s is supported with one key in WITHIN GROUP, which for mode must ascend", c.Name)
		return c
	}
	c.Name, c.Args = name, slices.Concat([]syntax.Expr{key.Value}, c.Args)
	if named, ok := c.Args[len(c.Args)-1].(*syntax.Named); ok && fold(named.Name.Text) == "quantile" {
		c.Args[len(c.Args)-1] = named.Value
	}
	// A descending key stays, for aggregateCall to see.
	if !key.Descending {
		c.OrderBy = nil
	}
	return c
}
