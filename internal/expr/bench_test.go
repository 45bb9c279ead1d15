package expr_test

import (
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"mrsql/internal/expr"
	"mrsql/internal/types"
	"mrsql/internal/vector"
)

var (
	mode     = expr.NewColumn(6, types.Text.Type())
	discount = expr.NewColumn(7, price.Type)
	digits   = expr.NewColumn(8, types.Text.Type())
	inputs   = []expr.ColumnID{1, 2, 3, 4, 5, 6, 7, 8}
)

// benchBatches are too many for the branch predictor to learn.
var benchBatches = sync.OnceValue(func() (batches [16]*vector.Batch) {
	g := generator{rand.New(rand.NewPCG(1, 1))}
	words := strings.Fields("carefully special final deposits requests sleep among the quickly regular packages")
	for i := range batches {
		b := vector.NewBatch([]types.Type{flag.Type, count.Type, price.Type, day.Type, note.Type, mode.Type, discount.Type, digits.Type})
		b.Reset(vector.BatchRows)
		for row := range b.Len {
			b.Columns[0].Words[row], b.Columns[1].Words[row] = g.Int64N(2), g.Int64N(50)
			b.Columns[2].Words[row], b.Columns[3].Words[row] = g.Int64N(1e7), 8000+g.Int64N(2500)
			sentence := make([]string, 5)
			for k := range sentence {
				sentence[k] = pick(g, words...)
			}
			b.Columns[4].SetText(row, strings.Join(sentence, " "))
			b.Columns[5].SetText(row, pick(g, "AIR", "MAIL", "SHIP", "RAIL", "TRUCK", "REG AIR", "DELIVER IN PERSON"))
			b.Columns[6].Words[row] = g.Int64N(11)
			b.Columns[7].SetText(row, b.Columns[2].Value(row).String())
		}
		batches[i] = b
	}
	return batches
})

// perRow reports each batch's fastest run, which other work on the machine disturbs least.
func perRow(b *testing.B, name string, run func(*vector.Batch)) {
	b.Run(name, func(b *testing.B) {
		batches := benchBatches()
		fastest := slices.Repeat([]time.Duration{time.Hour}, len(batches))
		for b.Loop() {
			for i, batch := range batches {
				start := time.Now()
				run(batch)
				fastest[i] = min(fastest[i], time.Since(start))
			}
		}
		var sum time.Duration
		for _, took := range fastest {
			sum += took
		}
		b.ReportMetric(float64(sum)/float64(len(batches)*vector.BatchRows), "ns/row")
	})
}

func charge() *expr.Expr {
	return call("*", call("*", price, call("-", integer(1), discount)), call("+", integer(1), discount))
}

func BenchmarkEval(b *testing.B) {
	for _, c := range []struct {
		name string
		e    *expr.Expr
	}{
		{"four-decimal-operations", charge()},
		{"divide", call("/", price, count)},
		{"remainder", call("%", count, integer(7))},
		{"round", call("round", price, integer(1))},
		{"case", must(expr.NewCase(flag, call("*", price, discount), integer(0)))},
		{"case-text", must(expr.NewCase(flag, text("yes"), mode))},
		{"or", expr.NewOr(call("=", mode, text("AIR")), call("=", mode, text("MAIL")))},
		{"year", call("year", day)},
		{"date-trunc", call("date_trunc", text("month"), day)},
		{"strftime", call("strftime", day, text("%Y-%m"))},
		{"substr", call("substr", note, integer(1), integer(2))},
		{"length", call("length", note)},
		{"upper", call("upper", note)},
		{"concat", call("||", mode, note)},
		{"split-part", call("split_part", note, text(" "), integer(2))},
		{"string-split", call("string_split", note, text(" "))},
		{"regexp-extract", call("regexp_extract", note, text(`final (\w+)`), integer(1))},
		{"text-to-decimal", must(expr.NewCast(digits, price.Type))},
		{"text-to-double", must(expr.NewCast(digits, types.Double.Type()))},
		{"integer-to-text", must(expr.NewCast(count, note.Type))},
	} {
		p := must(expr.Compile([]*expr.Expr{c.e}, inputs))
		perRow(b, c.name, func(batch *vector.Batch) { must(p.Eval(batch)) })
	}
}

func BenchmarkFilter(b *testing.B) {
	for _, c := range []struct {
		name string
		e    *expr.Expr
	}{
		{"one-range", call("<", count, integer(24))},
		{"three-ranges", expr.NewAnd(call(">=", day, text("1994-01-01")), call("<", day, text("1995-01-01")),
			call(">=", discount, text("0.05")), call("<", count, integer(24)))},
		{"two-columns", call("<", price, discount)},
		{"text-equal", call("=", mode, text("AIR"))},
		{"long-text-equal", call("=", mode, text("DELIVER IN PERSON"))},
		{"in-integers", must(expr.NewIn(count, integer(3), integer(9), integer(14), integer(19),
			integer(23), integer(36), integer(45), integer(49)))},
		{"in-texts", must(expr.NewIn(mode, text("MAIL"), text("SHIP")))},
		{"like-prefix", call("like", note, text("final%"))},
		{"like-contains", call("like", note, text("%final%"))},
		{"like-absent", call("like", note, text("%green%"))},
		{"like-two", call("like", note, text("%special%requests%"))},
		{"ilike", call("ilike", note, text("%final%"))},
		{"regexp", call("regexp_matches", note, text(`final \w+s\b`))},
	} {
		f := must(expr.CompileFilter(c.e, inputs))
		perRow(b, c.name, func(batch *vector.Batch) { must(f.Select(batch)) })
	}
}

func BenchmarkBuildAndCompile(b *testing.B) {
	for b.Loop() {
		must(expr.Compile([]*expr.Expr{charge()}, inputs))
	}
}
