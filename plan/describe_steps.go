package plan

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"mrsql/internal/expr"
	"mrsql/internal/types"
	"mrsql/plan/logical"
	"mrsql/plan/stage"
)

func (d *describer) source(s *stage.Stage) StepView {
	switch source := s.Source.(type) {
	case *stage.Scan:
		detail := fmt.Sprintf("%s (%s)", source.Table.Name, d.names(source.IDs))
		for _, position := range source.Positions {
			if column := &source.Table.Columns[position]; column.Used.Kind != types.Null {
				detail += fmt.Sprintf(", of %s only %s", column.Name, column.Used)
			}
		}
		if files := len(source.Table.Paths()); files != 1 {
			detail += ", " + counted(files, "file")
		}
		return StepView{Name: "Scan", Detail: detail, Estimate: s.Rows}
	case *stage.Values:
		return StepView{Name: "Values", Detail: counted(len(source.Rows), "row")}
	case *stage.Read:
		return StepView{Name: "Read", Detail: d.from(source.Exchange)}
	case *stage.Reduce:
		return StepView{Name: "Reduce", Detail: d.from(source.Exchange)}
	case *stage.ShuffleJoin:
		return d.join("ShuffleJoin", source.Join, d.from(source.Probe)+" ")
	}
	return StepView{}
}

// operator describes an operator. A Project that only renames gets no Name, and is not shown.
func (d *describer) operator(operator stage.Operator) StepView {
	switch operator := operator.(type) {
	case *stage.Filter:
		return StepView{Name: "Filter", Detail: d.format(operator.Condition)}
	case *stage.Project:
		if detail := listOf(operator.Columns, d.assignment); detail != "" {
			return StepView{Name: "Project", Detail: detail}
		}
	case *stage.Expand:
		row := func(row []*expr.Expr) string { return "(" + listOf(row, d.format) + ")" }
		return StepView{Name: "Expand", Detail: listOf(operator.Rows, row)}
	case *stage.Unnest:
		return StepView{Name: "Unnest", Detail: listOf(operator.Generators, d.generator)}
	case *stage.Window:
		return StepView{Name: "Window", Detail: listOf(operator.Calls, func(call logical.WindowCall) string {
			return d.call(cmp.Or(call.Name, call.Function.Name), call.AggregateCall)
		})}
	case *stage.Shortlist:
		return StepView{Name: "Shortlist", Detail: d.shortlist(operator)}
	case *stage.AsOfJoin:
		return StepView{Name: "AsOfJoin", Detail: operator.Kind.String() + ", on " + operator.Condition}
	case *stage.Join:
		return d.join("BroadcastJoin", operator, "")
	}
	return StepView{}
}

func (d *describer) shortlist(s *stage.Shortlist) string {
	detail := fmt.Sprintf("%s() <= %d", s.Function, s.Rank)
	if len(s.PartitionBy) > 0 {
		detail += ", for each " + d.names(s.PartitionBy)
	}
	if len(s.OrderBy) > 0 {
		detail += ", by " + listOf(s.OrderBy, d.sortKey)
	}
	return detail
}

func (d *describer) join(name string, join *stage.Join, probe string) StepView {
	var conditions []string
	for i, key := range join.Keys {
		operator := " = "
		if join.NullsMatch != nil && join.NullsMatch[i] {
			operator = " IS NOT DISTINCT FROM "
		}
		conditions = append(conditions, d.name(key)+operator+d.name(d.plan.Exchanges[join.Build].Keys[i]))
	}
	if join.Residual != nil && join.Residual.Op == expr.Or {
		conditions = append(conditions, "("+d.format(join.Residual)+")")
	} else if join.Residual != nil {
		conditions = append(conditions, d.format(join.Residual))
	}
	detail := join.Kind.String()
	if join.NullAware {
		detail = "null-aware " + detail
	}
	detail += ", " + probe + "with " + d.from(join.Build)
	if len(conditions) > 0 {
		detail += " on " + strings.Join(conditions, " AND ")
	}
	if join.Test != nil {
		detail += ", testing " + d.format(join.Test)
	}
	return StepView{Name: name, Detail: detail + d.pairing(join), Reason: join.Reason}
}

