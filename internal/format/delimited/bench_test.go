package delimited

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"mrsql/internal/format/cell"
	"mrsql/internal/types"
	"mrsql/internal/vector"
)

// benchColumns are the columns of a table of orders, each with its spelling.
var benchColumns = []struct {
	name     string
	spelling cell.Spelling
	make     func(*rand.Rand) string
}{
	{"int", spelled(types.Int), func(r *rand.Rand) string { return fmt.Sprint(r.IntN(2_000_000)) }},
	{"long", spelled(types.Int), func(r *rand.Rand) string { return fmt.Sprint(r.Int64N(1e13)) }},
	{
		"decimal", cell.Spelling{Type: types.DecimalOf(18, 2)},
		func(r *rand.Rand) string { return fmt.Sprintf("%.2f", r.NormFloat64()*2000) },
	},
	{"price", cell.Spelling{Type: types.DecimalOf(18, 2)}, func(r *rand.Rand) string { return fmt.Sprintf("%.2f", r.Float64()*500) }},
	{"sparse", spelled(types.Int), func(r *rand.Rand) string { return []string{"", "7", "12", "345"}[r.IntN(4)] }},
	{"double", spelled(types.Double), func(r *rand.Rand) string { return fmt.Sprint(r.Float64() * 100) }},
	{"date", spelled(types.Date), func(r *rand.Rand) string { return someTime(r).Format(time.DateOnly) }},
	{"timestamp", spelled(types.Timestamp), func(r *rand.Rand) string { return someTime(r).Format("2006-01-02T15:04:05.000Z") }},
	{"code", spelled(types.Text), func(r *rand.Rand) string { return []string{"A", "NO", "RAIL"}[r.IntN(3)] }},
	{"note", spelled(types.Text), func(r *rand.Rand) string {
		if r.IntN(10) == 0 {
			return `"late, again"`
		}
		return "handle with care"[:1+r.IntN(16)]
	}},
}

func someTime(r *rand.Rand) time.Time { return time.UnixMilli(r.Int64N(2e12)).UTC() }

func benchText(lineEnd string, rows int) string {
	r := rand.New(rand.NewPCG(1, 2))
	var content strings.Builder
	for range rows {
		for i, c := range benchColumns {
			if i > 0 {
				content.WriteByte(',')
			}
			content.WriteString(c.make(r))
		}
		content.WriteString(lineEnd)
	}
	return content.String()
}

// BenchmarkScan reads and indexes a file, and converts no column.
func BenchmarkScan(b *testing.B) {
	const rows = 100_000
	d, content := newFolder(b), benchText("\n", rows)
	run := func(name, content string, mark marker) {
		b.Run(name, func(b *testing.B) {
			f := d.file(name, content, csv, len(benchColumns))
			f.Columns = nil
			b.SetBytes(f.Size)
			for b.Loop() {
				d.drain(f, mark)
			}
		})
	}
	run("plain", content, fastestMarker())
	run("crlf", benchText("\r\n", rows), fastestMarker())
	run("accents", strings.ReplaceAll(content, "with", "où"), fastestMarker())
	run("stray-quotes", strings.ReplaceAll(content, "with care", `3" wide`), fastestMarker())
	run("portable", content, markPortable)
	run("state-machine", content, nil)
}

// BenchmarkColumn times the step from an indexed split to the vectors of one column.
func BenchmarkColumn(b *testing.B) {
	d := newFolder(b)
	f := d.file("lf.csv", benchText("\n", 4*vector.BatchRows), csv, len(benchColumns))
	for i, c := range benchColumns {
		b.Run(c.name, func(b *testing.B) {
			c.spelling.Guessed = true
			f.Columns = []Column{{Field: i, Spelling: c.spelling}}
			s := NewScan(d.env, Request{Files: []File{f}})
			defer s.Close()
			r := s.NewReader().(*reader)
			if _, _, err := r.Claim(b.Context()); err != nil {
				b.Fatal(err)
			}
			for b.Loop() {
				r.row = 0
				r.read(vector.BatchRows)
			}
			b.ReportMetric(float64(b.Elapsed())/float64(b.N*vector.BatchRows), "ns/cell")
		})
	}
}

func BenchmarkSmallFile(b *testing.B) {
	d := newFolder(b)
	f := d.file("small.csv", strings.Repeat("7369,SMITH,CLERK,800\n", 14), csv, 4)
	b.ReportAllocs()
	for b.Loop() {
		d.drain(f, fastestMarker())
	}
}

func (d *folder) drain(f File, mark marker) {
	s := newScan(d.env, Request{Files: []File{f}}, mark)
	defer s.Close()
	for r := s.NewReader(); ; {
		_, ok, err := r.Claim(d.Context())
		for more := ok; more && err == nil; {
			var batch *vector.Batch
			batch, err = r.Next()
			more = batch != nil
		}
		if err != nil {
			d.Fatal(err)
		}
		if !ok {
			return
		}
	}
}
