package formats

import (
	"bytes"
	"encoding/csv"
	"encoding/json"
	"io"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/apache/arrow/go/v17/arrow/ipc"
	"pgregory.net/rapid"

	"mrsql/internal/fault"
	"mrsql/internal/format/formattest"
	"mrsql/internal/format/output"
	"mrsql/internal/format/text"
	"mrsql/internal/seeded"
	"mrsql/internal/types"
	"mrsql/internal/vector"
)

func written(t rapid.TB, fields []types.Field, o output.Options, batches ...*vector.Batch) string {
	var out strings.Builder
	w, err := NewWriter(&out, fields, o)
	if err == nil {
		err = formattest.Write(w, batches...)
	}
	if err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func table(names []string, rows ...[]types.Value) ([]types.Field, *vector.Batch) {
	fields := make([]types.Field, len(names))
	for i, name := range names {
		fields[i] = types.Field{Name: name, Type: rows[0][i].Type}
	}
	b := vector.NewBatch(types.Of(fields))
	for _, row := range rows {
		for i, value := range row {
			b.Columns[i].AppendValue(value)
		}
		b.Len++
	}
	return fields, b
}

func TestTextFormats(t *testing.T) {
	price := types.DecimalOf(9, 2)
	fields, b := table([]string{"=x", "a_b", "a_b"},
		[]types.Value{types.TextValue(""), types.DecimalValue(price, types.Int128From(-50)), types.DoubleValue(math.NaN())},
		[]types.Value{types.NullValue(types.Text.Type()), types.NullValue(price), types.DoubleValue(math.Inf(-1))},
		[]types.Value{types.TextValue("-1,\"<b>|*\n"), types.DecimalValue(price, types.Int128From(100)), types.DoubleValue(2)},
	)
	objects := []string{
		`{"=x":"","a_b":-0.50,"a_b_1":"NaN"}`, `{"=x":null,"a_b":null,"a_b_1":"-Infinity"}`,
		`{"=x":"-1,\"<b>|*\n","a_b":1.00,"a_b_1":2.0}`,
	}
	for _, c := range []struct {
		options    output.Options
		want, none string
	}{
		{output.Options{Format: "csv"}, "=x,a_b,a_b\n\"\",-0.50,nan\n,,-inf\n\"-1,\"\"<b>|*\n\",1.00,2.0\n", "=x,a_b,a_b\n"},
		{
			output.Options{Format: "tsv", EscapeFormulas: true},
			"'=x\ta_b\ta_b\n\"\"\t-0.50\tnan\n\t\t-inf\n\"'-1,\"\"<b>|*\n\"\t1.00\t2.0\n",
			"'=x\ta_b\ta_b\n",
		},
		{
			output.Options{Format: "csv", Delimiter: ".", NoHeader: true},
			"\"\".\"-0.50\".nan\n..-inf\n\"-1,\"\"<b>|*\n\".\"1.00\".\"2.0\"\n", "",
		},
		{output.Options{Format: "json"}, "[\n" + strings.Join(objects, ",\n") + "\n]\n", "[\n]\n"},
		{output.Options{Format: "jsonl"}, strings.Join(objects, "\n") + "\n", ""},
		{
			output.Options{Format: "markdown"},
			"| =x | a_b | a_b |\n| --- | ---: | ---: |\n" +
				"|  | -0.50 | nan |\n| NULL | NULL | -inf |\n| -1,\"&lt;b&gt;\\|\\*<br> | 1.00 | 2.0 |\n",
			"| =x | a_b | a_b |\n| --- | ---: | ---: |\n",
		},
	} {
		if got := written(t, fields, c.options, b); got != c.want {
			t.Errorf("%+v: got %q, want %q", c.options, got, c.want)
		}
		if got := written(t, fields, c.options); got != c.none {
			t.Errorf("%+v, no rows: got %q, want %q", c.options, got, c.none)
		}
	}
}

func TestOneColumnKeepsNullEmptyAndBlankApart(t *testing.T) {
	fields, b := table([]string{"a"}, []types.Value{types.TextValue("")}, []types.Value{types.TextValue(" ")},
		[]types.Value{types.NullValue(types.Text.Type())})
	if got, want := written(t, fields, output.Options{Format: "csv"}, b), "a\n\"\"\n\" \"\n\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestOtherParsersReadTheSameValues(t *testing.T) {
	seeded.Check(t, func(t *rapid.T) {
		fields, b := formattest.Table(t)
		// A first column keeps encoding/csv from skipping a NULL as a blank line.
		ones := vector.New(types.Int.Type())
		ones.Fill(types.IntValue(1), b.Len)
		fields, b.Columns = slices.Insert(fields, 0, types.Field{Name: "one", Type: ones.Type}), slices.Insert(b.Columns, 0, ones)
		records, err := csv.NewReader(strings.NewReader(written(t, fields, output.Options{Format: "csv", NoHeader: true}, b))).ReadAll()
		if err != nil || len(records) != b.Len {
			t.Fatalf("%d CSV records, %v", len(records), err)
		}
		var objects []map[string]json.RawMessage
		array := written(t, fields, output.Options{Format: "json"}, b)
		if err := json.Unmarshal([]byte(array), &objects); err != nil || len(objects) != b.Len {
			t.Fatalf("%d JSON objects, %v", len(objects), err)
		}
		for i, row := range formattest.Rows(b) {
			for j, value := range row {
				inCSV, inJSON := value.String(), value.String()
				if value.Null {
					inCSV, inJSON = "", "null"
				}
				got := string(objects[i][fields[j].Name])
				if got[0] == '"' {
					err = json.Unmarshal([]byte(got), &got)
				}
				if err != nil || got != inJSON || records[i][j] != inCSV {
					t.Fatalf("%q came back as %q from CSV and %q from JSON (%v)", value, records[i][j], got, err)
				}
			}
		}
	})
}

func TestCompressedOutputHoldsThePlainOutput(t *testing.T) {
	fields, small := table([]string{"a"}, []types.Value{types.TextValue("x")})
	// A worker compresses so much text by itself.
	const muchText = 64 << 10
	_, large := table([]string{"a"}, []types.Value{types.TextValue(strings.Repeat("y", muchText))})
	for _, format := range []string{"csv", "json", "jsonl"} {
		for _, compression := range []string{"gzip", "zstd"} {
			for _, batches := range [][]*vector.Batch{nil, {small, large, small}, {large, large}} {
				stored := written(t, fields, output.Options{Format: format, Compression: compression}, batches...)
				r, source, err := text.Decode(strings.NewReader(stored), "out", "", formattest.NewFolder(t).Memory)
				if err != nil {
					t.Fatal(err)
				}
				got, err := io.ReadAll(r)
				r.Close()
				if err != nil ||
					source.Compression != compression || string(got) != written(t, fields, output.Options{Format: format}, batches...) {
					t.Errorf("%s in %s, %d batches: got %.40q, %v", format, compression, len(batches), got, err)
				}
			}
		}
	}
}

func TestArrowStreamReadsBack(t *testing.T) {
	word := vector.New(types.Text.Type())
	word.Fill(types.TextValue("w"), 1)
	row := []types.Value{
		types.BoolValue(true), types.IntValue(-7), types.DecimalValue(types.DecimalOf(9, 2), types.Int128From(-125)),
		{Type: types.Date.Type(), Word: 1}, types.TextValue("é"), {Type: types.ListOf(word.Type), Text: string(word.AppendElement(nil, 0))},
	}
	nulls := make([]types.Value, len(row))
	for i := range row {
		nulls[i] = types.NullValue(row[i].Type)
	}
	fields, b := table(strings.Fields("b i d day s l"), nulls, row)
	r, err := ipc.NewReader(strings.NewReader(written(t, fields, output.Options{Format: "arrow", Compression: "zstd"}, b)))
	if err != nil || !r.Next() {
		t.Fatal("no record: ", err)
	}
	got, err := r.Record().MarshalJSON()
	want := `[{"b":null,"d":null,"day":null,"i":null,"l":null,"s":null},{"b":true,"d":"-1.25","day":"1970-01-02","i":-7,"l":["w"],"s":"é"}]`
	got = bytes.ReplaceAll(got, []byte("\n"), nil)
	if err != nil || string(got) != want {
		t.Errorf("got %s, %v", got, err)
	}
}

func TestNothingIsPutOutBeforeTheFirstWrite(t *testing.T) {
	fields, b := table([]string{"a"}, []types.Value{types.IntValue(1)})
	for _, format := range OutputNames() {
		var out bytes.Buffer
		w, err := NewWriter(&out, fields, output.Options{Format: format})
		if err == nil {
			_, err = w.Encode(nil, b)
		}
		if err != nil || out.Len() > 0 {
			t.Errorf("%s put out %q, %v", format, out.Bytes(), err)
		}
	}
}

func TestWrongOptionsAreUsageErrors(t *testing.T) {
	for _, o := range []output.Options{
		{Format: "xml"}, {Format: "csv", Delimiter: `"`}, {Format: "json", Delimiter: ";"},
		{Format: "csv", Compression: "snappy"}, {Format: "arrow", Compression: "gzip"}, {Format: "parquet", Compression: "lzo"},
	} {
		if _, err := NewWriter(io.Discard, nil, o); fault.KindOf(err) != fault.Usage {
			t.Errorf("%+v: got %v", o, err)
		}
	}
}

func TestFromPath(t *testing.T) {
	for name, want := range map[string]string{"a.CSV.gz": "csv gzip", "a.ndjson": "jsonl ", "a.zst": " zstd", "a.csv/b": " "} {
		if format, compression := FromPath(name); format+" "+compression != want {
			t.Errorf("%s: got %q and %q", name, format, compression)
		}
	}
}

func BenchmarkEncode(b *testing.B) {
	rows := make([][]types.Value, vector.BatchRows)
	for i := range rows {
		n := int64(i) * 7919
		rows[i] = []types.Value{
			types.IntValue(n), types.DecimalValue(types.DecimalOf(18, 2), types.Int128From(n)), types.DoubleValue(float64(n) / 100),
			{Type: types.Date.Type(), Word: n % 9999}, types.TextValue("some words of a comment"[i%20:]),
		}
	}
	fields, batch := table(strings.Fields("id price weight day comment"), rows...)
	for _, format := range []string{"csv", "jsonl"} {
		b.Run(format, func(b *testing.B) {
			w, _ := NewWriter(io.Discard, fields, output.Options{Format: format})
			var chunk []byte
			for b.Loop() {
				chunk, _ = w.Encode(chunk[:0], batch)
			}
			b.SetBytes(int64(len(chunk)))
		})
	}
}
