package engine

import (
	"bytes"
	"fmt"
	"strings"
	"testing"

	pq "github.com/parquet-go/parquet-go"
)

func TestNewPartitionsKeepNarrowTypesWhereValuesFit(t *testing.T) {
	type row struct {
		I int32   `parquet:"i"`
		F float32 `parquet:"f"`
	}
	var first bytes.Buffer
	must(t, pq.Write(&first, []row{{I: 1, F: 0.5}}))

	for _, c := range []struct{ values, stored, notice string }{
		{"-2147483648,0.25", "INT32 FLOAT", ""},
		{"2147483648,0.25", "INT64 FLOAT", "32-bit integer"},
		{"2,0.1", "INT32 DOUBLE", "FLOAT"},
	} {
		dir := files{"h/d=1/a.parquet": first.String()}.folder(t)
		conn := connect(t, dir, Options{})
		var notices strings.Builder
		_, _, err := printed(t.Context(), conn, Request{
			SQL:    "copy (from (values (2, " + c.values + ")) t(d, i, f)) to 'h' (partition_by (d), overwrite_partitions)",
			Notify: func(notice string) { notices.WriteString(notice) },
		})
		must(t, err)
		told := notices.String()
		if !strings.Contains(told, c.notice) || strings.Contains(told, "written as") != (c.notice != "") {
			t.Errorf("%s: the notices are %q", c.values, told)
		}

		content := filesIn(t, dir)["h/d=2/part-00000.parquet"]
		file, err := pq.OpenFile(strings.NewReader(content), int64(len(content)))
		must(t, err)
		fields := file.Schema().Fields()
		if stored := fmt.Sprint(fields[0].Type().Kind(), fields[1].Type().Kind()); stored != c.stored {
			t.Errorf("%s is stored as %s, want %s", c.values, stored, c.stored)
		}

		got, _, err := printed(t.Context(), conn, Request{SQL: "select i, f from h where d = 2"})
		must(t, err)
		if got != "i,f\n"+c.values+"\n" {
			t.Errorf("%s came back as %q", c.values, got)
		}
	}
}
