package jsonl

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"mrsql/internal/fault"
	"mrsql/internal/format"
	"mrsql/internal/format/cell"
	"mrsql/internal/format/formattest"
	"mrsql/internal/format/text"
	"mrsql/internal/seeded"
	"mrsql/internal/types"
)

type blind struct{}

func (blind) Key(string, int64) int                { return 0 }
func (blind) Cell(int, Kind, []byte, int64, int64) {}

// textScan returns a scan of the given keys as TEXT, or nil if the content has no record.
func textScan(folder *formattest.Folder, content string, keys ...string) (format.Scan, error) {
	info, err := folder.Put("t.json", []byte(content))
	f := File{Input: text.Input{Source: text.Source{Name: info.Name, Size: info.Size}}, Keys: keys}
	if err != nil || !f.Locate([]byte(content)) {
		return nil, err
	}
	_, _ = Peek(&f, []byte(content[f.Start:min(len(content), int(f.Start)+1000)]), false, blind{}) // only for the seam
	for i := range keys {
		f.Columns = append(f.Columns, Column{Key: i, Spelling: cell.Spelling{Type: types.Text.Type()}})
	}
	return NewScan(folder.Env, Request{Files: []File{f}, Ignores: func(string) bool { return true }}), nil
}

func read(folder *formattest.Folder, splitSize int64, content string, keys ...string) ([][]types.Value, error) {
	folder.SplitSize = splitSize
	scan, err := textScan(folder, content, keys...)
	if scan == nil {
		return nil, err
	}
	return formattest.Drain(scan, 3)
}

// cellOf is the reference: what encoding/json makes of a value.
func cellOf(value json.RawMessage) types.Value {
	var s string
	var compacted bytes.Buffer
	switch {
	case value == nil || string(value) == "null":
		return types.NullValue(types.Text.Type())
	case json.Unmarshal(value, &s) != nil && json.Compact(&compacted, value) == nil:
		s = compacted.String()
	}
	return types.TextValue(s)
}

var keyNames = []string{"a", "b", `q"é`, "a key that is longer than any step that is remembered", "unread"}

func drawValue(t *rapid.T, depth int) string {
	switch rapid.IntRange(0, 5-2*depth).Draw(t, "kind") {
	case 0:
		return rapid.SampledFrom([]string{
			"null", "true", "false", "0", "-0.5", "10.25", "12E3", "1.5e-7",
			"123456789012345678901234",
		}).Draw(t, "scalar")
	case 1:
		parts := []string{"a", " ", "some words", `\"`, `\\`, `\n`, `\u00e9`, `\ud83d\ude00`, "字", `},{\"a\":`, "]"}
		return `"` + strings.Join(rapid.SliceOfN(rapid.SampledFrom(parts), 0, 5).Draw(t, "string"), "") + `"`
	case 2:
		return "[" + drawRecord(t, depth+1) + "," + drawRecord(t, depth+1) + "," + drawValue(t, depth+1) + "]"
	}
	return drawRecord(t, depth+1)
}

func drawRecord(t *rapid.T, depth int) string {
	var members []string
	for _, key := range rapid.SliceOfNDistinct(rapid.SampledFrom(keyNames), 0, 4-depth, rapid.ID).Draw(t, "keys") {
		members = append(members,
			fmt.Sprintf("%q:%s%s", key, rapid.SampledFrom([]string{"", "", " ", "  "}).Draw(t, "space"), drawValue(t, min(depth, 2))))
	}
	return "{" + strings.Join(members, ",") + "}"
}

func TestRecordsReadAsEncodingJSONReadsThemAtAnySplitSize(t *testing.T) {
	folder := formattest.NewFolder(t)
	seeded.Check(t, func(t *rapid.T) {
		var records []string
		var want [][]types.Value
		indented := rapid.Bool().Draw(t, "indented")
		for range rapid.IntRange(1, 30).Draw(t, "records") {
			record := drawRecord(t, 0)
			var object map[string]json.RawMessage
			var pretty bytes.Buffer
			if json.Unmarshal([]byte(record), &object) != nil || json.Indent(&pretty, []byte(record), "", " ") != nil {
				t.Fatalf("%s is no JSON", record)
			}
			if indented {
				record = pretty.String()
			}
			var row []types.Value
			for _, key := range keyNames[:4] {
				row = append(row, cellOf(object[key]))
			}
			records, want = append(records, record), append(want, row)
		}
		form := rapid.SampledFrom([][3]string{
			{"", "\n", "\n"},
			{text.Mark, "\r\n\r\n", ""},
			{"", "", ""},
			{"[", ",", "]"},
			{" [\n", ",\n  ", "\n]\n"},
		}).Draw(t, "form")
		content := form[0] + strings.Join(records, form[1]) + form[2]
		got, err := read(folder, rapid.Int64Range(1, 3000).Draw(t, "split"), content, keyNames[:4]...)
		if err != nil || !slices.EqualFunc(got, want, slices.Equal) {
			t.Fatalf("%s\ngot %v, %v\nwant %v", content, got, err, want)
		}
	})
}

