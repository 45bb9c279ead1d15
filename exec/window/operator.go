package window

import (
	"context"
	"slices"

	"mrsql/exec/spill"
	"mrsql/internal/expr"
	"mrsql/internal/memory"
	"mrsql/internal/types"
	"mrsql/internal/vector"
	"mrsql/plan/logical"
	"mrsql/plan/stage"
)

// Env is what an operator works with.
type Env struct {
	Memory *memory.Account
	// Limit is the bytes that the operator may hold, beside a few batches for each call.
	Limit   int64
	NewFile func() *spill.File
	// Context, if not nil, stops long work on disk.
	Context context.Context
	// Budget is for the calls' arguments, and may be nil.
	Budget *expr.Budget
}

// Operator gives its input's columns, then one for each call. It serves one goroutine.
type Operator struct {
	builder
	next func(*vector.Batch) error

	cutter    vector.Cutter
	marker    *marker
	functions []function
	// waiting holds the rows that were not given yet, with their marks as a last column.
	waiting *cursor
	queue   []extent
	arrived int64
	layout  layout

	marked, out vector.Batch
}

// callBytes is about what a call keeps for each row of a batch: its arguments, frame, states and result.
const callBytes = 96

// New returns an operator over the columns input that gives its batches to next.
func New(w *stage.Window, columns *logical.Columns, input []expr.ColumnID, env Env, next func(*vector.Batch) error) (*Operator, error) {
	o := &Operator{builder: builder{window: w, columns: columns, input: input, store: &store{env: env}}, next: next}
	o.cutter = vector.NewCutter(len(w.Calls) * callBytes)
	if err := o.start(); err != nil {
		return nil, err
	}
	return o, nil
}

func (o *Operator) start() error {
	o.marker = newMarker(&o.builder)
	o.waiting = o.store.newTape(append(o.columns.Types(o.input), types.Int.Type())...).cursor()
	o.functions = nil
	o.queue = nil
	o.arrived = 0
	o.layout = layout{}
	for i := range o.window.Calls {
		f, err := o.function(&o.window.Calls[i])
		if err != nil {
			return err
		}
		o.functions = append(o.functions, f)
	}
	return nil
}

// Push takes the next rows, and gives on those for which it now knows enough.
func (o *Operator) Push(b *vector.Batch) error { return o.cutter.Each(b, o.push) }

func (o *Operator) push(b *vector.Batch) error {
	if b.Len == 0 {
		return nil
	}
	marks := o.marker.mark(b)
	for _, f := range o.functions {
		if err := f.push(b, marks.Words); err != nil {
			return err
		}
	}
	o.enqueue(marks.Words)
	if err := o.drain(len(o.queue) - 1); err != nil {
		return err
	}
	if len(o.queue) == 1 && o.isReady(o.queue[0]) {
		o.waiting.tape.skipTo(o.arrived)
		return o.emit(b, marks.Words)
	}
	o.marked = vector.Batch{Len: b.Len, Columns: append(append(o.marked.Columns[:0], b.Columns...), marks)}
	return o.waiting.tape.append(&o.marked, vector.All(b.Len))
}

// enqueue adds a batch's extent, and tells those before it where their last partition and peers end.
func (o *Operator) enqueue(marks []int64) {
	if i := slices.IndexFunc(marks, func(mark int64) bool { return mark != samePeers }); i >= 0 {
		for k := len(o.queue) - 1; k >= 0 && o.queue[k].peersEnd == unknown; k-- {
			o.queue[k].peersEnd = o.arrived + int64(i)
		}
	}
	if i := slices.Index(marks, newPartition); i >= 0 {
		for k := len(o.queue) - 1; k >= 0 && o.queue[k].partitionEnd == unknown; k-- {
			o.queue[k].partitionEnd = o.arrived + int64(i)
		}
	}
	rows := span{o.arrived, o.arrived + int64(len(marks))}
	o.queue = append(o.queue, extent{span: rows, peersEnd: unknown, partitionEnd: unknown})
	o.arrived = rows.to
}

func (o *Operator) isReady(e extent) bool {
	return e.partitionEnd != unknown || !slices.ContainsFunc(o.functions, func(f function) bool {
		needs := f.needs()
		return needs.partition || needs.peers && e.peersEnd == unknown || needs.rows > o.arrived-e.to
	})
}

// drain gives on up to n waiting batches, as far as they are ready.
func (o *Operator) drain(n int) error {
	for ; n > 0 && o.isReady(o.queue[0]); n-- {
		e := o.queue[0]
		if _, err := o.waiting.seek(e.from); err != nil {
			return err
		}
		stored, width := o.waiting.batch, len(o.input)
		if err := o.emit(&vector.Batch{Len: stored.Len, Columns: stored.Columns[:width]}, stored.Columns[width].Words); err != nil {
			return err
		}
		o.waiting.tape.drop(e.to)
	}
	return nil
}

// emit evaluates the batch at the head of the queue, and takes it off.
func (o *Operator) emit(b *vector.Batch, marks []int64) error {
	o.layout.advance(o.queue[0], marks, o.arrived)
	o.queue = o.queue[1:]
	o.out = vector.Batch{Len: b.Len, Columns: append(o.out.Columns[:0], b.Columns...)}
	for _, f := range o.functions {
		column, err := f.evaluate(b, &o.layout)
		if err != nil {
			return err
		}
		o.out.Columns = append(o.out.Columns, column)
	}
	return o.next(&o.out)
}

// Flush ends the last partition and gives on all rows. The operator can then take other partitions.
func (o *Operator) Flush() error {
	if o.arrived == 0 {
		return nil
	}
	err := o.finish()
	o.store.close()
	if err != nil {
		return err
	}
	return o.start()
}

func (o *Operator) finish() error {
	for _, f := range o.functions {
		if a, ok := f.(*aggregation); ok && a.firsts != nil {
			if err := a.firsts.settle(); err != nil {
				return err
			}
		}
	}
	waiting := len(o.queue)
	o.enqueue([]int64{newPartition})
	return o.drain(waiting)
}

// Close gives back the operator's memory and its file.
func (o *Operator) Close() { o.store.close() }
