package catalog

import (
	"context"
	"errors"
	"slices"
	"sync"
	"sync/atomic"

	"mrsql/internal/format"
	"mrsql/internal/vector"
)

// chain is the scans of a table's formats, one after another.
type chain struct {
	scans []format.Scan
	// mu is held shared during a claim, and alone to go on to the next scan, when the count of the
	// splits so far must be final.
	mu      sync.RWMutex
	current int
	before  int
	claimed atomic.Int64
}

// scanMixed reads a table whose files are of several formats.
func scanMixed(ctx context.Context, env format.Env, t *Table, positions []int) (format.Scan, error) {
	c := &chain{}
	for rest := t.Files; len(rest) > 0; {
		part := *t
		part.Reader, part.Files = rest[0].Reader, rest
		if n := slices.IndexFunc(rest, func(f File) bool { return f.Reader != part.Reader }); n >= 0 {
			part.Files = rest[:n]
		}
		scan, err := formatByReader(part.Reader).scan(ctx, env, &part, positions)
		if err != nil {
			return nil, errors.Join(err, c.Close())
		}
		c.scans, rest = append(c.scans, scan), rest[len(part.Files):]
	}
	return c, nil
}

func (c *chain) Splits() (n int) {
	for _, scan := range c.scans {
		n += scan.Splits()
	}
	return n
}

func (c *chain) Progress() (done, total int64) {
	for _, scan := range c.scans {
		d, t := scan.Progress()
		done, total = done+d, total+t
	}
	return done, total
}

func (c *chain) Close() (err error) {
	for _, scan := range c.scans {
		err = errors.Join(err, scan.Close())
	}
	return err
}

func (c *chain) NewReader() format.Reader { return &chainReader{chain: c, scan: -1} }

type chainReader struct {
	chain *chain
	// reader reads the scan of that number.
	scan   int
	reader format.Reader
}

func (r *chainReader) Claim(ctx context.Context) (split int, ok bool, err error) {
	for c := r.chain; ; {
		if split, ok, err = r.claimCurrent(ctx); ok || err != nil || r.scan == len(c.scans) {
			return split, ok, err
		}
		c.mu.Lock()
		if c.current == r.scan {
			c.current, c.before = c.current+1, int(c.claimed.Load())
		}
		c.mu.Unlock()
	}
}

func (r *chainReader) claimCurrent(ctx context.Context) (int, bool, error) {
	c := r.chain
	c.mu.RLock()
	defer c.mu.RUnlock()
	moved := r.scan != c.current
	if r.scan = c.current; r.scan == len(c.scans) {
		return 0, false, nil
	}
	if moved {
		r.reader = c.scans[r.scan].NewReader()
	}
	split, ok, err := r.reader.Claim(ctx)
	if ok {
		c.claimed.Add(1)
	}
	return c.before + split, ok, err
}

func (r *chainReader) Next() (*vector.Batch, error) { return r.reader.Next() }
