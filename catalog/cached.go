package catalog

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"

	"mrsql/catalog/cache"
	"mrsql/catalog/source"
	"mrsql/internal/format"
	"mrsql/internal/memory"
	"mrsql/internal/storage"
	"mrsql/internal/types"
	"mrsql/internal/vector"
)

// Cache is what a connection keeps of tables of text files: their columns, inferences and samples.
type Cache struct {
	*cache.Cache
	inferences *cache.Shelf[*inference]
	samples    *cache.Shelf[*vector.Batch]
}

// NewCache returns a cache that borrows from pool, or nil if config keeps nothing.
func NewCache(config cache.Config, pool *memory.Pool) *Cache {
	columns := cache.New(config, pool)
	if columns == nil {
		return nil
	}
	return &Cache{Cache: columns, inferences: cache.NewShelf[*inference](pool), samples: cache.NewShelf[*vector.Batch](pool)}
}

// caching is how a table stands with the cache. It is zero for one that is never cached.
type caching struct {
	// name is what the table's reads are counted by. Unlike key, it is the same before and after its files get stamps.
	name cache.Key
	// key covers the files and how they are read. It is zero unless the cache is to be used now.
	key    cache.Key
	stamps map[string]string
	// hold is set if the table is kept in memory.
	hold bool
}

func (k *caching) inUse() bool { return k.key != cache.Key{} }

// cachingOf returns that of a table whose files and their formats are known.
func (c *Catalog) cachingOf(e *entry) caching {
	store := c.scope.Cache
	if store == nil || e.pipes != nil || e.request.writesRejects() {
		return caching{}
	}
	k := caching{name: cache.Key{}.With(e.id)}
	for _, file := range e.files {
		if !file.format.Parsed {
			return caching{}
		}
		k.name = k.name.With(file.Name, file.Version)
	}
	k.hold = store.Holds(k.name)
	if !k.hold && !store.OnDisk() {
		return k
	}

	now := store.Now()
	key := k.name.With(e.request.name, fmt.Sprint(e.request.options.Declared))
	k.stamps = make(map[string]string, len(e.files))
	for _, file := range e.files {
		stamp := file.Stamp(now)
		if stamp == "" {
			return caching{name: k.name}
		}
		k.stamps[file.Name] = stamp
		key = key.With(stamp, file.format.Function, strconv.FormatBool(file.named))
	}
	k.key = key
	return k
}

// tableKey covers the rows of a table, which may have only some of the entry's files.
func (e *entry) tableKey(t *Table) cache.Key {
	return e.inferenceKey(e.widened).With(t.Paths()...)
}

// unchanged reports whether some of a table's files can be opened, and have the stamps that they had.
func (c *Catalog) unchanged(ctx context.Context, e *entry, names []string) bool {
	files, now := c.fs(e.request.trusted), c.scope.Cache.Now()
	same := make([]bool, len(names))
	source.InParallel(len(names), c.env.Threads, func(i int) {
		info, err := describeOpen(ctx, files, names[i])
		same[i] = err == nil && info.Stamp(now) == e.caching.stamps[names[i]]
	})
	return !slices.Contains(same, false)
}

func describeOpen(ctx context.Context, files storage.FS, name string) (info storage.Info, err error) {
	file, err := files.Open(ctx, name)
	if err != nil {
		return info, err
	}
	defer func() { err = errors.Join(err, file.Close()) }()
	return file.Info()
}

// IsCached reports whether a scan of the columns at positions would now parse nothing.
func (c *Catalog) IsCached(t *Table, positions []int) bool {
	e := c.known(t)
	return e.caching.inUse() && c.scope.Cache.Has(e.cacheRequest(t, positions), c.env.SplitSize)
}

// scanCached starts a scan that the cache serves or learns from.
func (c *Catalog) scanCached(ctx context.Context, env format.Env, e *entry, t *Table, read *source.Request) (format.Scan, error) {
	request := e.cacheRequest(t, read.Positions)
	request.Ahead = read.Ahead
	request.Unchanged = func() bool { return c.unchanged(ctx, e, t.Paths()) }
	request.Open = func(ctx context.Context, env format.Env) (format.Scan, error) { return t.scanFiles(ctx, env, read) }
	return c.scope.Cache.Scan(ctx, env, request)
}

func (e *entry) cacheRequest(t *Table, positions []int) *cache.Request {
	const wordSize = 8
	request := &cache.Request{
		Table: e.tableKey(t), ID: t.ID, Hold: e.caching.hold, Partial: t.partial,
		Rows: t.Rows, RowBytes: max(float64(t.Bytes)/max(t.Rows, 1), float64(wordSize*len(e.table.Columns))),
	}
	for _, position := range positions {
		column := cache.Column{Key: t.columnKey(request.Table, position), Type: t.Columns[position].Type, Ranges: t.wordRanges(position)}
		request.Columns = append(request.Columns, column)
	}
	return request
}

// columnKey adds to a table's key which column is read, and all that the planner may have set in it.
func (t *Table) columnKey(table cache.Key, position int) cache.Key {
	c := &t.Columns[position]
	if c.Path != nil {
		position = c.Parent // the positions of paths differ from query to query
	}
	key := table.With(fmt.Sprint(position, c.Guessed, c.Taken, c.Plain), spell(c.Type), spell(c.Used), spell(t.Columns[position].Type))
	return key.With(c.Path...)
}

// spell returns a text that differs for any two types, as their names do not.
func spell(t types.Type) string {
	encoded, _ := t.GobEncode() // it never fails
	return string(encoded)
}

// wordRanges returns those of a column's Ranges that can be compared with its words.
func (t *Table) wordRanges(position int) (ranges []cache.Range) {
	column := t.Columns[position].Type
	wordOf := func(bound types.Value, open int64) int64 {
		sameUnit := bound.Type.Kind == column.Kind && bound.Type.Scale == column.Scale
		if bound.Null || !sameUnit || bound.Type.Kind == types.Decimal && bound.High != bound.Word>>63 {
			return open
		}
		return bound.Word
	}
	for _, r := range t.Ranges {
		if r.Position == position {
			ranges = append(ranges, cache.Range{Least: wordOf(r.Min, math.MinInt64), Greatest: wordOf(r.Max, math.MaxInt64)})
		}
	}
	return ranges
}

// noteScan counts a table as read once the statement has ended: its own second scan is no sign of further ones.
func (c *Catalog) noteScan(e *entry) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if name := e.caching.name; name != (cache.Key{}) && !slices.Contains(c.scanned, name) {
		c.scanned = append(c.scanned, name)
	}
}
