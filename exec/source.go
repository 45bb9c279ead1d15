package exec

import (
	"context"
	"errors"
	"sync/atomic"

	"mrsql/catalog/cache"
	"mrsql/exec/operator"
	"mrsql/exec/sequence"
	"mrsql/exec/shuffle"
	"mrsql/internal/expr"
	"mrsql/internal/fault"
	"mrsql/internal/format"
	"mrsql/internal/format/sieve"
	"mrsql/internal/vector"
	"mrsql/plan/stage"
)

// source is the tasks of a job.
type source interface {
	// tasks estimates their number.
	tasks() int
	// open returns one worker's way to run them, pushing the stage's first live columns to next.
	open(w *worker, next operator.Push) (feed, error)
	progress() (done, total int64)
	close() error
}

// feed claims tasks in their order, and runs the one that it claimed last.
type feed struct {
	claim func(context.Context) (task int, ok bool, err error)
	run   func(task int) error
}

func (j *job) openSource() (source, error) {
	j.progress.Label = j.stage.Label()
	switch s := j.stage.Source.(type) {
	case *stage.Scan:
		table := s.Table
		if j.output.limiter != nil {
			table = table.UnderLimit()
		}
		scan, err := j.env.Catalog.Scan(j.ctx, table, s.Positions)
		return &scanSource{scan: scan, ids: s.IDs, job: j}, err
	case *stage.Values:
		return j.values(s), nil
	case *stage.Read:
		x := j.exchange(s.Exchange)
		if x.Arrangement == stage.InOrder {
			return j.blocks(x), nil
		}
		return j.ranges(x), nil
	case *stage.Reduce:
		return j.reduce(s)
	case *stage.ShuffleJoin:
		return j.shuffleJoin(s)
	default:
		return nil, fault.New(fault.Bug, "unknown source %T", s)
	}
}

type scanSource struct {
	job  *job
	scan format.Scan
	ids  []expr.ColumnID
}

func (s *scanSource) tasks() int { return s.scan.Splits() }

func (s *scanSource) progress() (done, total int64) { return s.scan.Progress() }

func (s *scanSource) close() error {
	s.job.stats.Scanned, _ = s.scan.Progress()
	err := s.scan.Close()
	if noter, is := s.scan.(cache.Noter); is && noter.Note() != "" {
		s.job.stats.Notes = append(s.job.stats.Notes, noter.Note())
	}
	return err
}

func (s *scanSource) open(w *worker, next operator.Push) (feed, error) {
	reader := s.scan.NewReader()
	if sifting, ok := reader.(sieve.Reader); ok {
		return s.sift(w, sifting)
	}
	next = operator.Pick(s.ids, s.job.live[0], next)
	return feed{claim: reader.Claim, run: func(int) error {
		for {
			b, err := reader.Next()
			if err != nil || b == nil {
				return err
			}
			if err := next(b); err != nil {
				return err
			}
		}
	}}, nil
}

// numbered is a source whose tasks are known beforehand.
type numbered struct {
	count   int
	claimed atomic.Int64
	prepare func(w *worker, next operator.Push) (run func(task int) error, err error)
}

func (s *numbered) tasks() int { return s.count }

func (s *numbered) progress() (done, total int64) {
	return min(s.claimed.Load(), int64(s.count)), int64(s.count)
}

func (s *numbered) close() error { return nil }

func (s *numbered) open(w *worker, next operator.Push) (feed, error) {
	run, err := s.prepare(w, next)
	return feed{run: run, claim: func(context.Context) (int, bool, error) {
		task := int(s.claimed.Add(1)) - 1
		return task, task < s.count, nil
	}}, err
}

func (j *job) values(s *stage.Values) source {
	count := (len(s.Rows) + vector.BatchRows - 1) / vector.BatchRows
	return &numbered{count: count, prepare: func(_ *worker, next operator.Push) (func(int) error, error) {
		b := vector.NewBatch(j.plan.Columns.Types(s.IDs))
		next = operator.Pick(s.IDs, j.live[0], next)
		return func(task int) error {
			rows := s.Rows[task*vector.BatchRows:]
			b.Reset(min(len(rows), vector.BatchRows))
			for i, row := range rows[:b.Len] {
				for c, e := range row {
					value, err := expr.Evaluate(e)
					if err != nil {
						return err
					}
					b.Columns[c].SetValue(i, value)
				}
			}
			return next(b)
		}, nil
	}}
}

// blocks reads an InOrder exchange.
func (j *job) blocks(x *exchange) source {
	return &numbered{count: x.spool.Len(), prepare: func(_ *worker, next operator.Push) (func(int) error, error) {
		var buffer []byte
		next = operator.Pick(x.Columns, j.live[0], next)
		batches := format.Batches(j.plan.Columns.Types(x.Columns), next)
		return func(task int) error {
			block, err := x.spool.Read(task, &buffer)
			if err != nil {
				return err
			}
			return batches.Write(block)
		}, nil
	}}
}

// ranges reads a Sorted exchange. A limit counts rows from the first, so it takes one task.
func (j *job) ranges(x *exchange) source {
	ranges := []shuffle.Range{{}}
	if x.Limit == nil {
		ranges = x.shuffle.Ranges()
	}
	positions := stage.Positions(j.live[0], x.Columns)
	return &numbered{count: len(ranges), prepare: func(_ *worker, next operator.Push) (func(int) error, error) {
		b := vector.NewBatch(j.plan.Columns.Types(j.live[0]))
		if x.Limit != nil {
			next = sequence.NewLimiter(*x.Limit, next).Push
		}
		return func(task int) error {
			if j.loops == 0 {
				defer x.shuffle.DiscardRange(ranges[task])
			}
			records := x.shuffle.ReadRange(ranges[task])
			defer records.Close()
			err := shuffle.Drain(records, func(records []shuffle.Record) error {
				b.Len = len(records)
				for c, position := range positions {
					x.shuffle.Layout().Decode(b.Columns[c], position, records)
				}
				return next(b)
			})
			if errors.Is(err, sequence.ErrEnough) {
				return nil
			}
			return err
		}, nil
	}}
}
