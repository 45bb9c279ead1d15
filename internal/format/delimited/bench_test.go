package delimited

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"mrsql/internal/format/cell"
	"mrsql/internal/vector"
)

// benchColumns are the columns of a table of orders, each with its spelling.
var benchColumns = []struct {
	name     string
	spelling cell.Spelling
	make     func(*rand.Rand) string
}{
	{"int", spelled(vector.Int), func(r *rand.Rand) string { return fmt.Sprint(r.IntN(2_000_000)) }},
	{"long", spelled(vector.Int), func(r *rand.Rand) string { return fmt.Sprint(r.Int64N(1e13)) }},
	{"decimal", cell.Spelling{Type: vector.DecimalOf(18, 2)}, func(r *rand.Rand) string { return fmt.Sprintf("%.2f", r.NormFloat64()*2000) }},
	{"sparse", spelled(vector.Int), func(r *rand.Rand) string { return []string{"", "7", "12", "345"}[r.IntN(4)] }},
	{"double", spelled(vector.Double), func(r *rand.Rand) string { return fmt.Sprint(r.Float64() * 100) }},
	{"date", spelled(vector.Date), func(r *rand.Rand) string { return someTime(r).Format(time.DateOnly) }},
	{"timestamp", spelled(vector.Timestamp), func(r *rand.Rand) string { return someTime(r).Format("2006-01-02T15:04:05.000Z") }},
	{"code", spelled(vector.Text), func(r *rand.Rand) string { return []string{"A", "NO", "RAIL"}[r.IntN(3)] }},
	{"note", spelled(vector.Text), func(r *rand.Rand) string {
		if r.IntN(10) == 0 {
			return `"late, again"`
		}
		return "handle with care, or not"[:1+r.IntN(16)]
	}},
}

func someTime(r *rand.Rand) time.Time { return time.UnixMilli(r.Int64N(2e12)).UTC() }

const benchRows = 200_000

func benchText(lineEnd string) string {
	r := rand.New(rand.NewPCG(1, 2))
	var content strings.Builder
	for range benchRows {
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

// BenchmarkScan reads no column, which times the index, and then each column, which adds its conversion.
func BenchmarkScan(b *testing.B) {
	d := newFolder(b)
	run := func(name string, f File, mark marker, columns ...Column) {
		f.Columns = columns
		b.Run(name, func(b *testing.B) {
			b.SetBytes(f.Size)
			for b.Loop() {
				d.drain(f, mark)
			}
			b.ReportMetric(float64(b.Elapsed())/float64(b.N*benchRows), "ns/row")
		})
	}
	content := benchText("\n")
	f := d.file("lf.csv", content, csv, len(benchColumns))
	run("index", f, fastestMarker())
	run("index-crlf", d.file("crlf.csv", benchText("\r\n"), csv, f.Width), fastestMarker())
	run("index-accents", d.file("accents.csv", strings.ReplaceAll(content, "with", "où"), csv, f.Width), fastestMarker())
	run("index-portable", f, markPortable)
	run("index-state-machine", f, nil)
	for i, c := range benchColumns {
		c.spelling.Guessed = true
		run(c.name, f, fastestMarker(), Column{Field: i, Spelling: c.spelling})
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
