package text

import (
	"context"
	"fmt"

	"mrsql/internal/fault"
	"mrsql/internal/memory"
)

const (
	// Padding is the capacity that a block's Data has beyond its length, for kernels that read ahead.
	Padding = 64
	// firstSlack is how far beyond its split a worker reads, until a record shows that it is too little.
	firstSlack = 1 << 10
	// largestRecord keeps a block, which doubles to hold one, within 32-bit offsets.
	largestRecord = 1 << 30
)

var errAbandoned = fault.New(fault.Bug, "internal error: a split was abandoned")

// Indexer finds the records of a format.
type Indexer interface {
	// Index indexes the records that start in data[:limit], forgetting those of its last call. Data
	// is of the input with the given number, and ends with a line end; final says that the text does
	// too. It is taken to start with a record, which may be untrue, so Index reports and changes
	// nothing. It returns where the records end and how many lines they have. They are not complete
	// if one more starts there, before limit, and does not end within data.
	Index(input int, data []byte, limit int, final bool) (end, lines int, complete bool)
}

// Unlined is the Indexer of a format whose records need not start lines. The data that it is given
// ends anywhere, unless it is final, and it may write to the Padding.
type Unlined interface {
	Indexer
	// GuessStart returns where a record probably starts in data, after its first byte, or len(data).
	GuessStart(input int, data []byte) int
}

// Block is the records of a split.
type Block struct {
	// Input is the number of the input.
	Input int
	// Data is what the last call of Index covered, or is empty, and then that call counts for
	// nothing. It is the caller's, also to change, until the next Claim.
	Data []byte
	// Offset is that of Data; Lines is how many lines come before it.
	Offset, Lines int64
	// Last is set if no record of the input follows.
	Last bool
	// Err is what is wrong with the record that follows Data.
	Err error
}

// Worker reads splits, one after another, into one buffer.
type Worker struct {
	// Block is that of the last claim.
	Block

	splitter *Splitter
	indexer  Indexer
	slack    int64
	// buffer holds the text from the offset base on; final says that it holds all the rest.
	buffer []byte
	base   int64
	final  bool
	// lines is the whole lines of buffer.
	lines []byte
}

// NewWorker returns a worker that indexes its splits with indexer.
func (s *Splitter) NewWorker(indexer Indexer) *Worker {
	return &Worker{splitter: s, indexer: indexer, slack: firstSlack}
}

// Claim takes the next split, as format.Reader's does, and indexes it. Of one input, all claims
// must have a context that lasts until the scan's end.
func (w *Worker) Claim(ctx context.Context) (number int, ok bool, err error) {
	w.Block = Block{}
	t, ok := w.splitter.take()
	if !ok {
		return 0, false, nil
	}
	t.after.err = errAbandoned
	defer w.splitter.leave(t.file)
	defer t.after.publish()
	w.Input = t.file.number
	err = w.read(ctx, t)
	if err != nil {
		w.Block = Block{}
		t.after.err = err
	}
	return t.number, true, err
}

// extent is the result of indexing from an offset.
type extent struct {
	start       int64
	size, lines int
	complete    bool
}

func (w *Worker) read(ctx context.Context, t split) error {
	f := t.file
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	if err := f.open(ctx); err != nil {
		return err
	}
	for _, later := range t.ahead {
		_ = later.open(ctx) // a failure is kept for its own first split
	}
	e := extent{start: -1}
	if !t.before.known.Load() {
		e = w.guess(ctx, t)
	}
	if err := t.before.wait(ctx); err != nil {
		return err
	}
	w.Offset, w.Lines = t.before.next, t.before.lines
	if w.Offset >= t.to {
		e = extent{}
	} else if err := w.settle(ctx, t, &e); err != nil {
		return err
	}
	t.after.next = w.Offset + int64(e.size)
	t.after.lines = w.Lines + int64(e.lines)
	t.after.err = w.Err
	if w.Last {
		t.after.next = max(t.after.next, w.base+int64(len(w.buffer))) // past a line that was left out
	}
	f.release(t.after.next - 1)
	if f.stream == nil {
		w.splitter.done.Add(int64(e.size))
	}
	return nil
}

// guess indexes a split as if its first line started a record. A failure to read is left for
// settle to meet again, if the text is needed at all.
func (w *Worker) guess(ctx context.Context, t split) extent {
	if w.load(ctx, t, t.from-1) != nil {
		return extent{start: -1}
	}
	if unlined, ok := w.indexer.(Unlined); ok {
		return w.index(t, w.base+int64(unlined.GuessStart(t.file.number, w.lines)))
	}
	return w.index(t, w.base+int64(NextLine(w.lines, 0)))
}

