package parquet_test

import (
	"bytes"
	"encoding/binary"
	"math"
	"slices"
	"strconv"
	"strings"
	"testing"

	pq "github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/deprecated"
	"github.com/parquet-go/parquet-go/encoding/thrift"
	meta "github.com/parquet-go/parquet-go/format"

	"mrsql/internal/format/formattest"
	"mrsql/internal/format/parquet"
	"mrsql/internal/types"
)

// footerOf returns a file's footer, and what comes before it.
func footerOf(t *testing.T, content []byte) (footer *meta.FileMetaData, pages []byte) {
	end := len(content) - 8
	start := end - int(binary.LittleEndian.Uint32(content[end:]))
	footer = new(meta.FileMetaData)
	if err := thrift.Unmarshal(new(thrift.CompactProtocol), content[start:end], footer); err != nil {
		t.Fatal(err)
	}
	return footer, content[:start]
}

// withFooter returns a copy of a file whose footer is edited.
func withFooter(t *testing.T, content []byte, edit func(*meta.FileMetaData)) []byte {
	footer, pages := footerOf(t, content)
	edit(footer)
	stored, err := thrift.Marshal(new(thrift.CompactProtocol), footer)
	if err != nil {
		t.Fatal(err)
	}
	return slices.Concat(pages, stored, binary.LittleEndian.AppendUint32(nil, uint32(len(stored))), []byte(parquet.Magic))
}

// withBounds returns a copy of a file that says who wrote it, and what its first chunk's values lie between.
func withBounds(t *testing.T, content []byte, writer string, least, greatest []byte) []byte {
	return withFooter(t, content, func(footer *meta.FileMetaData) {
		footer.CreatedBy = writer
		footer.RowGroups[0].Columns[0].MetaData.Statistics = meta.Statistics{MinValue: least, MaxValue: greatest}
	})
}

func TestOnlyTrustedStatisticsPrune(t *testing.T) {
	type decimal struct {
		D [2]byte `parquet:"d,decimal(0:4)"`
	}
	type text struct{ S string }
	type double struct{ F float64 }
	decimals := byLibrary(t, []decimal{{[2]byte{0, 1}}})
	texts := byLibrary(t, []text{{"mmm"}})
	doubles := byLibrary(t, []double{{1}})
	bits := func(f float64) []byte { return binary.LittleEndian.AppendUint64(nil, math.Float64bits(f)) }

	const sound = "parquet-cpp-arrow version 4.0.0"
	for name, c := range map[string]struct {
		content []byte
		rows    int
	}{
		"a sound writer":       {withBounds(t, decimals, sound, []byte{0, 5}, []byte{0, 9}), 0},
		"parquet-cpp":          {withBounds(t, decimals, "parquet-cpp version 1.5.1-SNAPSHOT", []byte{0, 5}, []byte{0, 9}), 1},
		"Arrow 3":              {withBounds(t, decimals, "parquet-cpp-arrow version 3.0.0", []byte{0, 5}, []byte{0, 9}), 1},
		"signed texts":         {withBounds(t, texts, "parquet-mr version 1.8.1 (build 4aba4da)", []byte("x"), []byte("z")), 1},
		"reversed bounds":      {withBounds(t, texts, sound, []byte("z"), []byte("a")), 1},
		"a truncated maximum":  {withBounds(t, texts, sound, []byte("m"), []byte("mm")), 1},
		"a maximum that's NaN": {withBounds(t, doubles, sound, bits(5), bits(math.NaN())), 1},
	} {
		_, all, err := read(formattest.NewFolder(t), c.content)
		if err != nil {
			t.Fatal(err)
		}
		value := all[0][0]
		_, got, err := read(formattest.NewFolder(t), c.content, parquet.Range{Min: value, Max: value})
		if err != nil || len(got) != c.rows {
			t.Errorf("%s: got %d rows, %v", name, len(got), err)
		}
	}
}

func TestPagesThatDenyTheirCompression(t *testing.T) {
	type row struct {
		S string `parquet:"s,plain,snappy"`
	}
	want := strings.Repeat("ab", 500)
	content := byLibrary(t, []row{{want}}, pq.DataPageVersion(2))

	// A boolean is part of its field's header, so the page's header keeps its size.
	var header meta.PageHeader
	protocol := new(thrift.CompactProtocol)
	page := content[len(parquet.Magic):]
	if err := thrift.NewDecoder(protocol.NewReaderFromBytes(page)).Decode(&header); err != nil {
		t.Fatal(err)
	}
	header.DataPageHeaderV2.V.IsCompressed.V = false
	denying, err := thrift.Marshal(protocol, &header)
	if err != nil {
		t.Fatal(err)
	}
	copy(page, denying)

	if _, _, err := read(formattest.NewFolder(t), content); err == nil {
		t.Error("compressed bytes were read as values")
	}
	old := withFooter(t, content, func(footer *meta.FileMetaData) { footer.CreatedBy = "parquet-cpp version 1.5.1-SNAPSHOT" })
	if _, rows, err := read(formattest.NewFolder(t), old); err != nil || spell(rows[0]) != want {
		t.Errorf("got %v, %v", rows, err)
	}
}

