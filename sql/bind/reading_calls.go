package bind

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"mrsql/internal/expr"
	"mrsql/internal/function"
	"mrsql/internal/function/aggregate"
	"mrsql/internal/types"
	"mrsql/sql/token"
)

// firstName returns the name of which a function's other names are aliases.
func firstName(name string) string {
	if f := function.Lookup(name); f != nil {
		return f.AllNames()[0]
	}
	return name
}

// repeatsFormatted holds the functions for which callByValue uses an argument twice: as its value, and as typed.
var repeatsFormatted = map[string]bool{
	"least": true, "greatest": true, "list_sort": true, "list_reverse_sort": true, "list_aggregate": true, "list_sum": true,
}

// searchesList holds the functions that compare a list's elements with a value.
var searchesList = map[string]bool{"contains": true, "list_contains": true, "list_position": true}

// callByValue binds a call that orders its arguments, or searches or sums up a list, where texts with readings are among
// them. It returns nil for any other function.
func (b *binder) callByValue(at token.Pos, name string, args []*expr.Expr) *expr.Expr {
	short, isShort := strings.CutPrefix(name, "list_")
	name = firstName(name)
	switch {
	case name == "<" || name == "<=" || name == ">" || name == ">=":
		return b.plainCall(at, name, b.withNanos(at, args, b.ranks(at, args))...)
	case name == "least" || name == "greatest":
		return b.extremeByValue(at, name, args)
	case (name == "=" || name == "<>") && len(args) == 2:
		b.noteRespelled(args[0], args[1:])
		b.noteRespelled(args[1], args[:1])
		return nil
	case searchesList[name] && len(args) == 2 && args[0].Type.Kind == types.List:
		return b.searchByValue(at, name, args[0], args[1])
	case args[0].Type.Kind != types.List || !holdsReading(args[0]):
		return nil
	case name == "list_grade_up":
		return b.plainCall(at, name, slices.Concat([]*expr.Expr{b.rank(at, args[0])}, args[1:])...)
	case name == "list_sort":
		return b.sortedByValue(at, args[0], args[1:]...)
	case name == "list_reverse_sort":
		return b.sortedByValue(at, args[0], slices.Concat([]*expr.Expr{text("desc")}, args[1:])...)
	case name == "list_aggregate" && len(args) > 1 && args[1].Op == expr.Const:
		return b.aggregateList(at, args[0], args[1].Value.Text, args[2:])
	case isShort && name == firstName("list_sum") && len(args) == 1:
		return b.aggregateList(at, args[0], short, nil)
	}
	return nil
}

// ranks returns what args are ordered by among each other. Beside a text that is no value, all go by their text.
func (b *binder) ranks(at token.Pos, args []*expr.Expr) []*expr.Expr {
	ranks := make([]*expr.Expr, len(args))
	for i, arg := range args {
		ranks[i] = arg
		if arg.Op == expr.Const && arg.Type == types.Text.Type() {
			ranks[i] = literalBeside(arg, args)
		}
		ranks[i] = expr.ValueOf(ranks[i])
	}

	isText := func(e *expr.Expr) bool { return e.Type.Kind == types.Text }
	byText := slices.ContainsFunc(ranks, isText)
	for _, arg := range args {
		if !byText || !arg.Type.Reading().HasValues() {
			b.relyOn(at, arg.Type)
		}
	}
	if !byText {
		return ranks
	}

	for i, arg := range args {
		ranks[i] = arg
		if arg.Type.Reading().HasValues() {
			ranks[i] = b.cast(at, arg, types.Text.Type())
		}
	}
	return ranks
}

// withNanos restates the ranks of args in nanoseconds, if some have those and all are times of one type.
func (b *binder) withNanos(at token.Pos, args, ranks []*expr.Expr) []*expr.Expr {
	finest := slices.IndexFunc(args, func(e *expr.Expr) bool { return function.HasNanos(e.Type) })
	if finest < 0 {
		return ranks
	}
	reading := args[finest].Type.Reading()
	if slices.ContainsFunc(ranks, func(e *expr.Expr) bool { return e.Type != reading.Value }) {
		return ranks
	}

	nanos := make([]*expr.Expr, len(args))
	for i, arg := range args {
		literal, isLiteral := function.ReadNanoseconds(arg.Value.Text, reading)
		switch {
		case isLiteral:
			nanos[i] = expr.NewConst(literal)
		case function.HasNanos(arg.Type):
			nanos[i] = expr.RankOf(arg)
		default:
			zero := expr.NewConst(types.Value{Type: reading.Value})
			micros := b.call(at, "date_diff", text("microsecond"), zero, ranks[i])
			nanos[i] = b.call(at, "*", b.cast(at, micros, function.Nanoseconds), integer(int64(time.Microsecond)))
		}
	}
	return nanos
}

