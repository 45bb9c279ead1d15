package expr_test

import (
	"strings"
	"testing"

	"mrsql/internal/expr"
	"mrsql/internal/fault"
	"mrsql/internal/memory"
	"mrsql/internal/types"
	"mrsql/internal/vector"
)

const testRoom = 1 << 20

// leastBudget returns a budget in the smallest pool, which must be whole again when the test ends.
func leastBudget(t *testing.T) (*expr.Budget, *memory.Account) {
	t.Helper()
	account := must(memory.NewPool(memory.MinBudget).Admit(t.Context()))
	budget := expr.NewBudget(account, testRoom)
	t.Cleanup(func() {
		budget.Close()
		if account.Used() != 0 {
			t.Errorf("%d bytes stay reserved", account.Used())
		}
	})
	return budget, account
}

// counting returns a full batch in which the column count is the row's number.
func counting() *vector.Batch {
	b := vector.NewBatch([]types.Type{count.Type})
	b.Reset(vector.BatchRows)
	for i := range b.Len {
		b.Columns[0].Words[i] = int64(i)
	}
	return b
}

func within(budget *expr.Budget, exprs ...*expr.Expr) *expr.Program {
	p := must(expr.Compile(exprs, []expr.ColumnID{count.Column}))
	p.Within(budget)
	return p
}

func TestLongValuesComeInPieces(t *testing.T) {
	size := call("*", count, integer(10))
	long := call("repeat", text("a"), size)
	for name, e := range map[string]*expr.Expr{
		"repeat":    long,
		"lpad":      call("lpad", text(""), size),
		"concat":    call("concat", long, text("")),
		"replace":   call("replace", call("repeat", text("a"), count), text("a"), text("0123456789")),
		"case":      must(expr.NewCase(call(">", count, integer(0)), long, text(""))),
		"list item": call("list_extract", call("list_value", long, long), integer(2)),
	} {
		t.Run(name, func(t *testing.T) {
			budget, account := leastBudget(t)
			row := 0
			err := within(budget, e).Each(counting(), func(piece *vector.Batch, results []*vector.Vector) error {
				for i := range piece.Len {
					if got := len(results[0].Bytes(i)); got != 10*row {
						t.Fatalf("row %d has %d bytes", row, got)
					}
					row++
				}
				return nil
			})
			if err != nil || row != vector.BatchRows {
				t.Fatalf("%d rows, error %v", row, err)
			}
			if peak := account.Peak(); peak == 0 || peak > testRoom {
				t.Errorf("the peak is %d bytes", peak)
			}
		})
	}
}

func TestPiecesAreJoinedInOrder(t *testing.T) {
	budget, _ := leastBudget(t)
	length := call("strlen", call("repeat", text("0123456789"), count))
	for row, got := range must(within(budget, length).Eval(counting()))[0].Words {
		if got != int64(10*row) {
			t.Fatalf("row %d is %d", row, got)
		}
	}
	filter := must(expr.CompileFilter(call("=", call("%", length, integer(20)), integer(0)), []expr.ColumnID{count.Column}))
	filter.Within(budget)
	rows := must(filter.Select(counting()))
	if len(rows) != vector.BatchRows/2 {
		t.Fatalf("%d rows pass", len(rows))
	}
	for i, row := range rows {
		if int(row) != 2*i {
			t.Fatalf("row %d passes in place %d", row, i)
		}
	}
}

func TestAHugeValueIsRefused(t *testing.T) {
	megabyte := call("repeat", text("a"), call("+", count, integer(1<<20)))
	ten := make([]*expr.Expr, 10)
	for i := range ten {
		ten[i] = megabyte
	}
	for name, e := range map[string]*expr.Expr{
		"replace":        call("replace", megabyte, text("a"), text("0123456789")),
		"rpad":           call("rpad", megabyte, integer(1<<25)),
		"concat":         call("concat", ten...),
		"list":           call("list_value", ten...),
		"printf":         call("printf", text(strings.Repeat("%1$s", 10)), megabyte),
		"regexp_replace": call("regexp_replace", megabyte, text("a"), text("0123456789"), text("g")),
		"list_sort":      call("list_sort", call("string_split", megabyte, text("a"))),
	} {
		t.Run(name, func(t *testing.T) {
			budget, _ := leastBudget(t)
			_, err := within(budget, e).Eval(counting())
			if fault.KindOf(err) != fault.Resource || !strings.Contains(err.Error(), "raise --memory") {
				t.Errorf("got %v", err)
			}
		})
	}
}

func TestArmsShareTheirBuffers(t *testing.T) {
	var arms []*expr.Expr
	for i := range int64(vector.BatchRows) {
		arms = append(arms, call("=", count, integer(i)), call("+", count, integer(i)))
	}
	budget, _ := leastBudget(t)
	err := within(budget, must(expr.NewCase(arms...))).Each(counting(), func(piece *vector.Batch, results []*vector.Vector) error {
		if piece.Len != vector.BatchRows {
			t.Fatalf("the batch was cut to %d rows", piece.Len)
		}
		for row, got := range results[0].Words {
			if got != int64(2*row) {
				t.Fatalf("row %d is %d", row, got)
			}
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
}

func TestManyExpressionsComeInPieces(t *testing.T) {
	var exprs []*expr.Expr
	for i := range int64(1000) {
		exprs = append(exprs, call("+", count, integer(i)))
	}
	budget, account := leastBudget(t)
	var sum int64
	err := within(budget, exprs...).Each(counting(), func(_ *vector.Batch, results []*vector.Vector) error {
		for _, word := range results[999].Words {
			sum += word - 999
		}
		return nil
	})
	if err != nil || sum != vector.BatchRows*(vector.BatchRows-1)/2 || account.Peak() > testRoom {
		t.Errorf("sum %d, peak %d, error %v", sum, account.Peak(), err)
	}
}
