package parquet_test

import (
	"bytes"
	"encoding/json"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	pq "github.com/parquet-go/parquet-go"
	meta "github.com/parquet-go/parquet-go/format"

	"mrsql/internal/fault"
	"mrsql/internal/format/formattest"
	"mrsql/internal/format/parquet"
	"mrsql/internal/types"
)

type item struct {
	Name     *string `json:"name"     parquet:"name,optional,dict"`
	Quantity int64   `json:"quantity" parquet:"quantity"`
}

type customer struct {
	ID    *int64 `json:"id"    parquet:"id,optional"`
	Items []item `json:"items" parquet:"items,list"`
}

type order struct {
	Items     []item     `parquet:"items,list"`
	Customer  *customer  `parquet:"customer,optional"`
	Customers []customer `parquet:"customers"`
}

// randomItems are few, but for a rare list that is longer than a batch.
func randomItems(random *rand.Rand) []item {
	items := make([]item, random.IntN(4))
	if random.IntN(1000) == 0 {
		items = make([]item, 5000)
	}
	for i := range items {
		items[i].Quantity = random.Int64()
		if random.IntN(3) > 0 {
			items[i].Name = new(strconv.Itoa(random.IntN(50)))
		}
	}
	return items
}

func randomOrders(n int) []order {
	random := rand.New(rand.NewPCG(1, 2))
	orders := make([]order, n)
	for i := range orders {
		orders[i] = order{Items: randomItems(random), Customers: []customer{}}
		if random.IntN(4) > 0 {
			orders[i].Customer = &customer{ID: new(int64(i)), Items: randomItems(random)}
		}
		for range random.IntN(3) {
			orders[i].Customers = append(orders[i].Customers, customer{Items: randomItems(random)})
		}
	}
	return orders
}

// asJSON spells a value as a file's nested column prints.
func asJSON(t *testing.T, value any) string {
	text, err := json.Marshal(value)
	if err != nil {
		t.Fatal(err)
	}
	if string(text) == "null" {
		return "NULL"
	}
	return string(text)
}

// readPart returns the rows of one column of a scan, spelled.
func readPart(t *testing.T, content []byte, column parquet.Column, as types.Type, ranges ...parquet.Range) ([]string, error) {
	folder := formattest.NewFolder(t)
	_, r, err := request(folder, content)
	if err != nil {
		t.Fatal(err)
	}
	r.Types = []types.Type{as.From(types.Legacy)}
	r.Files[0].Columns = []parquet.Column{column}
	r.Files[0].Ranges = ranges

	rows, err := formattest.Drain(parquet.NewScan(folder.Env, r), 1)
	spelled := make([]string, len(rows))
	for i, row := range rows {
		spelled[i] = spell(row)
	}
	return spelled, err
}

func TestNestedValuesCrossPagesAndBatches(t *testing.T) {
	orders := randomOrders(5000)
	for _, page := range []int{500, 1 << 20} {
		folder := formattest.NewFolder(t)
		_, rows, err := read(folder, byLibrary(t, orders, pq.PageBufferSize(page), pq.MaxRowsPerRowGroup(3000)))
		if err != nil || len(rows) != len(orders) || folder.Memory.Used() != 0 {
			t.Fatalf("got %d rows, %v, with %d bytes still reserved", len(rows), err, folder.Memory.Used())
		}
		for i, o := range orders {
			want := asJSON(t, o.Items) + " " + asJSON(t, o.Customer) + " " + asJSON(t, o.Customers)
			if got := spell(rows[i]); got != want {
				t.Fatalf("pages of %d, row %d: got %.200s, want %.200s", page, i, got, want)
			}
		}
	}
}