// literalBeside returns the value of a literal under the reading of one of others, or the literal if it has none.
func literalBeside(literal *expr.Expr, others []*expr.Expr) *expr.Expr {
	for _, other := range others {
		value, ok := function.ReadLiteral(literal.Value, other.Type.Reading())
		if ok {
			return expr.NewConst(value)
		}
	}
	return literal
}

// extremeByValue binds least or greatest as that of pairs of a value and its cell, and takes the cell.
func (b *binder) extremeByValue(at token.Pos, name string, args []*expr.Expr) *expr.Expr {
	ranks := b.ranks(at, args)
	cellType := b.commonType(at, args...)
	if !cellType.HasSpans() || ranks[0].Type.Kind == types.Text {
		return b.plainCall(at, name, ranks...)
	}

	ranks = b.withNanos(at, args, ranks)
	rankType := b.commonType(at, ranks...)
	pairs := make([]*expr.Expr, len(args))
	for i, arg := range args {
		pair := b.call(at, "row", b.coerce(at, ranks[i], rankType), b.coerce(at, arg, cellType))
		pairs[i] = b.call(at, "if", b.call(at, "is null", arg), null, pair)
	}
	return b.call(at, "struct_extract", b.plainCall(at, name, pairs...), integer(2))
}

// searchByValue binds a search in a list so that it compares as = does.
func (b *binder) searchByValue(at token.Pos, name string, list, sought *expr.Expr) *expr.Expr {
	t, err := function.ComparisonType([]function.Arg{{Type: list.Type.Element()}, {Type: sought.Type}})
	if err != nil || t.IsNested() {
		return nil
	}
	return b.plainCall(at, name, b.coerce(at, list, types.ListOf(t)), b.coerce(at, sought, t))
}

// noteRespelled warns where formatted text is tested for equality with a value that is spelled in another style.
func (b *binder) noteRespelled(cells *expr.Expr, others []*expr.Expr) {
	if !isFormatted(cells) {
		return
	}
	for _, other := range others {
		if other.Op == expr.Const && function.IsRespelled(other.Value, cells.Type.Reading()) {
			const notice = "%s is compared with '%s' as typed; to compare the values, write '%[2]s'::%s"
			b.inform(fmt.Sprintf(notice, b.describe(cells), other.Value.Text, cells.Type.Reading().Value))
			return
		}
	}
}

func (b *binder) sortedByValue(at token.Pos, list *expr.Expr, order ...*expr.Expr) *expr.Expr {
	places := b.call(at, "list_grade_up", slices.Concat([]*expr.Expr{list}, order)...)
	return b.call(at, "list_select", list, places)
}

// aggregateList binds list_aggregate for a list of texts with a reading.
func (b *binder) aggregateList(at token.Pos, list *expr.Expr, name string, further []*expr.Expr) *expr.Expr {
	if order, isExtreme := map[string]string{"min": "asc", "max": "desc"}[fold(name)]; isExtreme && len(further) == 0 {
		return b.call(at, "list_extract", b.sortedByValue(at, list, text(order)), integer(1))
	}
	element := expr.NewColumn(0, list.Type.Element())
	_, values := b.aggregateByValue(at, fold(name), slices.Concat([]*expr.Expr{element}, further))
	if values[0] != element {
		list = expr.ValueOf(list)
	}
	return b.plainCall(at, "list_aggregate", slices.Concat([]*expr.Expr{list, text(name)}, further)...)
}

// aggregateByValue restates a call of an aggregate so that it orders, and computes with, the values of texts with readings.
func (b *binder) aggregateByValue(at token.Pos, name string, args []*expr.Expr) (string, []*expr.Expr) {
	args = slices.Clone(args)
	name = firstName(name)
	switch {
	case (name == "min" || name == "max") && len(args) <= 2:
		if rank := b.rank(at, args[0]); rank != args[0] {
			return "arg_" + name, slices.Insert(args, 1, rank)
		}
	case strings.HasPrefix(name, "arg_") && len(args) >= 2:
		args[1] = b.rank(at, args[1])
	case name == "median" || name == "quantile_cont" || name == "quantile_disc":
		args[0] = b.value(at, args[0])
	default:
		asText, err := aggregate.Resolve(name, describeArguments(args), false)
		for i, arg := range args {
			takesText := err == nil && (i >= len(asText.Args) || asText.Args[i].HasSpans())
			if isFormatted(arg) && !takesText {
				args[i] = b.value(at, arg)
			}
		}
	}
	return name, args
}
