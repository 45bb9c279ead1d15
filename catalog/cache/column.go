package cache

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

func closeAll(columns []*column) {
	for _, c := range columns {
		if c != nil && c.stored != nil {
			c.stored.close()
		}
	}
}