func TestMalformedJSONIsRefusedWithItsLine(t *testing.T) {
	folder := formattest.NewFolder(t)
	lines, array := strings.Repeat("{\"a\":1,\"b\":2}\r\n", 200), "["+strings.Repeat("{\"a\":1,\"b\":2},\n", 200)
	for content, want := range map[string]string{
		lines + `{"a":1,"b":01}` + lines:                         "a number is malformed",
		lines + `{"a":1,"b":1.}` + lines:                         "a number is malformed",
		lines + `{"a":1,"b":1.2.3}` + lines:                      "a comma or }",
		lines + `{"a":1,"b":tru}` + lines:                        `a value should stand here: found "tru}`,
		lines + `{"a":1,"b":[1,]}` + lines:                       "a value should stand here",
		lines + `{"a":1,"b":{"c" 1}}` + lines:                    "a colon",
		lines + `{"a":1,}` + lines:                               "a key in double quotes",
		lines + "{\"b\":\"open\n" + lines:                        "not closed",
		lines + "{\"b\":\"\xff\"}" + lines:                       "UTF-8",
		lines + "{\"b\":\"\t\"}" + lines:                         "control character",
		lines + `{"b":"\x41"}` + lines:                           "escape",
		lines + `{"b":"\ud83d "}` + lines:                        "escape",
		lines + `{"a":1,"a":2}` + lines:                          `the key "a" twice`,
		lines + `7` + lines:                                      "be an object",
		lines + `{"b":` + strings.Repeat("[", 2*maxDepth) + "\n": "1,000",
		lines + `{"a":1,"b":"x`:                                  "cut short",
		array + `{"a":1}`:                                        "cut short",
		array + `{"a":1},`:                                       "cut short",
		array + `{"a":1} {"a":1}]`:                               "a comma or ]",
		array + `{"a":1}] 7`:                                     "after the end of the array",
	} {
		var first string
		for _, split := range []int64{1 << 20, 1000, 7} {
			rows, err := read(folder, split, content, "a")
			if fault.KindOf(err) != fault.Data || len(rows) != 200 ||
				!strings.Contains(err.Error(), "t.json, line 201") || !strings.Contains(err.Error(), want) {
				t.Errorf("%s, splits of %d: got %d rows and %v", want, split, len(rows), err)
			} else if first == "" {
				first = err.Error()
			} else if first != err.Error() {
				t.Errorf("%s became %s in splits of %d", first, err, split)
			}
		}
	}
}

func TestALongArrayInOneLineNeedsLittleMemory(t *testing.T) {
	folder := formattest.NewFolder(t)
	record := `{"a":1,"b":"` + strings.Repeat("x", 1000) + `"}`
	rows, err := read(folder, 0, "["+strings.Repeat(record+",", 9999)+record+"]", "a")
	if peak := folder.Memory.Peak(); err != nil || len(rows) != 10000 || peak > 2<<20 || folder.Memory.Used() != 0 {
		t.Errorf("got %d rows in %d bytes, %v", len(rows), peak, err)
	}
}

// FuzzScan checks that splits change nothing, and that what is accepted is JSON.
func FuzzScan(f *testing.F) {
	f.Add("{\"a\":1,\"b\":\"x\\u00e9\"}\n{\"b\":[1.5e3,{\"a\":null}], \"c\":true}\n", uint8(5))
	f.Add("[{\"a\":-0.1},\r\n {\"a\":\"\\ud83d\\ude00\"},{}]", uint8(1))
	f.Add(`[1, "two", [3]]`, uint8(2))
	folder := formattest.NewFolder(f)
	f.Fuzz(func(t *testing.T, content string, split uint8) {
		want, wantErr := read(folder, 1<<20, content, "a", "b")
		got, err := read(folder, int64(split)+1, content, "a", "b")
		if fmt.Sprint(err) != fmt.Sprint(wantErr) || !slices.EqualFunc(got, want, slices.Equal) {
			t.Fatalf("got %v, %v; in one split %v, %v", got, err, want, wantErr)
		}
		if err != nil || len(got) == 0 || strings.Contains(content, "NaN") || strings.Contains(content, "Infinity") {
			return
		}
		for d := json.NewDecoder(strings.NewReader(strings.TrimPrefix(content, text.Mark))); d.More(); {
			if err := d.Decode(new(json.RawMessage)); err != nil {
				t.Fatalf("accepted, though %v", err)
			}
		}
	})
}

func BenchmarkScan(b *testing.B) {
	var content strings.Builder
	for i := range 20000 {
		fmt.Fprintf(&content, `{"order_id":%d,"part_id":%d,"quantity":%d.0,"price":%d.%d,`+
			`"flag":"N","ship_date":"1996-03-13","comment":"%s"}`+"\n",
			i, i*7919%200000, i%50, i*31%90000, i%100, "some words about an order that was late"[i*i%29:])
	}
	folder := formattest.NewFolder(b)
	first, err := textScan(folder, content.String(), "price", "flag")
	if err != nil {
		b.Fatal(err)
	}
	b.SetBytes(int64(content.Len()))
	for b.Loop() {
		s := NewScan(folder.Env, first.(*scan).request)
		for r, more := s.NewReader(), true; more; {
			_, more, _ = r.Claim(context.Background())
			for batch, _ := r.Next(); batch != nil; batch, _ = r.Next() {
			}
		}
		s.Close()
	}
}
