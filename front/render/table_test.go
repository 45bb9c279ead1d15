package render

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/jedib0t/go-pretty/v6/text"

	"mrsql/internal/types"
	"mrsql/internal/vector"
)

func drawn(t *testing.T, screen Screen, batchRows int, names []string, rows [][]types.Value) string {
	fields := make([]types.Field, len(names))
	for i, name := range names {
		fields[i] = types.Field{Name: name, Type: rows[0][i].Type}
	}
	var out strings.Builder
	table := NewTable(&out, fields, screen)
	for some := range slices.Chunk(rows, batchRows) {
		b := vector.NewBatch(types.Of(fields))
		b.Len = len(some)
		for _, row := range some {
			for i, value := range row {
				b.Columns[i].AppendValue(value)
			}
		}
		chunk, _ := table.Encode(nil, b)
		if err := table.Write(chunk); err != nil {
			t.Fatal(err)
		}
	}
	if err := table.Close(); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func TestCells(t *testing.T) {
	got := drawn(t, Screen{}, 10, []string{"n", "名\n"}, [][]types.Value{
		{types.IntValue(1), types.TextValue("台灯")},
		{types.IntValue(-200), types.NullValue(types.Text.Type())},
		{types.NullValue(types.Int.Type()), types.TextValue("NULL")},
		{types.IntValue(3), types.TextValue("\x1b[2J\t\u202e")},
	})
	want := `┌────────┬─────────────────┐
│      n │ 名\n            │
│ BIGINT │ TEXT            │
├────────┼─────────────────┤
│      1 │ 台灯            │
│   -200 │ NULL            │
│   NULL │ "NULL"          │
│      3 │ \x1b[2J\t\u202e │
└────────┴─────────────────┘
4 rows
`
	if got != want {
		t.Errorf("got\n%swant\n%s", got, want)
	}
}

func TestHeadAndTail(t *testing.T) {
	for _, total := range []int{39, 40, 41, 61, 5000} {
		var rows [][]types.Value
		var want []string
		for i := range total {
			rows = append(rows, []types.Value{types.IntValue(int64(i))})
			if i < DefaultRows/2 || i >= total-DefaultRows/2 {
				want = append(want, fmt.Sprint(i))
			} else if i == DefaultRows/2 {
				want = append(want, "⋮")
			}
		}
		for _, batchRows := range []int{1, 7, 41, 61, vector.BatchRows} {
			_, body, _ := strings.Cut(drawn(t, Screen{}, batchRows, []string{"n"}, rows), "┤")
			body, footer, _ := strings.Cut(body, "└")
			got := strings.Fields(strings.ReplaceAll(body, "│", ""))
			if !slices.Equal(got, want) || !strings.Contains(footer, fmt.Sprint("\n", total, " rows")) {
				t.Errorf("%d rows in batches of %d:\n%s%s", total, batchRows, body, footer)
			}
		}
	}
}

func TestFitsTheScreen(t *testing.T) {
	names := strings.Fields("first a b c d last")
	long := types.TextValue(strings.Repeat("宽 text", 20))
	rows := [][]types.Value{{long, types.IntValue(1 << 62), long, types.BoolValue(true), long, types.IntValue(-1 << 62)}}
	for width := 12; width < 500; width++ {
		got := drawn(t, Screen{Width: width}, 1, names, rows)
		frame, footer, _ := strings.Cut(got, "┘")
		if text.LongestLineLen(frame) > width {
			t.Fatalf("wider than %d:\n%s", width, got)
		}
		if strings.Contains(got, "last") && !strings.Contains(got, "-4611686018427387904") {
			t.Fatalf("a number is cut:\n%s", got)
		}
		if !strings.Contains(got, " c ") && !strings.Contains(footer, "6 columns") {
			t.Fatalf("a column is left out in silence:\n%s", got)
		}
	}
}

func TestMaxRows(t *testing.T) {
	var rows [][]types.Value
	for i := range 9 {
		rows = append(rows, []types.Value{types.IntValue(int64(i))})
	}
	for most, want := range map[int]string{1: "0⋮", 2: "0⋮8", 5: "012⋮78", 9: "012345678", NoLimit: "012345678"} {
		for batchRows := 1; batchRows <= len(rows); batchRows++ {
			_, body, _ := strings.Cut(drawn(t, Screen{MaxRows: most}, batchRows, []string{"n"}, rows), "┤")
			body, footer, _ := strings.Cut(body, "└")
			got := strings.NewReplacer("│", "", " ", "", "\n", "").Replace(body)
			if got != want || !strings.Contains(footer, "\n9 rows") {
				t.Errorf("at most %d rows, in batches of %d:\n%s%s", most, batchRows, body, footer)
			}
		}
	}
}

func TestWholeHidesNothing(t *testing.T) {
	const name = "a_name_that_is_longer_than_most"
	names := strings.Fields("name one two three")
	long := types.TextValue(strings.Repeat("text", 30))
	rows := slices.Repeat([][]types.Value{{types.TextValue(name), long, types.IntValue(1 << 62), long}}, 50)
	for width := 60; width < 200; width += 17 {
		got := drawn(t, Screen{Width: width, Whole: true}, 7, names, rows)
		hasColumns := strings.Contains(got, " one ") && strings.Contains(got, " two ") && strings.Contains(got, " three ")
		if !hasColumns || text.LongestLineLen(got) > width || strings.Count(got, name) != len(rows)*strings.Count(got, "┌") {
			t.Fatalf("at a width of %d:\n%s", width, got)
		}
	}
}
