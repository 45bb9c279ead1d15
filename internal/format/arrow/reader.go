package arrow

import (
	"context"

	"mrsql/internal/format"
	"mrsql/internal/vector"
)

// reader is one worker's part of a scan.
type reader struct {
	scan *scan
	// file is the one that the rest is made for.
	file    *File
	columns []readerColumn
	stored  vector.Batch
	result  vector.Batch
	// pending is set from a claim until its batch is taken.
	pending  bool
	reserved int64
}

// readerColumn turns a column's stored values into those that are wanted. It has no cast if they are the same.
type readerColumn struct {
	name  string
	check func(*vector.Vector) error
	cast  format.Cast
}

func (r *reader) Claim(ctx context.Context) (split int, ok bool, err error) {
	s := r.scan
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.failed {
		return 0, false, nil
	}

	found, err := s.advance(ctx)
	if found {
		err = r.load()
	} else if err == nil {
		return 0, false, nil
	}
	s.failed, r.pending = err != nil, err == nil
	s.splits++
	return s.splits - 1, true, err
}

// load takes the scan's next rows.
func (r *reader) load() error {
	s := r.scan
	if r.file != s.file.File {
		if err := r.prepare(); err != nil {
			return err
		}
	}
	if err := s.take(&r.stored); err != nil {
		return err
	}

	growth := int64(r.stored.Size()) - r.reserved
	s.env.Memory.Reserve(growth)
	r.reserved += growth
	s.reserved += growth
	return nil
}

// prepare makes the vectors and casts for the scan's open file.
func (r *reader) prepare() (err error) {
	s := r.scan
	r.file = s.file.File
	r.columns = make([]readerColumn, len(s.columns))
	r.stored.Columns = make([]*vector.Vector, len(s.columns))
	r.result.Columns = make([]*vector.Vector, len(s.columns))
	for i, c := range s.columns {
		r.stored.Columns[i] = vector.New(c.stored)
		r.columns[i] = readerColumn{name: c.name, check: c.Check}
		if c.stored == s.request.Types[i] {
			continue
		}
		r.columns[i].cast, err = s.request.NewCast(c.stored, s.request.Types[i])
		if err != nil {
			return explain(r.file.Name, c.name, err)
		}
	}
	return nil
}

func (r *reader) Next() (_ *vector.Batch, err error) {
	if !r.pending {
		return nil, nil
	}
	r.pending = false

	r.result.Len = r.stored.Len
	for i, c := range r.columns {
		r.result.Columns[i], err = c.convert(r.stored.Columns[i])
		if err != nil {
			return nil, explain(r.file.Name, c.name, err)
		}
	}
	return &r.result, nil
}

func (c readerColumn) convert(stored *vector.Vector) (*vector.Vector, error) {
	if c.cast == nil {
		return stored, nil
	}
	if c.check != nil {
		if err := c.check(stored); err != nil {
			return nil, err
		}
	}
	return c.cast(stored)
}
