package server

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"sync/atomic"

	"mrsql/engine"
	"mrsql/internal/format"
	"mrsql/internal/format/output"
	"mrsql/internal/types"
	"mrsql/internal/vector"
	"mrsql/plan"
)

// envelope is the default form of a result: one JSON object, in lines that can be read as they come.
//
//	{"columns":[…],"rows":[
//	[…],
//	[…]
//	],"notices":[…],"stats":{…}}
type envelope struct {
	w       io.Writer
	fields  []types.Field
	rows    format.Writer
	started bool
	notices []string
	// maxRows, unless negative, is how many more rows may be written. cut is set once one was left out.
	maxRows int64
	cut     atomic.Bool
	// count is the rows of the result, written or not.
	count atomic.Int64
}

// ending is what follows the rows.
type ending struct {
	Notices []string `json:"notices"`
	Stats   stats    `json:"stats"`
	// Truncated is set if max_rows left some out.
	Truncated bool             `json:"truncated,omitempty"`
	Stages    []plan.StageView `json:"stages,omitempty"`
	Writes    []engine.Write   `json:"writes,omitempty"`
	// Definitions counts what the request's named session keeps.
	Definitions int `json:"definitions,omitempty"`
	// Error is why the rows are incomplete.
	Error *problem `json:"error,omitempty"`
}

type stats struct {
	Rows       int64   `json:"rows"`
	Elapsed    float64 `json:"elapsed_ms"`
	Restarts   int     `json:"restarts"`
	Scanned    int64   `json:"scanned_bytes"`
	Shuffled   int64   `json:"shuffled_bytes"`
	Spilled    int64   `json:"spilled_bytes"`
	PeakMemory int64   `json:"peak_memory_bytes"`
}

func statsOf(o engine.Outcome) stats {
	s := stats{Rows: o.Rows, Elapsed: milliseconds(o.Elapsed), Restarts: o.Restarts}
	if o.Report != nil {
		s.PeakMemory = o.Report.PeakMemory
		for _, stage := range o.Report.Stats {
			s.Scanned += stage.Scanned
			s.Shuffled += stage.Shuffled
			s.Spilled += stage.Spilled
		}
	}
	return s
}

func (e *envelope) note(notice string) { e.notices = append(e.notices, notice) }

func (e *envelope) open(fields []types.Field) (format.Writer, error) {
	e.fields = fields
	e.rows = output.NewJSONRows(e.w, fields)
	e.count.Store(0)
	return e, nil
}

func (e *envelope) Encode(dst []byte, b *vector.Batch) ([]byte, error) {
	e.count.Add(int64(b.Len))
	if e.cut.Load() {
		return dst, nil
	}
	return e.rows.Encode(dst, b)
}

func (e *envelope) Write(chunk []byte) error {
	if err := e.start(); err != nil {
		return err
	}
	if e.maxRows >= 0 {
		chunk = e.allowed(chunk)
	}
	return e.rows.Write(chunk)
}

// allowed returns the rows of a chunk that max_rows has room for.
func (e *envelope) allowed(chunk []byte) []byte {
	const rowStart = ",\n"
	for at := 0; ; e.maxRows-- {
		next := bytes.Index(chunk[at:], []byte(rowStart))
		if next < 0 {
			return chunk
		}
		if e.maxRows == 0 {
			e.cut.Store(true)
			return chunk[:at+next]
		}
		at += next + len(rowStart)
	}
}

// Close leaves the envelope open: only finish knows how the statement ended.
func (e *envelope) Close() error { return nil }

func (e *envelope) start() error {
	if e.started {
		return nil
	}
	e.started = true
	columns := make([]engine.Column, len(e.fields))
	for i, field := range e.fields {
		columns[i] = engine.Column{Name: field.Name, Type: field.Type.String()}
	}
	encoded, err := json.Marshal(columns)
	if err == nil {
		_, err = fmt.Fprintf(e.w, `{"columns":%s,"rows":[`, encoded)
	}
	return err
}

func (e *envelope) finish(end ending) error {
	end.Notices = append([]string{}, e.notices...)
	end.Truncated = e.cut.Load()
	if e.rows != nil { // the outcome of an EXPLAIN does not count its lines
		end.Stats.Rows = e.count.Load()
	}
	encoded, err := json.Marshal(end)
	if err == nil {
		err = e.start()
	}
	if err == nil {
		_, err = fmt.Fprintf(e.w, "\n],%s\n", encoded[1:])
	}
	return err
}
