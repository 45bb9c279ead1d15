package catalog

import (
	"context"
	"errors"
	"io"

	"mrsql/internal/format"
	"mrsql/internal/storage"
	"mrsql/internal/vector"
)

// Layout is a format's own plain data about one file.
type Layout interface{}

// Scope is what a connection knows about tables besides its files.
type Scope struct {
	Declarations []Declaration
	Temporary    []*Temporary
	Header       *bool
	Stdin        *Stdin
	Trusted      storage.FS
	Writable     bool
}

// Catalog resolves the tables of one statement.
type Catalog struct{}

var errPending = errors.New("reading files is not built yet")

func New(env format.Env, scope Scope) *Catalog                        { return &Catalog{} }
func (c *Catalog) Table(ctx context.Context, ref Ref) (*Table, error) { return nil, errPending }
func (c *Catalog) Names(ctx context.Context) ([]string, error)        { return nil, errPending }
func (c *Catalog) Sample(t *Table, positions []int) *vector.Batch     { return nil }
func (c *Catalog) Scan(ctx context.Context, t *Table, positions []int) (format.Scan, error) {
	return nil, errPending
}
func (c *Catalog) Widen(ctx context.Context, id string) (changed bool, err error) { return false, nil }
func (c *Catalog) WidenAll(ctx context.Context) (changed bool, err error)         { return false, nil }
func (c *Catalog) Verify(ctx context.Context, t *Table, positions []int) error    { return errPending }
func (c *Catalog) Close() error                                                   { return nil }
func (t *Table) Describe() string                                                 { return "" }
func (c *Catalog) Rewrite(ctx context.Context, t *Table, set []int, w io.Writer) (format.Writer, error) {
	return nil, errPending
}