// pairing says how a join without keys finds its pairs, if it has more than one row to choose from.
func (d *describer) pairing(join *stage.Join) string {
	switch {
	case len(join.Keys) > 0 || d.plan.Exchanges[join.Build].Rows <= 1:
		return ""
	case len(join.Bounds) > 0:
		return ", searching by range"
	default:
		return ", comparing every pair of rows"
	}
}

// output describes where a stage's rows go.
func (d *describer) output(id stage.ExchangeID) []StepView {
	x := d.plan.Exchanges[id]
	step := StepView{Name: "Shuffle", Detail: "by " + d.names(x.Keys), Estimate: x.Rows}
	if len(x.Keys) == 0 {
		step.Detail = "to one reducer"
	}
	switch {
	case x.Combine:
		calls := listOf(x.Calls, func(call logical.AggregateCall) string { return d.call(call.Function.Name, call) })
		return []StepView{{Name: "Combine", Detail: cmp.Or(calls, "distinct")}, step}
	case d.broadcast[id]:
		step.Name, step.Detail = "Broadcast", d.names(x.Columns)
	case x.Arrangement == stage.Sorted && x.Limit != nil:
		step.Name = "TopN"
		step.Detail = "by " + listOf(x.Order, d.sortKey)
	case x.Arrangement == stage.Sorted && len(x.Keys) == 0:
		step.Detail = "into ranges, sorted by " + listOf(x.Order, d.sortKey)
	case len(x.Order) > 0:
		step.Detail += ", sorted by " + listOf(x.Order, d.sortKey)
	case id == stage.Result:
		step.Name, step.Detail = "Result", d.names(x.Columns)
	case x.Arrangement == stage.InOrder:
		step.Name, step.Detail = "Keep", d.names(x.Columns)
	}
	if x.Limit != nil && x.Limit.Count >= 0 {
		step.Detail += fmt.Sprintf(" LIMIT %d", x.Limit.Count)
	}
	if x.Limit != nil && x.Limit.Offset > 0 {
		step.Detail += fmt.Sprintf(" OFFSET %d", x.Limit.Offset)
	}
	return []StepView{step}
}

// from names the stages that write an exchange.
func (d *describer) from(id stage.ExchangeID) string {
	switch writers := d.writers[id]; len(writers) {
	case 0:
		return "no stage"
	case 1:
		return "stage " + strconv.Itoa(writers[0])
	default:
		return "stages " + listOf(writers, strconv.Itoa)
	}
}

func (d *describer) name(id expr.ColumnID) string     { return d.plan.Columns.Fields[id].Name }
func (d *describer) names(ids []expr.ColumnID) string { return listOf(ids, d.name) }
func (d *describer) format(e *expr.Expr) string       { return formatExpr(d.plan.Columns, e) }

func (d *describer) assignment(column logical.Assignment) string {
	text, name := d.format(column.Expr), d.name(column.ID)
	switch {
	case text != name:
		return text + " AS " + name
	case isColumn(column.Expr):
		return ""
	}
	return text
}

func (d *describer) generator(g logical.Generator) string {
	if g.List != nil {
		return d.format(g.List)
	}
	return fmt.Sprintf("from %s to %s by %s", d.format(g.Start), d.format(g.Stop), d.format(g.Step))
}

func (d *describer) call(name string, call logical.AggregateCall) string {
	args := listOf(call.Args, d.format)
	if name == "count" && args == "" {
		args = "*"
	}
	for _, param := range call.Function.Params {
		args += ", " + d.format(expr.NewConst(param))
	}
	text := name + "(" + args + ")"
	if call.Filter != nil {
		text += " FILTER (" + d.format(call.Filter) + ")"
	}
	return text
}

func (d *describer) sortKey(key logical.SortKey) string {
	text := d.name(key.Column)
	if key.Descending {
		text += " DESC"
	}
	if key.NullsFirst {
		text += " NULLS FIRST"
	}
	return text
}

// listOf prints items between commas, leaving out those that print as nothing.
func listOf[T any](items []T, format func(T) string) string {
	var texts []string
	for _, item := range items {
		if text := format(item); text != "" {
			texts = append(texts, text)
		}
	}
	return strings.Join(texts, ", ")
}

func counted[N int | int64](n N, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}
