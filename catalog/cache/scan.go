package cache

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"

	"mrsql/internal/format"
	"mrsql/internal/format/sieve"
)

// scan reads from the cache. Each block of rows is a split, until one is lost and the files take over.
type scan struct {
	*lookup
	rows   int64
	blocks int
	// total is the bytes of the columns; done counts those that were read, and reserved the readers' buffers.
	total          int64
	done, reserved atomic.Int64
	skipped        atomic.Int64

	// mu guards claimed, and decided, which is closed once it is known where the last claim's rows come from.
	mu      sync.Mutex
	claimed int
	decided chan struct{}

	files atomic.Pointer[takeover]
}

// takeover is the scan of the files, once it has passed the rows that the cache gave.
type takeover struct {
	// Scan is nil if it could not be opened.
	format.Scan
	// block is the one that was lost. shift is added to the numbers of the files' splits.
	block, shift int
	// failed is set if there is nothing more to claim.
	failed bool
}

func newScan(l *lookup) *scan {
	s := &scan{lookup: l, decided: make(chan struct{})}
	close(s.decided)
	if l.summary != nil {
		s.rows = l.summary.rows
	} else {
		s.rows = l.columns[0].rows
	}
	if !l.Ahead {
		s.blocks = int((s.rows + l.blockRows - 1) / l.blockRows)
	}
	for _, c := range l.columns {
		s.total += c.size()
	}
	return s
}

func (s *scan) Splits() int { return s.blocks }

func (s *scan) NewReader() format.Reader {
	columnTypes := s.types()
	return &reader{scan: s, sieve: sieve.Open(columnTypes), columns: newCursors(columnTypes)}
}

func (s *scan) Progress() (done, total int64) {
	if files := s.files.Load(); files != nil && files.Scan != nil {
		return files.Progress()
	}
	return s.done.Load(), s.total
}

// takeTurn returns the next block. Its claimer waits for before, decides where the rows come from, and closes decided.
func (s *scan) takeTurn() (block int, before <-chan struct{}, decided chan struct{}) {
	s.mu.Lock()
	defer s.mu.Unlock()
	block, before = s.claimed, s.decided
	s.claimed++
	s.decided = make(chan struct{})
	return block, before, s.decided
}

// takeOver has the files give the rows from a block on. The reader is left in the split that has the first of them.
func (s *scan) takeOver(ctx context.Context, r *reader, block int) (err error) {
	files := &takeover{block: block, failed: true}
	defer s.files.Store(files)
	opened, err := s.Open(ctx, s.env)
	if err != nil {
		return err
	}

	files.Scan = opened
	r.parsed = newParsedRows(opened.NewReader(), s.types())
	split, err := r.parsed.skip(ctx, int64(block)*s.blockRows)
	files.shift, files.failed = block-split, err != nil
	return err
}

// Close gives the notices that the files did, unless those are being read again.
func (s *scan) Close() error {
	closeAll(s.columns)
	s.env.Memory.Release(s.reserved.Swap(0))
	if files := s.files.Load(); files != nil && files.Scan != nil {
		return files.Close()
	}
	if s.summary == nil || s.claimed == 0 {
		return nil
	}
	for _, n := range s.summary.notices {
		if n.remark {
			s.env.Inform(n.text)
		} else {
			s.env.Notify(n.text)
		}
	}
	return nil
}

// Note implements Noter.
func (s *scan) Note() string {
	what := count(int64(len(s.columns)), "column")
	if len(s.columns) == 0 {
		what = "the number of rows"
	}
	note := what + " came from the cache"
	switch {
	case slices.ContainsFunc(s.columns, func(c *column) bool { return c.stored != nil }):
		note += " on disk"
	case len(s.columns) > 0:
		note += " in memory"
	}

	if skipped := s.skipped.Load(); skipped > 0 {
		note += fmt.Sprintf(", which skipped %d of %s by their least and greatest values", skipped, count(int64(s.blocks), "block"))
	}
	if files := s.files.Load(); files != nil {
		note += fmt.Sprintf("; after %s a block was lost, and the rest came from the files", count(int64(files.block)*s.blockRows, "row"))
	}
	return note
}
