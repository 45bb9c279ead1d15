package catalog

import (
	"context"
	"errors"
	"io"
	"slices"
	"strings"
	"sync"

	"mrsql/catalog/cache"
	"mrsql/catalog/pipe"
	"mrsql/catalog/source"
	"mrsql/catalog/temporary"
	"mrsql/internal/fault"
	"mrsql/internal/format"
	"mrsql/internal/storage"
	"mrsql/internal/storage/archive"
	"mrsql/internal/types"
	"mrsql/internal/vector"
)

// Scope is what a connection knows about tables, besides its files.
type Scope struct {
	// Declarations and Temporary tables hide files of their names; of two alike the later counts.
	Declarations []Declaration
	Temporary    []source.Table
	// Header, if not nil, says whether undeclared files have one.
	Header *bool
	// Stdin is nil where standard input is not a table.
	Stdin *pipe.Pipe
	// Trusted, if not nil, opens the paths of trusted declarations.
	Trusted storage.FS
	// Writable allows the option rejects, which writes a file.
	Writable bool
	// Distributed is set if other processes may scan the tables, and so must know the version of each file.
	Distributed bool
	// Memo and Cache, if not nil, are shared with the connection's other statements.
	Memo  *Memo
	Cache *Cache
}

// Catalog resolves the tables of one statement, each once, and keeps them across its restarts. It is
// safe for concurrent use.
type Catalog struct {
	env   format.Env
	scope Scope
	// files and trusted are env.FS and scope.Trusted, with their archives as folders.
	files, trusted *archive.FS

	mu      sync.Mutex
	entries []*entry
	listing []storage.Info
	// pipes holds the named pipes that were opened, and closers what must be closed with them.
	pipes   map[string]*pipe.Pipe
	closers []io.Closer
	// scanned names, to the cache, the tables that were read.
	scanned []cache.Key
}

// entry is a table that was resolved.
type entry struct {
	id        string
	temporary source.Table
	request   *request
	files     []located
	pipes     map[string]*pipe.Pipe
	// held is the table's one file, if that is small.
	held    *heldFile
	caching caching
	// inference is replaced when the table is widened.
	*inference
	widened bool
}

// New returns the catalog of a statement.
func New(env format.Env, scope Scope) *Catalog {
	if env.Notify == nil {
		env = env.Quiet()
	}
	if env.Inform == nil {
		env.Inform = env.Notify
	}
	env.Threads = max(env.Threads, 1)
	files := archive.New(env.FS, env.Memory)
	trusted := files
	if scope.Trusted != nil {
		trusted = archive.New(scope.Trusted, env.Memory)
	}
	return &Catalog{env: env, scope: scope, files: files, trusted: trusted, pipes: map[string]*pipe.Pipe{}}
}

// Close closes the pipes that the statement opened, and tells the cache what it has read.
func (c *Catalog) Close() error {
	c.mu.Lock()
	defer c.mu.Unlock()
	var err error
	for _, closer := range c.closers {
		err = errors.Join(err, closer.Close())
	}
	c.closers = nil
	if c.scope.Cache != nil {
		c.scope.Cache.NoteRead(c.scanned)
		c.scope.Cache.Trim()
	}
	c.forgetArchives()
	return err
}

// Table resolves a reference, and gives the notices about how its files are read.
func (c *Catalog) Table(ctx context.Context, ref Ref) (*Table, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	e, err := c.resolve(ctx, ref)
	if err != nil {
		return nil, err
	}
	for _, remark := range e.remarks {
		c.env.Inform(remark)
	}
	for _, notice := range e.notices {
		c.env.Notify(notice)
	}
	return e.table, nil
}

// Locate returns the names of a table's files, or of the archives that hold them, without inspecting them.
// A Delta table has none.
func (c *Catalog) Locate(ctx context.Context, ref Ref) ([]string, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.temporary(ctx, ref) != nil {
		return nil, nil
	}
	r, err := c.request(ctx, ref)
	if err != nil {
		return nil, err
	}
	l, err := c.locate(ctx, r)
	if err != nil {
		return nil, err
	}
	names := make([]string, len(l.files))
	for i, file := range l.files {
		names[i] = l.fs.Stored(file.Info).Name
	}
	return names, nil
}

