package csv

import (
	"context"
	"slices"
	"unicode/utf8"

	"mrsql/catalog/sniff"
	"mrsql/catalog/source"
	"mrsql/catalog/textfile"
	"mrsql/internal/format/cell"
	"mrsql/internal/format/delimited"
	"mrsql/internal/types"
	"mrsql/internal/vector"
)

// sampler shows the cells of one delimited file to package sniff: a sample's, or all.
type sampler struct {
	reader *Reader
	in     *source.Inspection
	head   *textfile.Head
	layout *Layout
	style  sniff.Style

	// pieces holds the sampled text, each piece starting at a record.
	pieces [][]byte
	// sampled counts the rows of the pieces, and rows estimates the file's.
	sampled  int
	rows     float64
	profiles []sniff.Profile
	// refused is set once a record is seen that a scan would refuse.
	refused bool
}

// run sets the profiles. trailing says that the file may be one column wider than its head shows.
func (s *sampler) run(ctx context.Context, trailing bool) error {
	h, file := s.head, &s.layout.File
	columns := sniff.NewProfiler(s.style).Columns(file.Width)
	body := s.reader.rowsOf(h)[file.Start:]
	s.pieces = [][]byte{body}
	plain := s.observe(columns, body, file.Lines+1)
	if !file.SkipBadRows && (s.refused || !utf8.Valid(body)) {
		file.Cure = s.reader.findCure(h)
	}
	s.profiles = make([]sniff.Profile, len(columns))
	for i := range columns {
		s.profiles[i] = columns[i].Profile(h.Source.Name)
		s.profiles[i].Sampled = !h.Final
	}
	var err error
	if !h.Final && plain {
		err = s.observeSpread(columns)
	}
	bytes := 0
	for _, piece := range s.pieces {
		bytes += len(piece)
	}
	s.rows = h.EstimateRows(s.sampled, bytes)
	if err == nil && !h.Final && s.in.Whole {
		return s.observeAll(ctx, trailing)
	}
	return err
}

// SampleOf returns the sample of a file whose layout is known and whose cells are text, and estimates its rows.
func SampleOf(h *textfile.Head, layout *Layout) (sample source.Sample, rows float64) {
	body := h.Data[layout.File.Start:]
	s := &sampler{reader: &Reader{}, head: h, layout: layout, pieces: [][]byte{body}}
	s.observe(nil, body, 0)
	return s.sample(), h.EstimateRows(s.sampled, len(body))
}

// isRow reports whether a scan would take a record for a row.
func isRow(r *delimited.Records, f *delimited.File) bool {
	return !r.Blank && r.Flaw == delimited.Sound && f.Fits(r)
}

// cellOf returns a field's text; it is not ok if the field is how the file writes NULL.
func cellOf(r *delimited.Records, f *delimited.File, field int) (text []byte, ok bool) {
	if field >= len(r.Fields) || r.IsEscapedNull(field) {
		return nil, false
	}
	text = r.Cell(field)
	return text, len(text) > 0 || f.Unescape || r.Fields[field].Quoted && !f.QuotesAll
}

func (s *sampler) records(piece []byte) *delimited.Records {
	r := delimited.NewRecords(s.layout.File.Dialect, piece, s.head.Final)
	r.Width = s.layout.File.Width
	return r
}

// observe shows columns the rows of a piece that starts at the given line, or at 0 if that is not
// known. It reports whether each record was a single line.
func (s *sampler) observe(columns []sniff.Column, piece []byte, firstLine int64) (plain bool) {
	file := &s.layout.File
	plain = true
	for r := s.records(piece); r.Scan(); {
		plain = plain && r.Lines() == r.Line+1
		if !isRow(r, file) {
			s.refused = s.refused || !r.Blank
			continue
		}
		s.sampled++
		line := firstLine
		if line > 0 {
			line += int64(r.Line)
		}
		for i := range columns {
			if columns[i].PlainText() {
				continue
			}
			if text, ok := cellOf(r, file, i); ok {
				columns[i].Add(text, line)
			}
		}
	}
	return plain
}

// observeSpread adds rows from further on, where that is safe: a piece may start inside quotes, so it
// counts only if all its lines are whole rows. Even then it cannot make text of a column that the
// head says is not: if it is right, a scan finds that out, and with it the first such value.
func (s *sampler) observeSpread(columns []sniff.Column) error {
	file := &s.layout.File
	pieces, err := s.head.Spread(file.Footer == 0)
	for _, piece := range pieces {
		r, whole := s.records(piece), true
		for whole && r.Scan() {
			whole = r.Lines() == r.Line+1 && (r.Blank || isRow(r, file))
		}
		if whole && r.Next == len(piece) {
			s.pieces = append(s.pieces, piece)
			s.observe(columns, piece, 0)
		}
	}
	for i := range columns {
		if p := columns[i].Profile(file.Name); p.Fit == p.Values || p.IsFormatted() || s.profiles[i].Values == 0 && p.Fit == 0 {
			p.Sampled = true
			s.profiles[i] = p
		}
	}
	return err
}

