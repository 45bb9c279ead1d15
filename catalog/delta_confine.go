package catalog

import (
	"context"
	"slices"
	"strings"

	"mrsql/catalog/deltalake"
	"mrsql/internal/storage"
)

// deltaFS returns what opens a Delta table's log and the files that it names.
func (c *Catalog) deltaFS(folder string, trusted bool) storage.FS {
	if !trusted {
		return c.files
	}
	return trustedFolder{FS: c.trusted, folder: folder, others: c.files}
}

// trustedFolder extends trust to what is in one folder only. A declaration vouches for the path that it
// spells out, but whoever writes a log can name any file in it.
type trustedFolder struct {
	storage.FS
	folder string
	others storage.FS
}

func (t trustedFolder) fsOf(name string) storage.FS {
	inside, found := strings.CutPrefix(name, storage.Join(t.folder, ""))
	climbs := slices.Contains(strings.Split(strings.ReplaceAll(inside, `\`, "/"), "/"), "..")
	if !found || climbs || strings.HasPrefix(inside, "/") || storage.Scheme(inside) != "" {
		return t.others
	}
	return t.FS
}

func (t trustedFolder) Open(ctx context.Context, name string) (storage.File, error) {
	return t.fsOf(name).Open(ctx, name)
}

func (t trustedFolder) Stat(ctx context.Context, name string) (storage.Info, error) {
	return t.fsOf(name).Stat(ctx, name)
}

// CheckAccess fails if this process may not open all that a scan of the table would. It is for a scan in another
// process, which is not confined. Only the names in a Delta log need it, since all others have been looked up.
func (c *Catalog) CheckAccess(ctx context.Context, t *Table) error {
	if t.Delta == nil {
		return nil
	}
	fsys := c.deltaFS(t.Delta.Folder, t.Trusted)
	for i := range t.Files {
		if _, err := fsys.Stat(ctx, t.Files[i].Name); err != nil {
			return err
		}
		if deleted := t.Files[i].Layout.(*deltalake.Layout).Deleted; deleted != nil {
			if _, err := deleted.Read(ctx, fsys, t.Delta.Folder); err != nil {
				return err
			}
		}
	}
	return nil
}
