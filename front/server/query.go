package server

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"

	"mrsql/catalog/formats"
	"mrsql/engine"
	"mrsql/front/render"
	"mrsql/internal/fault"
	"mrsql/internal/format"
	"mrsql/internal/types"
)

func (s *Server) query(w *reply, r *http.Request) error {
	place, err := s.queue.enter()
	if err != nil {
		return err
	}
	defer place.leave()
	q, err := readRequest(w, r, place)
	if err != nil {
		return err
	}
	q.ReadOnly = !s.AllowWrites || r.Method != http.MethodPost
	w.quietErrors = q.quietErrors
	key := r.Header.Get(keyHeader)
	if key != "" && r.Method == http.MethodPost {
		return s.answerOnce(w, r, q, key)
	}
	return s.answer(w, r, q)
}

// alsoTo returns a function that calls first, unless it is nil, and then second.
func alsoTo[T any](first, second func(T)) func(T) {
	if first == nil {
		return second
	}
	return func(value T) {
		first(value)
		second(value)
	}
}

func (s *Server) answer(w *reply, r *http.Request, q *request) error {
	q.LastOnly = true
	q.Committed = alsoTo(q.Committed, func(write engine.Write) { w.writes = append(w.writes, write) })
	contentType := mediaTypes[q.form.Format]
	if strings.HasPrefix(contentType, "text/") {
		contentType += "; charset=utf-8"
	}
	w.Header().Set("Content-Type", contentType)
	if q.form.Format == "" {
		return s.answerInEnvelope(w, r, q)
	}
	return s.answerInFormat(w, r, q)
}

func (s *Server) answerInFormat(w *reply, r *http.Request, q *request) error {
	out := &noticeWriter{w: w}
	defer out.post()
	// A table is drawn before its statement gives the notices, so it waits for them.
	var drawn bytes.Buffer
	q.Notify = alsoTo(q.Notify, out.note)
	var escaped atomic.Bool
	q.form.OnEscape = func() { escaped.Store(true) }
	if q.isDownload && q.form.Format == "csv" {
		out.mark = []byte("\ufeff") // Excel needs it to read UTF-8
	}
	var screen render.Screen
	q.Describing = func(describes bool) { screen.Whole = describes }
	q.Output = func(fields []types.Field) (format.Writer, error) {
		if q.form.Format == tableFormat {
			return render.NewTable(&drawn, fields, screen), nil
		}
		return formats.NewWriter(out, fields, q.form)
	}
	_, err := s.run(w, r, q)
	if err == nil {
		_, err = drawn.WriteTo(out)
	}
	if q.isDownload && escaped.Load() {
		q.Notify("text that a spreadsheet would run as a formula has a ' before it in this file; Excel, Parquet and JSON keep it as it is")
	}
	return err
}

func (s *Server) answerInEnvelope(w *reply, r *http.Request, q *request) error {
	e := &envelope{w: w, maxRows: q.maxRows}
	q.Notify = e.note
	q.Output = e.open
	outcome, err := s.run(w, r, q)
	end := ending{Stats: statsOf(outcome), Writes: w.writes, Definitions: q.definitions}
	if err != nil {
		if q.lateErrors && w.started && !w.torn {
			end.Error = new(problemOf(err))
			w.toldFailure = e.finish(end) == nil
		}
		return err
	}
	if q.plan {
		end.Stages = outcome.Stages()
	}
	return e.finish(end)
}

func (s *Server) run(w *reply, r *http.Request, q *request) (outcome engine.Outcome, err error) {
	err = s.inTurn(w, r, q, func(ctx context.Context, session *engine.Conn) (err error) {
		outcome, err = session.Run(ctx, q.Request)
		return err
	})
	if errors.Is(err, engine.ErrReadOnly) {
		err = fault.New(fault.Denied, "%w; writing takes a POST to a server with --allow-writes", err)
	}
	s.metrics.countWork(statsOf(outcome))
	return outcome, err
}

// inTurn does the work of a request that has a place in the queue, in its session and within the time-out.
func (s *Server) inTurn(w *reply, r *http.Request, q *request, work func(context.Context, *engine.Conn) error) error {
	late := refusal{http.StatusGatewayTimeout, fmt.Sprintf("the query took longer than the server's --timeout of %v", s.Timeout)}
	ctx, cancel := context.WithTimeoutCause(r.Context(), s.Timeout, late)
	defer cancel()
	return s.queue.run(ctx, func() error {
		return s.sessions.within(w, r, q, func(session *engine.Conn) error {
			return w.within(ctx, func() error { return work(ctx, session) })
		})
	})
}

// table is an entry of /tables. One that cannot be read has an error, and hides no other.
type table struct {
	Name    string          `json:"name"`
	Columns []engine.Column `json:"columns"`
	Error   string          `json:"error,omitempty"`
}

func (s *Server) tables(w *reply, r *http.Request) error {
	place, err := s.queue.enter()
	if err != nil {
		return err
	}
	defer place.leave()
	tables := []table{}
	q := &request{session: r.URL.Query().Get("session")}
	err = s.inTurn(w, r, q, func(ctx context.Context, session *engine.Conn) error {
		names, err := session.Tables(ctx)
		for _, name := range names {
			columns, err := session.Columns(ctx, name)
			if ctx.Err() != nil {
				return context.Cause(ctx)
			} else if err != nil {
				tables = append(tables, table{Name: name, Columns: []engine.Column{}, Error: problemOf(err).Message})
			} else {
				tables = append(tables, table{Name: name, Columns: columns})
			}
		}
		return err
	})
	if err != nil {
		return err
	}
	return w.json(map[string][]table{"tables": tables})
}