// settle makes e, and Data, the records that start between Offset and the split's end.
func (w *Worker) settle(ctx context.Context, t split, e *extent) error {
	if e.start < 0 || w.Offset < w.base || w.Offset > w.base+int64(len(w.lines)) {
		if err := w.load(ctx, t, w.Offset); err != nil {
			return err
		}
		e.start = -1
	}
	if e.start != w.Offset {
		*e = w.index(t, w.Offset)
	}
	for !e.complete {
		record := w.Offset + int64(e.size)
		held := w.base + int64(len(w.buffer)) - record
		more, err := w.allowance(t.file, held, w.Lines+int64(e.lines)+1)
		w.Err = err
		if err != nil {
			break
		}
		w.slack = min(max(w.slack, more), max(t.file.splitSize, firstSlack))
		t.file.release(w.base + int64(len(w.lines)) - 1)
		if err := w.extend(ctx, t.file, more); err != nil {
			return err
		}
		*e = w.index(t, w.Offset)
	}
	from := int(w.Offset - w.base)
	w.Data = w.lines[from : from+e.size]
	w.Last = w.final && from+e.size == len(w.lines)
	return nil
}

// allowance returns how many more bytes to read of a record that is longer than those held.
func (w *Worker) allowance(f *file, held, line int64) (int64, error) {
	const lineEnd = 2
	if held > f.RecordLimit()+lineEnd {
		return 0, f.TooLong(line)
	}
	what := fmt.Sprintf("%s, line %d: a record (or a quote that is never closed)", f.Name, line)
	if err := w.splitter.env.Memory.CheckValue(what, held); err != nil {
		return 0, err
	}
	return min(max(held/2, 2*w.slack), f.RecordLimit()+lineEnd+1-held), nil
}

// RecordLimit returns the most bytes that a record may have.
func (in *Input) RecordLimit() int64 {
	if in.MaxRecord == 0 {
		return DefaultMaxRecord
	}
	return min(in.MaxRecord, largestRecord)
}

// TooLong returns the error for a record past the limit.
func (in *Input) TooLong(line int64) error {
	return fault.New(fault.Data,
		"%s, line %d: a record is longer than the limit of %s; "+
			"look for a quote that is never closed, or raise max_line_size",
		in.Name, line, memory.FormatSize(in.RecordLimit()))
}

func (w *Worker) index(t split, start int64) extent {
	data, limit := w.lines[start-w.base:], int(t.to-start)
	if limit <= 0 || len(data) == 0 {
		return extent{start: start, complete: limit <= 0 || w.final}
	}
	size, lines, complete := w.indexer.Index(t.file.number, data, min(limit, len(data)), w.final)
	return extent{start, size, lines, complete && (size >= limit || w.final)}
}

// load reads the text from an offset to a little beyond the split's end.
func (w *Worker) load(ctx context.Context, t split, from int64) error {
	if int64(cap(w.buffer)) > 4*max(t.file.splitSize, defaultSplit) {
		w.splitter.Reserve(-cap(w.buffer))
		w.buffer = nil
	}
	w.buffer = w.buffer[:0]
	w.base = from
	return w.extend(ctx, t.file, t.to+w.slack-from)
}

// extend reads up to n more bytes.
func (w *Worker) extend(ctx context.Context, f *file, n int64) error {
	held := len(w.buffer)
	n, err := f.available(ctx, w.base+int64(held), n)
	if err != nil {
		return err
	}
	size := held + int(n)
	if room := size + 1 + Padding; room > cap(w.buffer) {
		room += min(room/8, 4*firstSlack) // splits differ a little in length
		w.splitter.Reserve(room - cap(w.buffer))
		w.buffer = append(make([]byte, 0, room), w.buffer...)
	}
	w.buffer = w.buffer[:size]
	w.final, err = f.read(w.buffer[held:], w.base+int64(held))
	if err != nil {
		return err
	}
	switch _, unlined := w.indexer.(Unlined); {
	case !w.final && !unlined:
		w.lines = WholeLines(w.buffer)
	case w.final && Unended(w.buffer):
		return w.endLastLine(f)
	default:
		w.lines = w.buffer
	}
	return nil
}

// endLastLine gives the last line the end that it lacks, or leaves it out if it is still being written.
func (w *Worker) endLastLine(f *file) error {
	unfinished, err := f.lastLineUnfinished()
	if unfinished {
		w.lines = WholeLines(w.buffer)
	} else {
		w.lines = append(w.buffer, '\n')
	}
	return err
}
