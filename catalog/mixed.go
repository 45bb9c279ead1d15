package catalog

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"

	"mrsql/catalog/source"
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
func scanMixed(ctx context.Context, env format.Env, t *Table, request *source.Request) (format.Scan, error) {
	c := &chain{}
	for start := 0; start < len(t.Files); {
		reader := t.Files[start].Reader
		end := start + 1
		for end < len(t.Files) && t.Files[end].Reader == reader {
			end++
		}

		part := *request
		part.Files = request.Files[start:end]
		scan, err := t.Readers[reader].Scan(ctx, env, &part)
		if err != nil {
			return nil, errors.Join(err, c.Close())
		}
		c.scans = append(c.scans, scan)
		start = end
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
	c := r.chain
	for {
		split, ok, err = r.claimCurrent(ctx)
		if ok || err != nil || r.scan == len(c.scans) {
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
	r.scan = c.current
	if r.scan == len(c.scans) {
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