// temporary returns the temporary table of a name, or nil.
func (c *Catalog) temporary(ctx context.Context, ref Ref) source.Table {
	for _, t := range slices.Backward(c.scope.Temporary) {
		if ref.Name != "" && strings.EqualFold(t.Name(), ref.Name) {
			return t
		}
	}
	for _, d := range c.scope.Declarations {
		if !d.IsTemporary() || !strings.EqualFold(d.Name, ref.Name) {
			continue
		}
		// An error here is met again when the table is looked up as a declared one.
		if found, err := c.pathOf(ctx, d.Name); found == "" && err == nil {
			return temporary.Empty(d.Name, d.Columns)
		}
	}
	return nil
}

func (c *Catalog) resolve(ctx context.Context, ref Ref) (*entry, error) {
	if t := c.temporary(ctx, ref); t != nil {
		return c.resolveTemporary(t), nil
	}
	r, err := c.request(ctx, ref)
	if err != nil {
		return nil, err
	}
	e := &entry{id: r.id(), request: r}
	if known := c.find(e.id); known != nil {
		return known, nil
	}
	if r.writesRejects() && !c.scope.Writable {
		return nil, fault.New(fault.Denied, "option rejects writes a file, which is not allowed here")
	}
	l, err := c.locateArriving(ctx, r)
	if err != nil {
		return nil, err
	}
	if l.delta != nil {
		err = c.resolveDelta(ctx, e, *l.delta, ref.ForAppend)
	} else {
		err = c.resolveFiles(ctx, e, l)
	}
	if err != nil {
		return nil, err
	}
	c.entries = append(c.entries, e)
	return e, nil
}

func (c *Catalog) resolveFiles(ctx context.Context, e *entry, l *locator) (err error) {
	e.files, e.pipes = l.files, l.pipes
	if err := assignFormats(ctx, c.envFor(e, e.request.trusted, false), e.request.reader, e.files); err != nil {
		return err
	}
	if err := c.awaitUnlessText(ctx, e); err != nil {
		return err
	}
	e.caching = c.cachingOf(e)
	e.inference, err = c.infer(ctx, e)
	return err
}

// Staged returns the table of rows that the statement has set aside for a later query of its own.
func (c *Catalog) Staged(rows source.Table) *Table {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.resolveTemporary(rows).table
}

func (c *Catalog) resolveTemporary(t source.Table) *entry {
	id := "temporary " + t.Name()
	if known := c.find(id); known != nil {
		return known
	}
	table := &Table{ID: id, Name: t.Name(), Local: true, Temporary: true}
	table.Rows, table.Bytes = t.Size()
	for _, field := range t.Fields() {
		table.Columns = append(table.Columns, Column{Field: field})
	}
	if kept, is := t.(*temporary.Table); is {
		for i, marked := range kept.Marked {
			table.Columns[i].Marked = marked
		}
	}
	table.Columns = append(table.Columns, Column{Field: types.Field{Name: "row number", Type: types.Int.Type()}, Hidden: true})
	e := &entry{id: id, temporary: t, inference: &inference{table: table, rows: t.Sample()}}
	c.entries = append(c.entries, e)
	return e
}

func (c *Catalog) find(id string) *entry {
	for _, e := range c.entries {
		if e.id == id {
			return e
		}
	}
	return nil
}

// known returns a copy of a table's entry, which is zero if the table was resolved in another process.
func (c *Catalog) known(t *Table) entry {
	c.mu.Lock()
	defer c.mu.Unlock()
	if e := c.find(t.ID); e != nil {
		return *e
	}
	return entry{}
}

func (c *Catalog) fs(trusted bool) *archive.FS {
	if trusted {
		return c.trusted
	}
	return c.files
}

// Stat describes a file of a table, which may be in an archive.
func (c *Catalog) Stat(ctx context.Context, name string) (storage.Info, error) {
	return c.files.Stat(ctx, name)
}

// envFor returns the environment in which a table's files are read, by a query or ahead of one.
func (c *Catalog) envFor(e *entry, trusted, ahead bool) format.Env {
	env := c.env
	env.FS = c.fs(trusted)
	if e.pipes != nil {
		env.FS = pipe.FS(env.FS, e.pipes, ahead)
	} else if e.held != nil {
		env.FS = heldFS{FS: env.FS, file: e.held}
	} else if e.isArriving() {
		env.FS = arrivingFS{env.FS}
	}
	if ahead {
		return env.Quiet()
	}
	return env
}

// Sample returns some rows of a table for estimates, or nil if there are none at hand.
func (c *Catalog) Sample(t *Table, positions []int) *vector.Batch {
	if slices.ContainsFunc(positions, func(position int) bool { return t.Columns[position].Path != nil }) {
		return nil
	}
	if e := c.known(t); e.inference != nil {
		if b := c.sampleCached(&e, t, positions); b.Len > 0 {
			return b
		}
	}
	return nil
}
