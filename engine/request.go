package engine

import (
	"context"
	"strings"
	"time"
	"unicode/utf8"

	"mrsql/internal/fault"
	"mrsql/internal/format"
	"mrsql/internal/types"
	"mrsql/plan"
	"mrsql/plan/stage"
	"mrsql/sql"
)

// Output gives the writer for a result with these columns. It is called again if the statement starts
// again, so nothing may be shown before the writer's first Write or Close. No row reaches the writer
// that a restart would have to take back, unless the writer is a write.Draft or the request is Retractable.
type Output func(fields []types.Field) (format.Writer, error)

// ErrReadOnly is the error of a ReadOnly request that would write.
var ErrReadOnly = fault.New(fault.Denied,
	"this request is read-only: COPY, INSERT, UPDATE, DELETE, MERGE, OPTIMIZE and VACUUM are not allowed")

// Request is a script, and where what it produces goes. Only SQL is needed.
type Request struct {
	SQL string
	// Params are the values of all the script's placeholders, in order.
	Params []types.Value
	// Named are the values of $name, for all its statements. SetNamed adds one.
	Named map[string]types.Value
	// Join, if not nil, overrides the connection's join strategy.
	Join *stage.Strategy
	// ReadOnly refuses, as fault.Denied, a script that would write a file.
	ReadOnly bool
	// Strict makes this request as strict as Options.Strict makes them all.
	Strict bool
	// EscapeFormulas makes what COPY writes as CSV or TSV safe to open in a spreadsheet.
	EscapeFormulas bool
	// Output takes each result; without it, results are computed and dropped.
	Output Output
	// Retractable, if set, is asked before guesses are checked for the sake of a long result. If it reports true, they
	// are not: Output's writer gets rows at once, and must take them back if Output is called again.
	Retractable func() (bool, error)
	// Writing, if set, is called before a script that changes files starts to run.
	Writing func()
	// Committed, if set, is told of each change of files once it is in place, whatever fails afterwards.
	Committed func(Write)
	// Format, if not "", names the format that Output writes.
	Format string
	// Nested gives Output the nested, JSON and BLOB columns that are otherwise text, and the UTC mark of timestamps.
	Nested bool
	// NestedFlag, if not "", is how the user sets Nested. A result that it would change gets a notice.
	NestedFlag string
	// LastOnly drops the results of all statements but the last.
	LastOnly bool
	// NoCountNotice leaves the count of rows written or changed to the Outcome.
	NoCountNotice bool
	// Explain takes the text of an EXPLAIN; without it, that is a result with a row for each line.
	Explain func(text string) error
	// Notify takes each notice of a statement once. It is called by one goroutine at a time.
	Notify   func(notice string)
	Progress func(stage.Progress)
	// Started is called before each statement, and Finished after each that succeeds.
	Started  func()
	Finished func(Outcome)
	// Describing is told before each statement whether that is a DESCRIBE or a SUMMARIZE, which has a row for each column.
	Describing func(describes bool)

	// here keeps the request off the connection's cluster.
	here bool
}

// SetNamed gives the parameter $name its value. Names match in any letter case.
func (r *Request) SetNamed(name string, value types.Value) error {
	key := strings.ToLower(name)
	_, isTaken := r.Named[key]
	switch {
	case !sql.IsParamName(name):
		return fault.New(fault.Usage, "%.40q cannot name a parameter: write the name without its $, starting with a letter", name)
	case isTaken:
		return fault.New(fault.Usage, "parameter $%s is given twice", name)
	case value.Type.Kind == types.Text && !utf8.ValidString(value.Text):
		return fault.New(fault.Query, "parameter $%s is not UTF-8 text", name)
	}
	if r.Named == nil {
		r.Named = map[string]types.Value{}
	}
	r.Named[key] = value
	return nil
}

// Write is what one statement has changed in a file, a folder or a Delta table.
type Write struct {
	Path    string `json:"path"`
	Rows    int64  `json:"rows"`
	Message string `json:"message"`
}

// Outcome is what a statement did.
type Outcome struct {
	// Rows counts the rows that were returned, written, inserted, updated or deleted.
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
	script, err := c.readScript(ctx, r.SQL)
	if err != nil {
		return Outcome{}, err
	}
	if err := script.check(&r); err != nil {
		return Outcome{}, err
	}

	if r.Writing != nil && script.writesFrom(0) {
		r.Writing()
	}

	params := r.Params
	for i, step := range script {
		one := r
		one.Params = params[:step.params]
		params = params[step.params:]
		if r.LastOnly && i < len(script)-1 {
			one.Output, one.Explain = nil, nil
		}
		if r.Started != nil {
			r.Started()
		}
		if r.Describing != nil {
			r.Describing(step.describes)
		}

		last, err = c.runStatement(ctx, step, one)
		if err != nil {
			return last, script.failure(ctx, i, err)
		}
		if r.Finished != nil {
			r.Finished(last)
		}
	}
	return last, nil
}
