package cache

import (
	"errors"
	"slices"
	"sync"
	"sync/atomic"

	"mrsql/internal/format/packed"
	"mrsql/internal/memory"
	"mrsql/internal/types"
	"mrsql/internal/vector"
)

// mostBlockText gives up on a table whose rows are far longer than its sample showed: a worker must hold a block.
const mostBlockText = 64 * mostBlockBytes

var (
	errNoMemory = errors.New("no memory is free for them")
	errTooLarge = errors.New("they are larger than --cache-size")
)

// writer encodes blocks, and keeps them in memory, on disk or both. All the memory that it takes is on loan,
// so that the query has as much as it would without a cache.
type writer struct {
	*lookup
	loan *memory.Loan
	// missing are the numbers of the request's columns that are written.
	missing []int
	// drafts has the file of each, if the cache has a folder.
	drafts []*draft
	// recalled is set once the pool has taken back the loan, and stopped also if there is nowhere left to write to.
	recalled, stopped atomic.Bool

	mu sync.Mutex
	// infos and held have the blocks of each column by their numbers. held is nil if they are not kept in memory.
	infos [][]blockInfo
	held  [][][]byte
	// rows and bytes count what has been encoded.
	rows, bytes int64
	diskErr     error
	spare       []*chunk
}

// encoders are one worker's, for each missing column.
type encoders struct {
	columns []*packed.Encoder
	buffer  []byte
	charged int
}

func newWriter(l *lookup) *writer {
	w := &writer{lookup: l}
	for i, found := range l.columns {
		if found != nil {
			continue
		}
		w.missing = append(w.missing, i)
		if l.cache.disk != nil {
			w.drafts = append(w.drafts, l.cache.disk.draft(l.columnKey(i)))
		}
	}
	w.infos = make([][]blockInfo, len(w.missing))
	if l.Hold {
		w.held = make([][][]byte, len(w.missing))
	}
	w.loan = l.cache.pool.Lend(func() {
		w.recalled.Store(true)
		w.stopped.Store(true)
	})
	return w
}

// copyOf returns a chunk of a batch of the request's columns.
func (w *writer) copyOf(b *vector.Batch) *chunk {
	c := w.newChunk()
	c.Len = b.Len
	for i, v := range c.Columns {
		copyVector(v, b.Columns[w.missing[i]])
	}
	w.charge(&c.charged, c.Size())
	return c
}

// cut leaves a chunk its first rows, and returns the others.
func (w *writer) cut(c *chunk, rows int) *chunk {
	rest := &chunk{}
	if c.Columns != nil {
		rest = w.newChunk()
	}
	rest.Append(&c.Batch, vector.All(c.Len)[rows:])
	w.charge(&rest.charged, rest.Size())

	c.Len = rows
	for _, v := range c.Columns {
		v.Truncate(rows)
	}
	return rest
}

func (w *writer) newChunk() *chunk {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.stopped.Load() {
		w.held, w.spare = nil, nil
		return &chunk{}
	}
	if last := len(w.spare) - 1; last >= 0 {
		c := w.spare[last]
		w.spare = w.spare[:last]
		c.Reset(0)
		return c
	}
	columnTypes := make([]types.Type, len(w.missing))
	for i, column := range w.missing {
		columnTypes[i] = w.Columns[column].Type
	}
	return &chunk{Batch: *vector.NewBatch(columnTypes)}
}

// charge raises to size what some buffers count for in the loan.
func (w *writer) charge(charged *int, size int) {
	if size > *charged {
		w.loan.Grow(int64(size - *charged))
		*charged = size
	}
}

// write encodes and keeps a block.
func (w *writer) write(block pendingBlock, e *encoders) {
	rows, text := 0, 0
	for _, c := range block.chunks {
		rows += c.Len
		for _, v := range c.Columns {
			text += len(v.Data)
		}
	}
	if int64(text) > min(mostBlockText, w.cache.pool.Capacity()/4) {
		w.recalled.Store(true)
		w.stopped.Store(true)
	}
	if w.stopped.Load() || rows == 0 {
		*e = encoders{}
		return
	}

	size := 0
	for i, column := range w.missing {
		if i == len(e.columns) {
			e.columns = append(e.columns, packed.NewEncoder(w.Columns[column].Type))
		}
		for _, c := range block.chunks {
			e.columns[i].Add(c.Columns[i])
		}
		e.buffer = e.columns[i].Finish(e.buffer[:0])
		w.keep(i, block.number, e.buffer)
		size += e.columns[i].Size()
	}
	w.charge(&e.charged, size+cap(e.buffer))
	w.endBlock(block, rows)
}