func TestLegacyCalendarOfSpark(t *testing.T) {
	type row struct {
		Date   int32            `parquet:"a,date"`
		Micros int64            `parquet:"b,timestamp(microsecond)"`
		Int96  deprecated.Int96 `parquet:"c"`
	}
	const day = -354280 // 1000-01-01 in the Julian calendar
	rows := []row{{day, day * types.MicrosPerDay, deprecated.Int96{0, 0, 2440588 + day}}}

	for _, c := range []struct{ version, mark, want string }{
		{"3.5.0", "other", "1000-01-06 1000-01-06 00:00:00 1000-01-06 00:00:00"},
		{"3.5.0", "legacyDateTime", "1000-01-01 1000-01-01 00:00:00 1000-01-06 00:00:00"},
		{"3.5.0", "legacyINT96", "1000-01-06 1000-01-06 00:00:00 1000-01-01 00:00:00"},
		{"2.4.8", "other", "1000-01-01 1000-01-01 00:00:00 1000-01-01 00:00:00"},
	} {
		content := byLibrary(t, rows, pq.KeyValueMetadata("org.apache.spark.version", c.version),
			pq.KeyValueMetadata("org.apache.spark."+c.mark, ""))
		if _, got, err := read(formattest.NewFolder(t), content); err != nil || spell(got[0]) != c.want {
			t.Errorf("%v: got %v, %v", c, got, err)
		}
	}
}

func TestColumnsWithoutBoundsHaveNoIndex(t *testing.T) {
	interval := types.IntervalValue(types.Period{Days: 1})
	for _, value := range []types.Value{interval, types.TextValue(strings.Repeat("x", 2000))} {
		fields := []types.Field{{Name: "a", Type: value.Type}}
		footer, _ := footerOf(t, spelledAs(t, "parquet", fields, [][]types.Value{{value}}))
		chunk := footer.RowGroups[0].Columns[0]
		s := chunk.MetaData.Statistics
		if len(slices.Concat(s.Min, s.Max, s.MinValue, s.MaxValue)) > 0 || chunk.ColumnIndexOffset != 0 {
			t.Errorf("%v has the statistics %v, and an index at %d", value.Type, s, chunk.ColumnIndexOffset)
		}
	}
}

func TestColumnsThatDoNotFitTogetherSpill(t *testing.T) {
	const columns, rows, width = 24, 3000, 400
	cell := func(row, column int) string { return strconv.Itoa(row*columns+column) + strings.Repeat("x", width) }

	group := pq.Group{}
	for column := range columns {
		group[strconv.Itoa(100+column)] = pq.Encoded(pq.String(), &pq.Plain)
	}
	var file bytes.Buffer
	w := pq.NewGenericWriter[any](&file, pq.NewSchema("wide", group), pq.PageBufferSize(4<<20), pq.Compression(&pq.Snappy))
	for row := range rows {
		var values pq.Row
		for column := range columns {
			values = append(values, pq.ValueOf(cell(row, column)).Level(0, 0, column))
		}
		if _, err := w.WriteRows([]pq.Row{values}); err != nil {
			t.Fatal(err)
		}
	}
	if err := w.Close(); err != nil {
		t.Fatal(err)
	}

	folder := formattest.NewFolder(t)
	_, got, err := read(folder, file.Bytes())
	if err != nil || len(got) != rows {
		t.Fatalf("got %d rows, %v", len(got), err)
	}
	for row := range got {
		for column, value := range got[row] {
			if value.String() != cell(row, column) {
				t.Fatalf("row %d, column %d is %v", row, column, value)
			}
		}
	}
	if account := folder.Memory; account.Peak() > account.Limit() || account.Used() != 0 {
		t.Errorf("%d bytes of %d were reserved, and %d still are", account.Peak(), account.Limit(), account.Used())
	}

	sifted, err := readSifted(t, file.Bytes(), where(3, func(v types.Value) bool { return v == got[17][3] || v == got[2900][3] }))
	if err != nil || !slices.EqualFunc(sifted, [][]types.Value{got[17], got[2900]}, slices.Equal) {
		t.Errorf("a sieve kept %d rows, %v", len(sifted), err)
	}
}

func TestEncryptedFilesAreToldFromText(t *testing.T) {
	for head, want := range map[string]bool{"PARE-\x00\x00\x00": true, "PARE\x15\x00\x15\x20": true, "PARENT,CHILD": false, "PARE": false} {
		if got := parquet.StartsEncrypted([]byte(head)); got != want {
			t.Errorf("%q: got %v", head, got)
		}
	}
}

func TestWideTableReadsBack(t *testing.T) {
	var fields []types.Field
	var row []types.Value
	for i := range 300 {
		name := strconv.Itoa(i)
		fields = append(fields, types.Field{Name: "n" + name, Type: types.IntValue(0).Type},
			types.Field{Name: name, Type: types.Text.Type()})
		row = append(row, types.IntValue(int64(i)), types.TextValue(name))
	}

	want := slices.Repeat([][]types.Value{row}, 600)
	_, got, err := read(formattest.NewFolder(t), spelledAs(t, "parquet", fields, want))
	if err != nil || !slices.EqualFunc(got, want, slices.Equal) {
		t.Errorf("got %d rows, not all as written; %v", len(got), err)
	}
}
