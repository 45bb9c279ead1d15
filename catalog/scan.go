package catalog

import (
	"context"
	"errors"
	"io"
	"math"
	"sync"
	"sync/atomic"

	"mrsql/internal/fault"
	"mrsql/internal/format"
	"mrsql/internal/vector"
)

// Scan starts a pass over the columns at positions. Unless the table is Local it may have been
// resolved by another Catalog.
func (c *Catalog) Scan(ctx context.Context, t *Table, positions []int) (format.Scan, error) {
	e := c.known(t)
	return c.scan(ctx, &e, t, positions, false)
}

// Verify reads the columns at positions in every row, and returns the first error that a scan would.
func (c *Catalog) Verify(ctx context.Context, t *Table, positions []int) error {
	e := c.known(t)
	return c.verify(ctx, &e, t, positions)
}

func (c *Catalog) verify(ctx context.Context, e *entry, t *Table, positions []int) error {
	unseen := *t
	unseen.Options.Rejects = ""
	scan, err := c.scan(ctx, e, &unseen, positions, true)
	if err != nil {
		return err
	}
	return drain(ctx, scan, c.env.Threads, func(int, *vector.Batch) {})
}

func (c *Catalog) scan(ctx context.Context, e *entry, t *Table, positions []int, ahead bool) (format.Scan, error) {
	switch {
	case e.temporary != nil:
		return &temporaryScan{table: e.temporary, positions: positions}, nil
	case t.Local && e.pipes == nil:
		return nil, fault.New(fault.Query, "table %s exists only in the process that was given the query; save it to a file", t.Name)
	}
	env := c.envFor(e, t.Trusted, ahead)
	if f := formatByReader(t.Reader); f != nil {
		return f.scan(ctx, env, t, positions)
	}
	return scanMixed(ctx, env, t, positions)
}

// drain reads a whole scan with up to the given number of workers, and closes it. take is told
// which worker calls it. Of several errors, that of the first split is returned.
func drain(ctx context.Context, scan format.Scan, workers int, take func(worker int, b *vector.Batch)) error {
	type failure struct {
		split int
		err   error
	}
	failures := make([]failure, max(1, min(workers, scan.Splits())))
	var failed atomic.Bool
	var group sync.WaitGroup
	for worker := range failures {
		group.Go(func() {
			f := &failures[worker]
			defer func() { failed.CompareAndSwap(false, f.err != nil) }()
			defer fault.Recover(&f.err)
			for r, more := scan.NewReader(), true; more && f.err == nil && !failed.Load(); {
				if f.split, more, f.err = r.Claim(ctx); more && f.err == nil {
					f.err = drainSplit(r, func(b *vector.Batch) { take(worker, b) })
				}
			}
		})
	}
	group.Wait()
	first := failure{split: math.MaxInt, err: scan.Close()}
	for _, f := range failures {
		if f.err != nil && f.split < first.split {
			first = f
		}
	}
	return first.err
}

func drainSplit(r format.Reader, take func(*vector.Batch)) error {
	for {
		b, err := r.Next()
		if b == nil || err != nil {
			return err
		}
		take(b)
	}
}

// closingScan is a scan that owns more than its own resources.
type closingScan struct {
	format.Scan
	owned []io.Closer
}

func (s *closingScan) Close() error { return errors.Join(s.Scan.Close(), closeAll(s.owned)) }

func closeAll(closers []io.Closer) (err error) {
	for _, c := range closers {
		err = errors.Join(err, c.Close())
	}
	return err
}
