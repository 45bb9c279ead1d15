package cache

import (
	"cmp"
	"path/filepath"
	"sync"
	"time"

	"mrsql/internal/memory"
)

const (
	// DefaultSize is the most bytes on disk, unless Config.Size says otherwise.
	DefaultSize = 10 << 30
	// maxRemembered bounds the tables that are known to have been read.
	maxRemembered = 4096
)

// Config says where columns are kept. The zero Config keeps none.
type Config struct {
	// InMemory keeps those of a table that an earlier statement has read too.
	InMemory bool
	// Dir, if not "", is a local folder that keeps them from the first read on, up to Size bytes.
	Dir  string
	Size int64
	// Now, if set, stands for the clock by which a file has only just changed. Tests move it ahead.
	Now func() time.Time
}

// Cache is shared by the statements of a connection, and is safe for concurrent use.
type Cache struct {
	config Config
	pool   *memory.Pool
	held   *Shelf[*heldColumn]
	// disk is nil without a Dir.
	disk *folder

	mu   sync.Mutex
	read map[Key]bool
}

// New returns a cache that borrows from pool, or nil if config keeps nothing.
func New(config Config, pool *memory.Pool) *Cache {
	if !config.InMemory && config.Dir == "" {
		return nil
	}
	c := &Cache{config: config, pool: pool, held: NewShelf[*heldColumn](pool), read: map[Key]bool{}}
	if config.Dir != "" {
		c.disk = &folder{path: filepath.Clean(config.Dir), limit: cmp.Or(config.Size, DefaultSize), build: buildKey()}
	}
	return c
}

// Now returns the time by which files are stamped.
func (c *Cache) Now() time.Time {
	if c.config.Now != nil {
		return c.config.Now()
	}
	return time.Now()
}

// OnDisk reports whether the cache has a folder.
func (c *Cache) OnDisk() bool { return c.disk != nil }

// NoteRead says that a statement which read some tables has ended.
func (c *Cache) NoteRead(tables []Key) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if len(c.read) >= maxRemembered {
		clear(c.read)
	}
	for _, table := range tables {
		c.read[table] = true
	}
}

// Holds reports whether a table is to be kept in memory.
func (c *Cache) Holds(table Key) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.config.InMemory && c.read[table]
}

// Load returns what Store has put on disk under a key, or nil.
func (c *Cache) Load(key Key) []byte {
	stored := c.disk.open(key)
	if stored == nil {
		return nil
	}
	defer stored.close()
	if len(stored.blocks) != 1 {
		return nil
	}
	return stored.block(0, new([]byte))
}

// Store puts some bytes into the folder, if it can.
func (c *Cache) Store(key Key, data []byte) {
	d := c.disk.draft(key)
	defer d.discard()
	if info, err := d.write(data, blockInfo{}); err == nil {
		_ = d.commit(&index{blocks: []blockInfo{info}})
	}
}

// Trim brings the folder back within its size, if anything has been added to it.
func (c *Cache) Trim() {
	if c.disk != nil && c.disk.grown.Swap(false) {
		c.disk.trim()
	}
}
