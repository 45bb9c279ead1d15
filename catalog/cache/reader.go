package cache

import (
	"context"
	"slices"

	"mrsql/internal/format/packed"
	"mrsql/internal/format/sieve"
	"mrsql/internal/types"
	"mrsql/internal/vector"
)

// reader is one worker's part in a scan from the cache.
type reader struct {
	scan    *scan
	sieve   *sieve.Sieve
	columns []cursor
	// The batch that is being decoded starts at row of the block, and those from next to rows are yet to be read.
	row, next, rows int
	// parsed is set once the reader has turned to the files.
	parsed *parsedRows
}

// cursor is a reader's block of one column.
type cursor struct {
	block  *packed.Block
	buffer []byte
	values *vector.Vector
}

func newCursors(columnTypes []types.Type) []cursor {
	cursors := make([]cursor, len(columnTypes))
	for i, t := range columnTypes {
		cursors[i].values = vector.New(t)
	}
	return cursors
}

// Sift implements sieve.Reader.
func (r *reader) Sift(s *sieve.Sieve) { r.sieve = s }

// Claim loads blocks in parallel, and hands them out in order: none may follow one that was lost.
func (r *reader) Claim(ctx context.Context) (split int, ok bool, err error) {
	s := r.scan
	r.next, r.rows = 0, 0
	if s.files.Load() == nil {
		split, ok, err = r.claimBlock(ctx)
		if ok || err != nil {
			return split, ok, err
		}
	}

	files := s.files.Load()
	if files == nil || files.failed {
		return 0, false, nil
	}
	if r.parsed == nil {
		r.parsed = newParsedRows(files.NewReader(), s.types())
	}
	split, ok, err = r.parsed.claim(ctx)
	return split + files.shift, ok, err
}

// claimBlock is not ok if no block is left, or if an earlier one was lost.
func (r *reader) claimBlock(ctx context.Context) (block int, ok bool, err error) {
	s := r.scan
	block, before, decided := s.takeTurn()
	defer close(decided)
	rows, loaded := 0, true
	if block < s.blocks {
		rows, loaded = r.load(block)
	}

	<-before // whoever closes it stops waiting when the context ends
	switch {
	case block >= s.blocks || s.files.Load() != nil:
		return 0, false, nil
	case ctx.Err() != nil:
		return block, true, context.Cause(ctx)
	case !loaded:
		return block, true, s.takeOver(ctx, r, block)
	}
	r.rows = rows
	return block, true, nil
}

// load opens a block of each column, and returns how many rows to read of them. It is not ok if one is lost.
func (r *reader) load(block int) (rows int, ok bool) {
	s := r.scan
	if r.excludes(block) {
		s.skipped.Add(1)
		return 0, true
	}
	for i, c := range s.columns {
		cursor := &r.columns[i]
		had := cap(cursor.buffer)
		data := s.cache.block(c, block, &cursor.buffer)
		if grown := int64(cap(cursor.buffer) - had); grown > 0 {
			s.env.Memory.Reserve(grown)
			s.reserved.Add(grown)
		}

		var err error
		cursor.block, err = packed.Open(cursor.values.Type, data)
		if err != nil {
			return 0, false
		}
		s.done.Add(int64(len(data)))
	}
	return int(min(s.blockRows, s.rows-int64(block)*s.blockRows)), true
}

// excludes reports whether a block's bounds show that the query wants none of its rows. A filter that can
// fail must see them all the same, as it would in the files.
func (r *reader) excludes(block int) bool {
	for i, c := range r.scan.columns {
		info := &c.blocks[block]
		if !info.bounded {
			continue
		}
		misses := func(wanted Range) bool { return info.greatest < wanted.Least || info.least > wanted.Greatest }
		if slices.ContainsFunc(r.scan.Columns[i].Ranges, misses) && !r.sieve.CanFail() {
			return true
		}
		if r.sieve.Excludes(i, info.least, info.greatest, info.nulls) {
			return true
		}
	}
	return false
}

func (r *reader) Next() (*vector.Batch, error) {
	if r.parsed != nil {
		return r.parsed.next(r.sieve)
	}
	n := min(r.rows-r.next, vector.BatchRows)
	if n == 0 {
		return nil, nil
	}
	r.row = r.next
	r.next += n
	return r.sieve.Read(r, n)
}

// Decode implements sieve.Source.
func (r *reader) Decode(column int, rows []int32) (*vector.Vector, error) {
	c := &r.columns[column]
	return c.values, c.block.DecodeRows(c.values, r.row, rows)
}
