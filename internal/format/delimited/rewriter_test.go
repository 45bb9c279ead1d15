package delimited

import (
	"fmt"
	"io"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"mrsql/internal/format/cell"
	"mrsql/internal/format/text"
	"mrsql/internal/types"
	"mrsql/internal/vector"
)

// offsets returns where the rows of f start.
func (d *folder) offsets(f File) (offsets []int64) {
	f.Columns = []Column{{Field: Offset, Spelling: spelled(types.Int)}}
	for _, row := range d.scan(Request{Files: []File{f}}, setting{threads: 1}).rows {
		offset, _ := strconv.ParseInt(row, 10, 64)
		offsets = append(offsets, offset)
	}
	return offsets
}

// rewrite gives the rows at offsets the same values for f.Columns, and returns the new file.
func (d *folder) rewrite(f File, offsets []int64, values ...types.Value) (string, error) {
	var out strings.Builder
	change := Change{Deletes: len(values) == 0}
	for i := range values {
		change.Assigned = append(change.Assigned, i)
	}
	w, err := NewRewriter(d.Context(), d.env, Rewriting{File: f, Changes: []Change{change}}, &out)
	if err == nil {
		defer w.(*rewriter).Discard()
	}
	for i := 0; i < len(offsets) && err == nil; i++ {
		b := &vector.Batch{Len: 1}
		for _, x := range slices.Concat([]types.Value{types.IntValue(offsets[i]), types.IntValue(0)}, values) {
			b.Columns = append(b.Columns, vector.New(x.Type))
			b.Columns[len(b.Columns)-1].AppendValue(x)
		}
		err = w.Write(b.Encode(nil))
	}
	if err == nil {
		err = w.Close()
	}
	return out.String(), err
}

func TestUpdateSpellsCells(t *testing.T) {
	money := types.DecimalOf(18, 2)
	price, day := types.DecimalValue(money, types.Int128From(150)), types.Value{Type: types.Date.Type(), Word: 30}
	noon := types.Value{Type: types.Timestamp.Type(), Word: types.MicrosPerDay / 2}
	for _, c := range []struct {
		before   string
		spelling cell.Spelling
		value    types.Value
		after    string
	}{
		{"a,1.5\r\nb,\"2\"\nc\n\nd,3,", cell.Spelling{}, price, "a,1.5\r\nb,\"1.50\"\nc,1.50\n\nd,1.50,"},
		{"a,2\n", cell.Spelling{Marks: cell.Marks{Decimal: ','}}, price, "a,\"1,50\"\n"},
		{"a,NA\nb,\"2\"\n", cell.Spelling{Nulls: []string{"NA"}}, types.NullValue(money), "a,NA\nb,\n"},
		{"a,17.12.1980\n", cell.Spelling{Pattern: "%d.%m.%Y"}, day, "a,31.01.1970\n"},
		{"a,1981/2/20\n", cell.Spelling{}, day, "a,1970/01/31\n"},
		{"a,2024-01-31T08:15:00Z\n", cell.Spelling{}, noon, "a,1970-01-01T12:00:00Z\n"},
		{"a,31.01.2024\n", cell.Spelling{Pattern: "%d.%m.%Y"}, noon, "error"},
		{"a,FALSE\nb,False\n", cell.Spelling{}, types.BoolValue(true), "a,TRUE\nb,True\n"},
		{"a,\n", cell.Spelling{}, types.TextValue(""), "a,\"\"\n"},
		{"a,b\n", cell.Spelling{}, types.TextValue("3\" x\n"), "a,\"3\"\" x\n\"\n"},
	} {
		d := newFolder(t)
		f := d.file("t.csv", c.before, csv, 2)
		c.spelling.Type = c.value.Type
		f.NullPadding, f.Columns = true, []Column{{Name: "c", Field: 1, Spelling: c.spelling}}
		got, err := d.rewrite(f, d.offsets(f), c.value)
		if err != nil {
			got = "error"
		}
		if got != c.after {
			t.Errorf("%q set to %v: got %q (%v), want %q", c.before, c.value, got, err, c.after)
		}
	}
}

func TestRewritingKeepsHowAFileIsStored(t *testing.T) {
	d := newFolder(t)
	content, _ := numbered(9000)
	for _, s := range storages {
		f := d.file("t", stored(t, s, text.Mark+content), csv, 2)
		f.Start, f.Columns = int64(len(text.Mark)), nil
		offsets := d.offsets(f)
		out, err := d.rewrite(f, offsets[1:len(offsets)-1])
		if err != nil {
			t.Fatal(err)
		}
		r, source, err := text.Decode(strings.NewReader(out), "t", "", d.env.Memory)
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { r.Close() })
		got, err := io.ReadAll(r)
		want := text.Mark + "0,\"é\n0,x\"\n8999,\"é\n8999,x\"\n"
		if string(got) != want || source.Compression != s.Compression || source.Encoding != s.Encoding {
			t.Errorf("%+v: got %q as %+v, error %v", s, got, source, err)
		}
	}
}

func TestUpdateLeavesOtherBytesAlone(t *testing.T) {
	d := newFolder(t)
	for seed := range uint64(200) {
		r := rand.New(rand.NewPCG(seed, 4))
		table := randomTable(r)
		if len(table.rows) == 0 {
			continue
		}
		f := d.file("t.csv", table.content, table.Dialect, table.width)
		row, field, value := r.IntN(len(table.rows)), r.IntN(table.width), pick(r, "new", "", " x:", "\"'\\,;\t\n")
		offset := d.offsets(f)[row]
		f.Columns = f.Columns[field : field+1]
		out, err := d.rewrite(f, []int64{offset}, types.TextValue(value))

		old := NewRecords(table.Dialect, []byte(table.content[offset:]), true)
		old.Scan()
		before, after := table.content[:int(offset)+old.Fields[field].Start], table.content[int(offset)+old.Fields[field].End:]
		cells := strings.Split(table.rows[row], "|")
		cells[field] = value
		table.rows[row] = strings.Join(cells, "|")
		got := d.read(nil, d.file("u.csv", out, table.Dialect, table.width))
		if err != nil || !strings.HasPrefix(out, before) ||
			!strings.HasSuffix(out, after) || fmt.Sprint(got.rows) != fmt.Sprint(table.rows) {
			t.Fatalf("seed %d: %q became %q, error %v", seed, table.content, out, err)
		}
	}
}
