package catalog

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"mrsql/catalog/formats"
	"mrsql/catalog/pipe"
	"mrsql/catalog/source"
	"mrsql/internal/fault"
	"mrsql/internal/format/text"
	"mrsql/internal/storage"
	"mrsql/internal/storage/web"
)

// request is a Ref whose name has been looked up.
type request struct {
	name   string
	paths  []string
	reader string
	// given is the options as they were written, and header the connection's word on that option, if it counts.
	given  []Option
	header string
	// options and readers hold what those came to. There is a reader for each format that the files may have.
	options Options
	readers map[string]source.Reader
	trusted bool
}

func (r *request) id() string {
	return fmt.Sprintf("%s%q%q%q%q%t", r.reader, r.paths, r.given, r.options.Columns, r.header, r.trusted)
}

// request looks a name up among the declarations, then the files, then takes it as a path.
func (c *Catalog) request(ctx context.Context, ref Ref) (*request, error) {
	ref.Name, ref.Paths = web.Name(ctx, ref.Name), withoutSecrets(ctx, ref.Paths)
	if ref.Name == "" {
		if len(ref.Paths) == 0 {
			return nil, fault.New(fault.Query, "a table needs a name or a path")
		}
		return c.undeclared(strings.Join(ref.Paths, ", "), ref)
	}
	for _, d := range slices.Backward(c.scope.Declarations) {
		if strings.EqualFold(d.Name, ref.Name) {
			return c.declared(ctx, d)
		}
	}
	found, err := c.pathOf(ctx, ref.Name)
	if err != nil {
		return nil, err
	}
	if found == "" && strings.EqualFold(ref.Name, pipe.StdinName) {
		return nil, errNoStdin()
	}
	if found == "" {
		names, _ := c.names(ctx) // pathOf has made the listing.
		return nil, fault.New(fault.Query, "unknown table %q%s", ref.Name, fault.Suggest(ref.Name, names))
	}
	ref.Paths = []string{found}
	return c.undeclared(ref.Name, ref)
}

// withoutSecrets returns the paths with each URL under its name, which may be shown.
func withoutSecrets(ctx context.Context, paths []string) (names []string) {
	for _, given := range paths {
		names = append(names, web.Name(ctx, given))
	}
	return names
}

func (c *Catalog) undeclared(name string, ref Ref) (*request, error) {
	r := &request{name: name, paths: ref.Paths, reader: ref.Reader, given: ref.Options, trusted: ref.Trusted}
	return r, r.setOptions(c.scope.Header)
}

func (c *Catalog) declared(ctx context.Context, d Declaration) (*request, error) {
	r := &request{name: d.Name, trusted: d.Trusted}
	for _, option := range d.Options {
		if option.Name == "path" {
			r.paths = withoutSecrets(ctx, option.Values)
		} else {
			r.given = append(r.given, option)
		}
	}
	err := r.setOptions(nil)
	if err == nil && len(d.Columns) > 0 {
		r.options.Columns, r.options.Declared = d.Columns, true
		err = r.checkOptions()
	}
	if err != nil {
		return nil, fault.New(fault.Query, "in the declaration of table %q: %w", d.Name, err)
	}
	if len(r.paths) > 0 {
		return r, nil
	}
	found, err := c.pathOf(ctx, d.Name)
	if err == nil && found == "" {
		err = fault.New(fault.Query, "table %q is declared, but no file or folder has that name; add WITH (path = '…')", d.Name)
	}
	// A file that is found by its name alone may be a link to anywhere: the declaration did not choose it.
	r.paths, r.trusted = []string{found}, false
	return r, err
}

// pathOf returns the path that a name stands for, or "".
func (c *Catalog) pathOf(ctx context.Context, name string) (string, error) {
	if strings.EqualFold(name, pipe.StdinName) && c.scope.Stdin != nil {
		return stdinPath, nil
	}
	if name == stdinPath || strings.Contains(name, "/") {
		return name, nil
	}
	entries, err := c.list(ctx)
	if errors.Is(err, storage.ErrUnlisted) {
		return name, nil // A file's whole name needs no listing.
	} else if err != nil {
		return "", err
	}
	found, yielding := entriesNamed(entries, name)
	if len(found) == 0 {
		if _, err := c.env.FS.Stat(ctx, name); !errors.Is(err, fs.ErrNotExist) || storage.IsPattern(name) && yielding == nil {
			return name, nil
		}
		found = yielding
	}
	switch len(found) {
	case 0:
		return "", nil
	case 1:
		return found[0], nil
	}
	return "", fault.New(fault.Query, "table %q could be '%s'; write the path of the one that is meant, in quotes",
		name, strings.Join(found, "' or '"))
}

// entriesNamed returns the paths of the entries that are a table of that name, with those that yield apart.
func entriesNamed(entries []storage.Info, name string) (found, yielding []string) {
	for _, entry := range entries {
		table := tableName(entry)
		switch {
		case table == "" || !strings.EqualFold(table, name):
		case yields(entry):
			yielding = append(yielding, entry.Name)
		default:
			found = append(found, entry.Name)
		}
	}
	return found, yielding
}

// yields reports whether an entry gives way to any other of the same table name; see source.Format.Yields.
func yields(entry storage.Info) bool {
	if entry.IsDir {
		return false
	}
	compression := text.CompressionNamed(entry.Name)
	if compression == text.Bzip2 || compression == text.Xz || storage.HasArchiveName(entry.Name) {
		return true
	}
	f := formats.ByExtension(entry.Name)
	return f != nil && f.Yields
}

// tableName returns the name by which a file or folder is a table, or "".
func tableName(entry storage.Info) string {
	name := path.Base(entry.Name)
	if entry.IsDir {
		return name
	}
	plain := text.TrimCompression(name)
	if storage.HasArchiveName(name) {
		plain = strings.TrimSuffix(name, path.Ext(name))
	}
	if formats.ByExtension(plain) != nil {
		return strings.TrimSuffix(plain, path.Ext(plain))
	}
	if plain != name {
		return plain
	}
	return ""
}

func (c *Catalog) list(ctx context.Context) ([]storage.Info, error) {
	if c.listing != nil {
		return c.listing, nil
	}
	var err error
	c.listing, err = c.env.FS.List(ctx, ".")
	return c.listing, err
}

// Names returns the names of all tables, sorted.
func (c *Catalog) Names(ctx context.Context) ([]string, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.names(ctx)
}

func (c *Catalog) names(ctx context.Context) ([]string, error) {
	var names []string
	for _, t := range c.scope.Temporary {
		names = append(names, t.Name())
	}
	for _, d := range c.scope.Declarations {
		names = append(names, d.Name)
	}
	entries, err := c.list(ctx)
	for _, entry := range entries {
		if name := tableName(entry); name != "" && !storage.IsHidden(name) {
			names = append(names, name)
		}
	}
	slices.SortStableFunc(names, func(a, b string) int { return strings.Compare(strings.ToLower(a), strings.ToLower(b)) })
	return slices.CompactFunc(names, strings.EqualFold), err
}
