package engine

import (
	"context"
	"slices"
	"sync/atomic"

	"mrsql/exec/spill"
	"mrsql/internal/format"
	"mrsql/plan/stage"
)

// heldBytes of a result wait for its end. Most results are smaller, and need no second look at their input.
const heldBytes = 4 << 20

// holdback keeps rows from a writer that cannot take them back, until no guess behind them can be
// disproved or it would take too long to find out.
type holdback struct {
	format.Writer
	ctx       context.Context
	statement *statement
	spool     *spill.Spool
	held      int
	// spoolsAll is set when the rest of the result is to be spooled; flowing, once nothing is held.
	spoolsAll, flowing bool
}

func (s *statement) holdBack(ctx context.Context, w format.Writer) *holdback {
	file := spill.NewFile(s.env.FS, new(atomic.Int64))
	return &holdback{Writer: w, ctx: ctx, statement: s, spool: spill.NewSpool(s.env.Memory, file, heldBytes)}
}

func (h *holdback) Write(chunk []byte) error {
	if len(chunk) == 0 {
		return nil
	}
	h.held += len(chunk)
	if h.held > heldBytes && !h.flowing && !h.spoolsAll {
		if err := h.overflow(); err != nil {
			return err
		}
	}
	if h.flowing {
		return h.Writer.Write(chunk)
	}
	_, err := h.spool.Append(chunk)
	return err
}

// overflow checks the guesses that are still open, and lets the rows go. Under a LIMIT, rows after the
// last one needed must disprove nothing, so it waits for the query's end instead.
func (h *holdback) overflow() error {
	h.statement.env.Memory.EndVisit() // a long result would keep other visitors waiting
	if h.statement.strict() {
		h.spoolsAll = true // a scan gives some notices only as it ends
		return nil
	}
	if h.statement.onCluster() {
		return h.flush() // it gives no row before its last scan has ended
	}

	open, limited := openGuesses(h.statement.outcome.Plan)
	checkable := slices.DeleteFunc(slices.Clone(open), func(scan stage.Scan) bool { return !scan.Table.CanVerify() })
	if len(checkable) > 0 && h.statement.request.Retractable != nil {
		retractable, err := h.askToRetract()
		if err != nil {
			return err
		} else if retractable {
			return h.drain()
		}
	}
	if limited {
		h.spoolsAll = len(open) > 0 && len(checkable) == len(open)
		if h.spoolsAll {
			return nil
		}
		return h.flush()
	}
	for _, scan := range checkable {
		if err := h.statement.catalog.Verify(h.ctx, scan.Table, scan.Positions); err != nil {
			return err
		}
	}
	return h.flush()
}

// askToRetract may wait long for its answer, in which time the session may change.
func (h *holdback) askToRetract() (bool, error) {
	h.statement.env.Memory.Settle()
	if err := context.Cause(h.ctx); err != nil {
		return false, err
	}
	h.statement.announced = true
	h.statement.letWritersIn()
	return h.statement.request.Retractable()
}

func (h *holdback) flush() error {
	h.statement.env.Memory.Settle()
	if err := context.Cause(h.ctx); err != nil {
		return err
	}

	h.statement.settled = true
	h.statement.letWritersIn() // whoever takes the rows may be slow, or a writer
	h.statement.notices.release()
	return h.drain()
}

// drain writes what is held, and lets all later rows through.
func (h *holdback) drain() error {
	h.flowing = true
	defer h.spool.Reset()
	var buffer []byte
	for i := range h.spool.Len() {
		chunk, err := h.spool.Read(i, &buffer)
		if err == nil {
			err = context.Cause(h.ctx)
		}
		if err == nil {
			err = h.Writer.Write(chunk)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (h *holdback) Close() error {
	if err := h.flush(); err != nil {
		return err
	}
	return h.Writer.Close()
}

func (h *holdback) Discard() { h.spool.Reset() }

// openGuesses returns the scans, cut down to their guessed columns, that may still be running or
// waiting when the result's first row comes, and whether a LIMIT may stop one of them early.
func openGuesses(p *stage.Plan) (open []stage.Scan, limited bool) {
	first := slices.IndexFunc(p.Stages, func(s *stage.Stage) bool { return s.Loop == nil && s.Output == stage.Result })
	for pending := slices.Clone(p.Stages[max(first, 0):]); len(pending) > 0; pending = pending[1:] {
		if loop := pending[0].Loop; loop != nil {
			pending = append(pending, loop.Body...)
			continue
		}
		out := p.Exchanges[pending[0].Output]
		if out.Arrangement == stage.InOrder && out.Limit != nil && out.Limit.Count >= 0 {
			limited = true
		}
		if scan, is := pending[0].Source.(*stage.Scan); is {
			isSettled := func(at int) bool { return !scan.Table.Columns[at].MayBeDisproved() }
			guessed := slices.DeleteFunc(slices.Clone(scan.Positions), isSettled)
			if len(guessed) > 0 {
				open = append(open, stage.Scan{Table: scan.Table, Positions: guessed})
			}
		}
	}
	return open, limited
}

func (h *holdback) BufferSize() int64 { return format.BufferSize(h.Writer) }