func TestPartsOfNestedColumns(t *testing.T) {
	content := byLibrary(t, []order{
		{},
		{Customer: &customer{}},
		{Customer: &customer{ID: new(int64(7)), Items: []item{{new("a"), 1}, {nil, 2}}}},
		{},
	})
	name := types.Field{Name: "name", Type: types.Text.Type()}
	quantity := types.Field{Name: "QUANTITY", Type: types.Int.Type()}
	absent := types.Field{Name: "absent", Type: types.Date.Type()}
	listOf := func(fields ...types.Field) types.Type { return types.ListOf(types.StructOf(fields)) }

	for _, c := range []struct {
		field    string
		as, used types.Type
		want     string
	}{
		{field: "id", as: types.Int.Type(), want: "NULL NULL 7 NULL"},
		{field: "absent", as: types.Int.Type(), want: "NULL NULL NULL NULL"},
		{field: "items", as: listOf(quantity, absent), want: `NULL [] [{"QUANTITY":1,"absent":null},{"QUANTITY":2,"absent":null}] NULL`},
		{field: "items", as: listOf(absent), want: `NULL [] [{"absent":null},{"absent":null}] NULL`},
		{
			field: "items", as: listOf(name, quantity), used: listOf(name),
			want: `NULL [] [{"name":"a","QUANTITY":null},{"name":null,"QUANTITY":null}] NULL`,
		},
		{field: "items", as: listOf(name), used: listOf(), want: `NULL [] [{"name":null},{"name":null}] NULL`},
	} {
		rows, err := readPart(t, content, parquet.Column{Field: 1, Path: []string{c.field}, Used: c.used}, c.as)
		if got := strings.Join(rows, " "); err != nil || got != c.want {
			t.Errorf("%s as %s: got %s, %v", c.field, c.as, got, err)
		}
	}
}

func TestPathReadsOnlyItsLeafAndPrunes(t *testing.T) {
	orders := make([]order, 100)
	for i := range orders {
		orders[i].Customer = &customer{ID: new(int64(i))}
	}
	content := withFooter(t, byLibrary(t, orders, pq.MaxRowsPerRowGroup(10)), func(footer *meta.FileMetaData) {
		for _, group := range footer.RowGroups {
			for i := range group.Columns {
				if !slices.Equal(group.Columns[i].MetaData.PathInSchema, []string{"customer", "id"}) {
					group.Columns[i].MetaData.TotalCompressedSize = -1
				}
			}
		}
	})

	id := parquet.Column{Field: 1, Path: []string{"id"}}
	wanted := parquet.Range{Field: id.Field, Path: id.Path, Min: types.IntValue(42), Max: types.IntValue(43)}
	rows, err := readPart(t, content, id, types.Int.Type(), wanted)
	if err != nil || len(rows) != 10 || rows[0] != "40" {
		t.Errorf("got %v, %v", rows, err)
	}
}

func TestLeavesThatDisagreeAreRefused(t *testing.T) {
	type row struct {
		Items []item `parquet:"items,list"`
		Other []item `parquet:"other,list"`
	}
	one, two := make([]item, 1), make([]item, 2)
	for _, at := range []int{0, 5} {
		rows := slices.Repeat([]row{{one, one}}, 10)
		rows[at], rows[at+1] = row{one, two}, row{two, one}
		content := withFooter(t, byLibrary(t, rows), func(footer *meta.FileMetaData) {
			footer.RowGroups[0].Columns[1] = footer.RowGroups[0].Columns[3]
		})

		_, _, err := read(formattest.NewFolder(t), content)
		if fault.KindOf(err) != fault.Data || !containsAll(err, "t.parquet", "the levels of items[].") {
			t.Errorf("row %d: got %v", at, err)
		}
	}
}

func containsAll(err error, parts ...string) bool {
	return err != nil && !slices.ContainsFunc(parts, func(part string) bool { return !strings.Contains(err.Error(), part) })
}

func TestNestingPastTheLimitIsRefused(t *testing.T) {
	for _, depth := range []int{types.MaxDepth, types.MaxDepth + 1} {
		node := pq.Int(64)
		for range depth + 1 {
			node = pq.Group{"a": node}
		}
		var file bytes.Buffer
		w := pq.NewWriter(&file, pq.NewSchema("deep", node))
		if _, err := w.WriteRows([]pq.Row{{pq.Int64Value(1).Level(0, 0, 0)}}); err != nil || w.Close() != nil {
			t.Fatal("cannot write: ", err)
		}

		_, _, err := read(formattest.NewFolder(t), file.Bytes())
		if depth == types.MaxDepth && err != nil || depth > types.MaxDepth && !containsAll(err, "t.parquet", "a.a.a", "levels deep") {
			t.Errorf("depth %d: got %v", depth, err)
		}
	}
}

func TestValuePastTheBudgetIsRefused(t *testing.T) {
	long := item{Name: new(strings.Repeat("x", 100<<10))}
	content := byLibrary(t, []order{{}, {Customer: &customer{Items: slices.Repeat([]item{long}, 1000)}}})
	_, _, err := read(formattest.NewFolder(t), content)
	if fault.KindOf(err) != fault.Resource || !containsAll(err, "t.parquet", "customer.items", "--memory") {
		t.Errorf("got %v", err)
	}
}