// observeAll replaces each profile that is a guess by one on all rows, in one parallel pass.
func (s *sampler) observeAll(ctx context.Context, trailing bool) error {
	file := s.layout.File
	if trailing {
		file.Width, file.NullPadding = file.Width+1, true
		s.profiles = append(s.profiles, sniff.Profile{Sampled: true})
	}
	var fields []int
	for i := range s.profiles {
		if p := &s.profiles[i]; p.Guessed() || p.Doubt.Readings != nil || p.EitherMark && p.Fit > 0 {
			fields = append(fields, i)
			file.Columns = append(file.Columns, delimited.Column{Field: i, Spelling: cell.Spelling{Type: types.Text.Type()}})
		}
		s.profiles[i].Sampled = false
	}
	if len(fields) == 0 {
		return nil
	}
	file.Columns = append(file.Columns, delimited.Column{Field: delimited.Line, Spelling: cell.Spelling{Type: types.Int.Type()}})
	columns, err := s.pass(ctx, file)
	if err != nil {
		return err
	}
	for i, field := range fields {
		s.profiles[field] = columns[i].Profile(file.Name)
	}
	if last := &s.profiles[len(s.profiles)-1]; trailing && last.Values == 0 && !last.Blank && last.Marker.Value == "" {
		s.profiles = s.profiles[:len(s.profiles)-1]
	}
	s.layout.File.Width = len(s.profiles)
	return nil
}

// pass scans a file whose last column is the line, and returns what the others showed.
func (s *sampler) pass(ctx context.Context, file delimited.File) ([]sniff.Column, error) {
	env := s.in.Env
	var pipes textfile.Pipes
	if err := pipes.Open(ctx, env, s.in.File, &file.Input); err != nil {
		return nil, err
	}
	scan := pipes.Attach(delimited.NewScan(env, delimited.Request{Files: []delimited.File{file}, Quiet: true}), nil)
	width := len(file.Columns) - 1
	seen, rows := make([][]sniff.Column, env.Threads), make([]int, env.Threads)
	for worker := range seen {
		seen[worker] = sniff.NewProfiler(s.style).Columns(width)
	}
	err := source.Drain(ctx, scan, env.Threads, func(worker int, b *vector.Batch) {
		rows[worker] += b.Len
		for i, cells := range b.Columns[:width] {
			seen[worker][i].AddAll(cells, b.Columns[width].Words)
		}
	})
	s.rows = float64(rows[0])
	for worker := 1; worker < len(seen); worker++ {
		s.rows += float64(rows[worker])
		for i := range width {
			seen[0][i].Merge(&seen[worker][i])
		}
	}
	return seen[0], err
}

// sample returns the schema's sample, which keeps nothing alive but the text.
func (s *sampler) sample() source.Sample {
	layout, pieces, sampled, reader := s.layout, s.pieces, s.sampled, s.reader
	return func(places []int, columnTypes []types.Type, limit int) *vector.Batch {
		b := vector.NewBatch(slices.Repeat([]types.Type{types.Text.Type()}, len(places)))
		stride, row := (sampled+limit-1)/limit, 0
		for _, piece := range pieces {
			for r := delimited.NewRecords(layout.File.Dialect, piece, true); b.Len < min(limit, sampled) && r.Scan(); {
				if !isRow(r, &layout.File) {
					continue
				}
				if row%stride == 0 {
					appendCells(b, r, &layout.File, places)
				}
				row++
			}
		}
		for i, cells := range b.Columns {
			if spelling := (cell.Spelling{Type: columnTypes[i]}); spelling.IsText() {
				cells.Type = spelling.Type
				continue
			}
			b.Columns[i] = vector.New(columnTypes[i])
			if parser, err := cell.NewParser(reader.spelling(layout, places[i], columnTypes[i])); err == nil {
				parser.Convert(b.Columns[i], cells, nil)
			} else {
				b.Columns[i].ResetNull(b.Len)
			}
		}
		return b
	}
}

func appendCells(b *vector.Batch, r *delimited.Records, f *delimited.File, places []int) {
	for i, place := range places {
		v := b.Columns[i]
		if text, ok := cellOf(r, f, place); ok {
			v.SetBytes(v.Extend(1), text)
		} else {
			v.SetNull(v.Extend(1))
		}
	}
	b.Len++
}
