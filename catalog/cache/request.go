package cache

import (
	"context"
	"math/bits"
	"slices"
	"strconv"

	"mrsql/internal/fault"
	"mrsql/internal/format"
	"mrsql/internal/types"
)

const (
	// A block has up to mostBlockRows, as long as their text in the files is within mostBlockBytes and 1/blockShare of
	// the pool. Blocks of four times the bytes read no faster on TPC-H, and take up to three times the memory to fill.
	mostBlockRows  = 64 << 10
	mostBlockBytes = 3 << 20
	blockShare     = 32
)

// Request is a scan that the cache may serve, or learn from.
type Request struct {
	// Table covers all that decides which rows there are. ID goes into a fault.Disproved.
	Table   Key
	ID      string
	Columns []Column
	// Rows estimates the table's rows, and RowBytes the size of each.
	Rows, RowBytes float64
	// Hold is set if the table is to be kept in memory.
	Hold bool
	// Partial is set if a LIMIT may stop the scan, so that what is wrong with later rows must not show.
	Partial bool
	// Ahead is set for a pass that only checks guesses. It fills nothing, and need give no rows.
	Ahead bool

	// Open starts the scan of the files.
	Open func(context.Context, format.Env) (format.Scan, error)
	// Unchanged reports whether the files can be read, and are still those of the key.
	Unchanged func() bool
}

// Column is a column to read.
type Column struct {
	// Key covers all that its values and its errors depend on, the table's key too.
	Key  Key
	Type types.Type
	// Ranges bound the rows that the query wants.
	Ranges []Range
}

// Range bounds the words of a column, ends included.
type Range struct{ Least, Greatest int64 }

// Noter is a scan that has something to say of the cache in EXPLAIN ANALYZE.
type Noter interface {
	// Note is called after Close, and may return "".
	Note() string
}

// lookup is a request, with what the cache has for it.
type lookup struct {
	*Request
	cache     *Cache
	env       format.Env
	blockRows int64
	// columns has nil for each that is missing. summary is nil if it is missing or was not needed.
	columns []*column
	summary *index
}

// Scan starts a scan from the cache if that has all it takes, and else one of the files that fills in what is missing.
func (c *Cache) Scan(ctx context.Context, env format.Env, request *Request) (format.Scan, error) {
	l := &lookup{Request: request, cache: c, env: env, blockRows: c.blockRows(request, env.SplitSize)}
	l.find()
	if l.isComplete() && l.Unchanged() {
		return newScan(l), nil
	}

	closeAll(l.columns)
	switch {
	case l.summary != nil && l.summary.disproof != "" && !l.Partial && l.Unchanged():
		disproof := fault.New(fault.Disproved, "%s", l.summary.disproof)
		disproof.Table = l.ID
		return nil, disproof
	case l.Ahead || l.summary != nil && (l.summary.disproof != "" || !slices.Contains(l.columns, nil)):
		return l.Open(ctx, env)
	}
	return startFill(ctx, l)
}

// Has reports whether the cache now holds the columns of a request, of a table that gives no notices.
func (c *Cache) Has(request *Request, splitSize int64) bool {
	l := &lookup{Request: request, cache: c, blockRows: c.blockRows(request, splitSize)}
	l.find()
	closeAll(l.columns)
	return l.isQuiet()
}

// blockRows returns a power of two, so that budgets which differ a little share their columns.
func (c *Cache) blockRows(request *Request, splitSize int64) int64 {
	bytes := min(c.pool.Capacity()/blockShare, mostBlockBytes)
	if splitSize > 0 {
		bytes = min(bytes, splitSize)
	}
	rows := min(max(uint64(float64(bytes)/max(request.RowBytes, 1)), 1), mostBlockRows)
	return 1 << (bits.Len64(rows) - 1)
}

func (l *lookup) find() {
	l.columns = make([]*column, len(l.Columns))
	for i := range l.Columns {
		l.columns[i] = l.cache.find(l.columnKey(i), l.Hold)
	}
	if l.isQuiet() {
		return
	}
	if found := l.cache.find(summaryKey(l.Table, l.Columns), l.Hold); found != nil {
		l.summary = found.index
		closeAll([]*column{found})
	}
}

// isQuiet reports whether the columns alone show that a scan gives all their rows, and no notice.
func (l *lookup) isQuiet() bool {
	return len(l.columns) > 0 && !slices.Contains(l.columns, nil) && !slices.ContainsFunc(l.columns, hasNotices)
}

// isComplete reports whether the cache can give just what the files would.
func (l *lookup) isComplete() bool {
	switch {
	case l.isQuiet():
		return true
	case l.summary == nil || l.summary.disproof != "" || slices.Contains(l.columns, nil):
		return false
	}
	return !l.Partial || len(l.summary.notices) == 0
}

func (l *lookup) columnKey(i int) Key {
	return l.Columns[i].Key.With(strconv.FormatInt(l.blockRows, 10))
}

func summaryKey(table Key, columns []Column) Key {
	key := table.With("summary")
	for _, c := range columns {
		key = key.withKey(c.Key)
	}
	return key
}

func (l *lookup) types() []types.Type {
	columnTypes := make([]types.Type, len(l.Columns))
	for i, c := range l.Columns {
		columnTypes[i] = c.Type
	}
	return columnTypes
}

// count prints a number with its noun.
func count(n int64, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return strconv.FormatInt(n, 10) + " " + noun
}
