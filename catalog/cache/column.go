package cache

import (
	"os"
	"slices"
)

// column is one that a scan has found.
type column struct {
	*index
	key Key
	// stored is nil for a column in memory. The scan keeps no hold on that, so the pool can take it back.
	stored *storedColumn
}

// heldColumn is a column in memory.
type heldColumn struct {
	index  *index
	blocks [][]byte
}

// find returns the column of a key, or nil. With hold set, one that is on disk is brought into memory.
func (c *Cache) find(key Key, hold bool) *column {
	if held, found := c.held.Get(key); found {
		return &column{index: held.index, key: key}
	}
	stored := c.disk.open(key)
	if stored == nil {
		return nil
	}
	if hold {
		c.bringIn(key, stored)
	}
	return &column{index: stored.index, key: key, stored: stored}
}

// bringIn copies a column to memory, if that displaces nothing.
func (c *Cache) bringIn(key Key, stored *storedColumn) {
	size := stored.size()
	if c.pool.Used()+c.pool.Lent()+size > c.pool.Capacity()/2 {
		return
	}
	held := &heldColumn{index: stored.index, blocks: make([][]byte, len(stored.blocks))}
	for n := range held.blocks {
		held.blocks[n] = stored.block(n, new([]byte))
		if held.blocks[n] == nil {
			return
		}
	}
	c.held.Put(key, held, size)
}

// block returns the bytes of a block, which may be in buffer, or nil if they are gone or damaged.
func (c *Cache) block(of *column, n int, buffer *[]byte) []byte {
	if held, found := c.held.Get(of.key); found {
		return held.blocks[n]
	}
	if of.stored == nil {
		return nil
	}
	return of.stored.block(n, buffer)
}

func hasNotices(c *column) bool { return c != nil && len(c.notices) > 0 }

// closeAll closes some columns, which may be nil. If one was found damaged it removes the files of all, as the
// others were not read to their ends: one scan then mends them together.
func closeAll(columns []*column) {
	var files []*storedColumn
	for _, c := range columns {
		if c != nil && c.stored != nil {
			files = append(files, c.stored)
		}
	}
	damaged := slices.ContainsFunc(files, func(stored *storedColumn) bool { return stored.damaged.Load() })
	for _, stored := range files {
		stored.close()
		if damaged {
			_ = os.Remove(stored.file.Name())
		}
	}
}
