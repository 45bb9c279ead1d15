// Package lines is the format that reads each line as a row: delimited text with no separator, no quote and
// no header. It is not part of mrsql's Go API, and may change.
package lines

import (
	"context"
	"errors"
	"io"

	"mrsql/catalog/csv"
	"mrsql/catalog/sniff"
	"mrsql/catalog/source"
	"mrsql/catalog/textfile"
	"mrsql/internal/format"
	"mrsql/internal/format/delimited"
	"mrsql/internal/types"
)

// Format is read_lines, which no extension selects.
var Format = source.Format{
	Function:  "read_lines",
	Options:   []string{"encoding", "skip", "skip_footer", "max_line_size", "compression", "filename"},
	Offsets:   true,
	Parsed:    true,
	NewReader: func() source.Reader { return &Reader{} },
}

// Reader holds the options of read_lines.
type Reader struct {
	Text textfile.Options
	// Skip counts the lines to leave out at the start.
	Skip      int
	SkipGiven bool
}

// Setters implements source.Reader.
func (r *Reader) Setters() source.Setters {
	setters := r.Text.Setters()
	setters["skip"] = source.SetCount(&r.Skip).NoteGiven(&r.SkipGiven)
	return setters
}

// Inspect implements source.Reader.
func (r *Reader) Inspect(ctx context.Context, in *source.Inspection) (schema *source.Schema, err error) {
	h, err := textfile.OpenHead(ctx, in, r.Text)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, h.Close()) }()

	start := sniff.SkipLines(h.Data, r.Skip)
	for start == len(h.Data) && !h.Final {
		if err := h.Grow(2 * len(h.Data)); err != nil {
			return nil, err
		}
		start = sniff.SkipLines(h.Data, r.Skip)
	}
	layout := &csv.Layout{File: delimited.File{Input: h.Input(start, r.Skip), Width: 1}, Skip: r.Skip, EmptyIsText: true}
	sample, rows := csv.SampleOf(h, layout)
	line := source.Field{Name: "line", Stored: types.Text.Type()}
	return &source.Schema{Fields: []source.Field{line}, Rows: rows, Layout: layout, Sample: sample}, nil
}

// asCSV returns the reader that does the rest, once Inspect has given files their layouts.
func (r *Reader) asCSV() *csv.Reader {
	return &csv.Reader{Text: r.Text, Skip: r.Skip, SkipGiven: r.SkipGiven}
}

// Scan implements source.Reader.
func (r *Reader) Scan(ctx context.Context, env format.Env, request *source.Request) (format.Scan, error) {
	return r.asCSV().Scan(ctx, env, request)
}

// Skipped implements source.Skipper.
func (r *Reader) Skipped() string { return r.asCSV().Skipped() }

// Describe implements source.Describer.
func (r *Reader) Describe(request *source.Request) source.Arguments {
	return r.asCSV().Describe(request)
}

// Replay implements source.Replayer.
func (r *Reader) Replay(ctx context.Context, env format.Env, files []string, entries []delimited.Entry) error {
	return r.asCSV().Replay(ctx, env, files, entries)
}

// Rewrite implements source.Rewriter.
func (r *Reader) Rewrite(
	ctx context.Context, env format.Env, request *source.Request, valueTypes []types.Type, changes []delimited.Change, w io.Writer,
) (format.Writer, error) {
	return r.asCSV().Rewrite(ctx, env, request, valueTypes, changes, w)
}
