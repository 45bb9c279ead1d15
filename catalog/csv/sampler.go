package catalog

import (
	"context"
	"slices"

	"mrsql/catalog/sniff"
	"mrsql/internal/format/cell"
	"mrsql/internal/format/delimited"
	"mrsql/internal/types"
	"mrsql/internal/vector"
)

// survey shows the cells of one delimited file to package sniff: a sample's, or all.
type survey struct {
	probe  *probe
	head   *head
	layout *delimitedLayout
	style  sniff.Style

	// pieces holds the sampled text, each piece starting at a record.
	pieces [][]byte
	// sampled counts the rows of the pieces, and rows estimates the file's.
	sampled  int
	rows     float64
	profiles []sniff.Profile
}

// run sets the profiles. spare says that the file may be one column wider than its head shows.
func (s *survey) run(ctx context.Context, spare bool) error {
	h, file := s.head, &s.layout.File
	columns := sniff.NewProfiler(s.style).Columns(file.Width)
	body := h.rows(s.probe.options)[file.Start:]
	s.pieces = [][]byte{body}
	plain := s.observe(columns, body, file.Lines+1)
	s.profiles = make([]sniff.Profile, len(columns))
	for i := range columns {
		s.profiles[i] = columns[i].Profile(h.source.Name)
		s.profiles[i].Sampled = !h.final
	}
	var err error
	if !h.final && plain {
		err = s.observeSpread(columns)
	}
	bytes := 0
	for _, piece := range s.pieces {
		bytes += len(piece)
	}
	s.rows = h.estimateRows(s.sampled, bytes)
	if err == nil && !h.final && s.probe.whole {
		return s.observeAll(ctx, spare)
	}
	return err
}

// isRow reports whether a scan would take a record for a row.
func isRow(r *delimited.Records, f *delimited.File) bool {
	if r.Blank || r.Flaw != delimited.Sound {
		return false
	}
	last := r.Fields[len(r.Fields)-1]
	return r.Count == f.Width || r.Count < f.Width && f.NullPadding || r.Count == f.Width+1 && last.Start == last.End
}

// cellOf returns a field's text; it is not ok if the field is how the file writes NULL.
func cellOf(r *delimited.Records, f *delimited.File, field int) (text []byte, ok bool) {
	if field >= len(r.Fields) {
		return nil, false
	}
	text = r.Cell(field)
	return text, len(text) > 0 || r.Fields[field].Quoted && !f.QuotesAll
}

func (s *survey) records(piece []byte) *delimited.Records {
	r := delimited.NewRecords(s.layout.File.Dialect, piece, s.head.final)
	r.Width = s.layout.File.Width
	return r
}

// observe shows columns the rows of a piece that starts at the given line, or at 0 if that is not
// known. It reports whether each record was a single line.
func (s *survey) observe(columns []sniff.Column, piece []byte, firstLine int64) (plain bool) {
	file := &s.layout.File
	plain = true
	for r := s.records(piece); r.Scan(); {
		if plain = plain && r.Lines() == r.Line+1; !isRow(r, file) {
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
func (s *survey) observeSpread(columns []sniff.Column) error {
	file := &s.layout.File
	pieces, err := s.head.spread(s.probe.budget/4, file.Footer == 0)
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
		if v := columns[i].Profile(file.Name); v.Fit == v.Values || s.profiles[i].Values == 0 && v.Fit == 0 {
			v.Sampled = true
			s.profiles[i] = v
		}
	}
	return err
}

// observeAll replaces each profile that is a guess by one on all rows, in one parallel pass.
func (s *survey) observeAll(ctx context.Context, spare bool) error {
	file := s.layout.File
	if spare {
		file.Width, file.NullPadding = file.Width+1, true
		s.profiles = append(s.profiles, sniff.Profile{Sampled: true})
	}
	var fields []int
	for i := range s.profiles {
		if v := &s.profiles[i]; v.Guessed() || v.Doubt.Readings != nil || v.EitherMark && v.Fit > 0 {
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
	if last := &s.profiles[len(s.profiles)-1]; spare && last.Values == 0 && !last.Blank && last.Marker.Value == "" {
		s.profiles = s.profiles[:len(s.profiles)-1]
	}
	s.layout.File.Width = len(s.profiles)
	return nil
}

// pass scans a file whose last column is the line, and returns what the others showed.
func (s *survey) pass(ctx context.Context, file delimited.File) ([]sniff.Column, error) {
	env := s.probe.env
	var scan closingScan
	if err := openPipe(ctx, env, s.probe.file, &file.Input, &scan.owned); err != nil {
		return nil, err
	}
	scan.Scan = delimited.NewScan(env, delimited.Request{Files: []delimited.File{file}, Quiet: true})
	width := len(file.Columns) - 1
	seen, rows := make([][]sniff.Column, env.Threads), make([]int, env.Threads)
	for worker := range seen {
		seen[worker] = sniff.NewProfiler(s.style).Columns(width)
	}
	err := drain(ctx, &scan, env.Threads, func(worker int, b *vector.Batch) {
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

// sample returns the finding's sample, which keeps nothing alive but the text.
func (s *survey) sample() func(places []int, columnTypes []types.Type, limit int) *vector.Batch {
	layout, pieces, sampled, options := s.layout, s.pieces, s.sampled, s.probe.options
	return func(places []int, columnTypes []types.Type, limit int) *vector.Batch {
		b := vector.NewBatch(slices.Repeat([]types.Type{types.Text.Type()}, len(places)))
		stride, row := (sampled+limit-1)/limit, 0
		for _, piece := range pieces {
			for r := delimited.NewRecords(layout.File.Dialect, piece, true); b.Len < min(limit, sampled) && r.Scan(); {
				if !isRow(r, &layout.File) {
					continue
				}
				if row++; (row-1)%stride == 0 {
					appendCells(b, r, &layout.File, places)
				}
			}
		}
		for i, cells := range b.Columns {
			if columnTypes[i].Kind == types.Text {
				continue
			}
			b.Columns[i] = vector.New(columnTypes[i])
			if parser, err := cell.NewParser(layout.spelling(places[i], columnTypes[i], options)); err == nil {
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
