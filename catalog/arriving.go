package catalog

import (
	"context"

	"mrsql/internal/storage"
	"mrsql/internal/storage/web"
)

// locateArriving is locate, but does not wait for the end of a download where the table can do without it. A cache on
// disk goes by a hash of the whole file, and a list of URLs would have a connection and a decoder open for each.
func (c *Catalog) locateArriving(ctx context.Context, r *request) (*locator, error) {
	onDisk := c.scope.Cache != nil && c.scope.Cache.OnDisk()
	if c.scope.Distributed || onDisk || len(r.paths) != 1 {
		return c.locate(ctx, r)
	}
	return c.locate(web.AsStream(ctx), r)
}

// isArriving reports whether a file is read while it is being downloaded.
func isArriving(file storage.Info) bool { return file.Stream && file.Downloaded }

func (e *entry) isArriving() bool { return len(e.files) == 1 && isArriving(e.files[0].Info) }

// awaitUnlessText waits for the end of a download whose format is not read in order.
func (c *Catalog) awaitUnlessText(ctx context.Context, e *entry) (err error) {
	if e.isArriving() && !e.files[0].format.Parsed {
		e.files[0].Info, err = c.fs(e.request.trusted).Stat(ctx, e.files[0].Name)
	}
	return err
}

// arrivingFS opens a download as a stream.
type arrivingFS struct{ storage.FS }

func (fs arrivingFS) Open(ctx context.Context, name string) (storage.File, error) {
	return fs.FS.Open(web.AsStream(ctx), name)
}