// keep takes a copy of the block of the missing column i.
func (w *writer) keep(i, number int, data []byte) {
	w.mu.Lock()
	toMemory, toDisk := w.held != nil, w.drafts != nil && w.diskErr == nil
	w.mu.Unlock()

	info := describe(w.Columns[w.missing[i]].Type, data)
	var diskErr error
	if toDisk {
		info, diskErr = w.drafts[i].write(data, info)
	}
	var held []byte
	if toMemory && w.loan.Grow(info.size) {
		held = append(held, data...)
	}

	w.mu.Lock()
	defer w.mu.Unlock()
	w.bytes += info.size
	w.infos[i] = setAt(w.infos[i], number, info)
	if w.held != nil {
		w.held[i] = setAt(w.held[i], number, held)
	}
	if diskErr != nil {
		w.diskErr = diskErr
	}
}

func setAt[T any](list []T, at int, value T) []T {
	if at >= len(list) {
		list = append(list, make([]T, at+1-len(list))...)
	}
	list[at] = value
	return list
}

func describe(t types.Type, data []byte) blockInfo {
	info := blockInfo{size: int64(len(data))}
	if t.HasSpans() {
		return info
	}
	if block, err := packed.Open(t, data); err == nil {
		least, greatest, bounded := block.Bounds()
		info.least, info.greatest, info.bounded, info.nulls = least.Word, greatest.Word, bounded, block.HasNulls()
	}
	return info
}

// endBlock gives up on a place as soon as the whole table is seen not to fit there, and not after displacing all else.
func (w *writer) endBlock(block pendingBlock, rows int) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.spare = append(w.spare, block.chunks...)
	w.rows += int64(rows)
	expected := int64(float64(w.bytes) * max(w.Rows/float64(w.rows), 1))

	if expected > w.cache.pool.Capacity() {
		w.held = nil
	}
	if w.drafts != nil && expected > w.cache.disk.limit {
		w.diskErr = errTooLarge
	}
	if w.held == nil && (w.drafts == nil || w.diskErr != nil) {
		w.stopped.Store(true)
	}
}

// commit makes the columns part of the cache, once all their blocks are written, and returns what to say of that.
func (w *writer) commit(rows int64, notices []notice) (note string) {
	w.loan.Close()
	summary := &index{rows: rows, notices: notices}
	if len(notices) > 0 || slices.ContainsFunc(w.columns, hasNotices) {
		w.keepSummary(w.Columns, summary)
	} else {
		w.keepSummary(nil, summary)
	}
	if len(w.missing) == 0 {
		return ""
	}

	columns := count(int64(len(w.missing)), "column")
	if w.stopped.Load() {
		return "could not keep " + columns + " for later queries: " + w.obstacle().Error()
	}
	for i, column := range w.missing {
		x := &index{rows: rows, blocks: w.infos[i], notices: notices}
		if w.held != nil {
			w.cache.held.Put(w.columnKey(column), &heldColumn{index: x, blocks: w.held[i]}, x.size())
		}
		if w.drafts != nil && w.diskErr == nil {
			w.diskErr = w.drafts[i].commit(x)
		}
	}
	if w.held == nil && w.diskErr != nil {
		return "could not keep " + columns + " for later queries: " + w.obstacle().Error()
	}
	return "kept " + columns + ", " + memory.FormatSize(w.bytes) + ", for later queries"
}

// obstacle returns why the columns were not kept. It names no path, which a server's clients are not to see.
func (w *writer) obstacle() error {
	if w.recalled.Load() || w.diskErr == nil {
		return errNoMemory
	}
	if cause := errors.Unwrap(w.diskErr); cause != nil {
		return cause
	}
	return w.diskErr
}

// keepSummary keeps how a scan of some columns went.
func (w *writer) keepSummary(columns []Column, summary *index) {
	key := summaryKey(w.Table, columns)
	if w.Hold {
		w.cache.held.Put(key, &heldColumn{index: summary}, summary.size())
	}
	if w.cache.disk != nil {
		d := w.cache.disk.draft(key)
		defer d.discard()
		_ = d.commit(summary) // a scan without one reads the files
	}
}

// close gives up whatever was not committed.
func (w *writer) close() {
	w.loan.Close()
	for _, d := range w.drafts {
		d.discard()
	}
	w.cache.Trim()
}
