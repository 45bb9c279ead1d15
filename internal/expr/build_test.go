package expr_test

import (
	"strings"
	"testing"

	"mrsql/internal/expr"
	"mrsql/internal/fault"
	"mrsql/internal/types"
	"mrsql/internal/vector"
)

var (
	flag  = expr.NewColumn(1, types.Bool.Type())
	count = expr.NewColumn(2, types.Int.Type())
	price = expr.NewColumn(3, types.DecimalOf(15, 2))
	day   = expr.NewColumn(4, types.Date.Type())
	note  = &expr.Expr{Op: expr.Column, Type: types.Text.Type(), Column: 5, Name: "note"}
)

func TestCastsGoToTheConstant(t *testing.T) {
	nextYear := call("+", typed(day.Type, "1994-01-01"), call("to_years", integer(1)))
	for want, e := range map[string]*expr.Expr{
		"c3 < 24.00":                      call("<", price, integer(24)),
		"c3 >= 0.50":                      call(">=", price, typed(types.DecimalOf(4, 3), "0.5")),
		"c2 = 7":                          call("=", count, text("7")),
		"c2 IN (1, 2)":                    must(expr.NewIn(count, integer(1), typed(price.Type, "2"))),
		"c4 < DATE '1995-01-01'":          call("<", day, nextYear),
		"c3 * (1.00 - c3)":                call("*", price, call("-", integer(1), price)),
		"CAST(c2 AS DECIMAL(20,1)) = 2.5": call("=", count, text("2.5")),
		"CAST(c4 AS TIMESTAMP) > TIMESTAMP '2024-01-31 12:00:00'": call(">", day, text("2024-01-31 12:00")),
	} {
		if got := show(e); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestFold(t *testing.T) {
	yes := typed(flag.Type, "true")
	null := expr.NewConst(types.NullValue(types.Null.Type()))
	overflow := call("*", integer(1<<62), integer(4))
	for want, e := range map[string]*expr.Expr{
		"c1":              expr.NewAnd(yes, flag),
		"true":            expr.NewOr(flag, yes),
		"NULL":            call("+", count, null),
		"coalesce(c2, 1)": call("coalesce", null, count, integer(1), count),
		"CASE WHEN c1 THEN 4611686018427387904 * 4 ELSE c2 END": must(expr.NewCase(null, count, flag, overflow, yes, count)),
		"random() < 2.0": call("<", call("random"), integer(2)),
	} {
		if got := show(expr.Fold(e)); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func evalNote(e *expr.Expr, cell string) (string, error) {
	b := vector.NewBatch([]types.Type{note.Type})
	b.Len = 1
	b.Columns[0].AppendValue(types.TextValue(cell))
	results, err := must(expr.Compile([]*expr.Expr{e}, []expr.ColumnID{note.Column})).Eval(b)
	if err != nil {
		return "", err
	}
	return results[0].Value(0).String(), nil
}

func TestTextLosesNoDigits(t *testing.T) {
	id := typed(types.DecimalOf(20, 0), "12345678901234567890")
	for _, c := range []struct {
		e          *expr.Expr
		cell, want string
	}{
		{call("+", note, integer(1)), "2.5", "3.5"},
		{call("=", note, integer(3)), "2.5", "false"},
		{call("=", note, integer(731)), " 00731", "true"},
		{call("=", note, id), "12345678901234567891", "false"},
		{call("=", note, id), "12345678901234567890", "true"},
		{call(">", note, typed(day.Type, "2024-01-31")), "2024-01-31 08:00", "true"},
		{must(expr.NewCast(note, count.Type)), "2.5", "3"},
	} {
		if got, err := evalNote(c.e, c.cell); got != c.want {
			t.Errorf("%s of %q is %s, %v; want %s", show(c.e), c.cell, got, err, c.want)
		}
	}
}

func TestUnreadableTextNamesTheRemedy(t *testing.T) {
	twice, year := call("*", note, integer(2)), call("year", note)
	for _, c := range []struct {
		e            *expr.Expr
		cell, remedy string
	}{
		{twice, "1,600.25", "thousands = ','"},
		{twice, "1.600,25", "thousands = '.', decimal_separator = ','"},
		{twice, "1 600", "thousands = ' '"},
		{twice, "2,5", "decimal_separator"},
		{twice, "$5", "regexp_replace"},
		{twice, "-", "nullstr = '-'"},
		{twice, "12345678901234567890", "without losing digits"},
		{twice, "9007199254740992", "without losing digits"},
		{year, "31.01.2024", "dateformat"},
	} {
		_, err := evalNote(c.e, c.cell)
		for _, part := range []string{`"note"`, c.cell, c.remedy} {
			if fault.KindOf(err) != fault.Data || !strings.Contains(err.Error(), part) {
				t.Errorf("%q: %v does not name %s", c.cell, err, part)
			}
		}
	}
}

func TestEqualPartsAreComputedOnce(t *testing.T) {
	twice := func(name string, args ...*expr.Expr) bool {
		b := vector.NewBatch([]types.Type{count.Type})
		results := must(must(expr.Compile([]*expr.Expr{call(name, args...), call(name, args...)}, []expr.ColumnID{count.Column})).Eval(b))
		return results[0] != results[1]
	}
	if twice("abs", count) || !twice("random") {
		t.Error("abs must be shared, and random must not")
	}
}
