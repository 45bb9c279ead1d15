package engine

import (
	"context"
	"slices"
	"time"
	"unicode/utf8"

	"mrsql/internal/fault"
	"mrsql/internal/format"
	"mrsql/internal/vector"
	"mrsql/plan"
	"mrsql/plan/stage"
	"mrsql/sql"
)

// Output gives the writer for a result with these columns. It is called again if the statement starts
// again, so nothing may be shown before the writer's first Write or Close. No row reaches the writer
// that a restart would have to take back, unless the writer is a write.Draft.
type Output func(fields []vector.Field) (format.Writer, error)

// ErrReadOnly is the error of a ReadOnly request that would write.
var ErrReadOnly = fault.New(fault.Denied, "this request is read-only: COPY, UPDATE and DELETE are not allowed")

// Request is a script, and where what it produces goes. Only SQL is needed.
type Request struct {
	SQL string
	// Params are the values of all the script's placeholders, in order.
	Params []vector.Value
	// Join, if not nil, overrides the connection's join strategy.
	Join *stage.Strategy
	// ReadOnly refuses, as fault.Denied, a script that would write a file.
	ReadOnly bool
	// EscapeFormulas makes what COPY writes as CSV or TSV safe to open in a spreadsheet.
	EscapeFormulas bool
	// Output takes each result; without it, results are computed and dropped.
	Output Output
	// LastOnly drops the results of all statements but the last.
	LastOnly bool
	// Explain takes the text of an EXPLAIN; without it, that is a result with a row for each line.
	Explain func(text string) error
	// Notify takes each notice of a statement once. It is called by one goroutine at a time.
	Notify   func(notice string)
	Progress func(stage.Progress)
	// Started is called before each statement, and Finished after each that succeeds.
	Started  func()
	Finished func(Outcome)

	// here keeps the request off the connection's cluster.
	here bool
}

// Outcome is what a statement did.
type Outcome struct {
	// Rows counts the rows that were returned, written, updated or deleted.
	Rows     int64
	Elapsed  time.Duration
	Restarts int
	// Plan is nil for a statement that only defines or drops a name; Report is also for plain EXPLAIN.
	Plan   *stage.Plan
	Report *stage.Report
}

// Stages returns the plan as data to draw, with what happened if it ran.
func (o Outcome) Stages() []plan.StageView {
	if o.Plan == nil {
		return nil
	}
	return plan.Describe(o.Plan, o.Report)
}

// Run runs a script's statements in order, up to the first that fails, and returns the outcome of the
// last. None runs unless all parse and are allowed.
func (c *Conn) Run(ctx context.Context, r Request) (last Outcome, err error) {
	defer fault.Recover(&err)
	script, err := sql.Parse(r.SQL)
	if err == nil {
		err = r.check(script)
	}
	if err != nil {
		return Outcome{}, err
	}
	params := r.Params
	for i, parsed := range script {
		one := r
		one.Params, params = params[:parsed.Params()], params[parsed.Params():]
		if r.LastOnly && i < len(script)-1 {
			one.Output, one.Explain = nil, nil
		}
		if r.Started != nil {
			r.Started()
		}
		if last, err = c.runStatement(ctx, parsed, one); err != nil {
			return last, scriptFailure(ctx, err, script[i+1:])
		}
		if r.Finished != nil {
			r.Finished(last)
		}
	}
	return last, nil
}

func (r *Request) check(script []*sql.Statement) error {
	if i := slices.IndexFunc(r.Params, func(p vector.Value) bool { return p.Type.Kind == vector.Text && !utf8.ValidString(p.Text) }); i >= 0 {
		return fault.New(fault.Query, "parameter %d is not UTF-8 text", i+1)
	}
	wanted := 0
	for _, parsed := range script {
		if r.ReadOnly && parsed.Writes() {
			return ErrReadOnly
		}
		wanted += parsed.Params()
	}
	if wanted != len(r.Params) {
		return fault.New(fault.Query, "the SQL has %s but was given %s; give one parameter for each ?",
			count(int64(wanted), "placeholder"), count(int64(len(r.Params)), "parameter"))
	}
	return nil
}

// scriptFailure makes sure that an error which callers pass over, such as a closed pipe, does not
// hide that changes were left undone.
func scriptFailure(ctx context.Context, err error, rest []*sql.Statement) error {
	switch {
	case ctx.Err() != nil:
		return context.Cause(ctx)
	case fault.KindOf(err) == fault.System && slices.ContainsFunc(rest, (*sql.Statement).Writes):
		return fault.New(fault.Resource, "%w; the statements after this one did not run", err)
	default:
		return err
	}
}
