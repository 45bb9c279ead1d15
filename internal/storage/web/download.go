package web

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"sync"

	"github.com/zeebo/xxh3"

	"mrsql/internal/fault"
	"mrsql/internal/storage"
)

// lead is how far a download runs ahead of what was asked of it.
const lead = 4 << 20

// download copies a file that has no ranges to a scratch file, which can be read while it grows.
type download struct {
	kept storage.Scratch
	// hash is that of the bytes that were kept.
	hash    *xxh3.Hasher
	stop    context.CancelFunc
	running sync.WaitGroup

	mu sync.Mutex
	// changed is signalled when any of the rest changes, or a context that is waited under ends.
	changed      sync.Cond
	size, wanted int64
	ended        bool
	err          error
	// version is set when the download ends.
	version string
}

func newDownload(kept storage.Scratch, stop context.CancelFunc) *download {
	d := &download{kept: kept, hash: xxh3.New(), stop: stop}
	d.changed.L = &d.mu
	return d
}

// run keeps a body. After a passing failure it goes on with the one that again returns.
func (d *download) run(ctx context.Context, name string, body *wholeBody, again func(context.Context) (*wholeBody, error)) {
	err := persist(ctx, name, func() (err error) {
		defer fault.Recover(&err)
		if body == nil {
			body, err = again(ctx)
			if err != nil {
				return err
			}
		}
		defer func() {
			body.close()
			body = nil
		}()
		if err := d.skipKept(body); err != nil {
			return err
		}
		return d.keep(ctx, body)
	})

	d.mu.Lock()
	defer d.mu.Unlock()
	d.ended, d.err = true, err
	d.version = contentVersion(d.hash.Sum128())
	d.changed.Broadcast()
}

// skipKept reads past the bytes of earlier attempts. Rows may have come from those, so they must be the same.
func (d *download) skipKept(body io.Reader) error {
	hash := xxh3.New()
	if _, err := io.CopyN(hash, body, d.size); err != nil {
		return downloadFailure(err)
	}
	if hash.Sum128() != d.hash.Sum128() {
		return errChanged
	}
	return nil
}

func (d *download) keep(ctx context.Context, body *wholeBody) error {
	buffer := make([]byte, 128<<10)
	for {
		// A server may hang up on a reader that pauses, which must not pass for the file's end.
		if err := d.await(ctx, func() bool { return !body.showsCut || d.size-lead < d.wanted }); err != nil {
			return err
		}
		n, err := body.Read(buffer)
		if err := d.add(buffer[:n]); err != nil {
			return downloadFailure(err)
		}
		if err == io.EOF { //nolint:errorlint // only a bare EOF is the end
			return nil
		} else if err != nil {
			return downloadFailure(err)
		}
	}
}

func (d *download) add(p []byte) error {
	if _, err := d.kept.WriteAt(p, d.size); err != nil {
		return err
	}
	_, _ = d.hash.Write(p) // it never fails

	d.mu.Lock()
	defer d.mu.Unlock()
	d.size += int64(len(p))
	d.changed.Broadcast()
	return nil
}

// await waits for a condition, which is called under the lock.
func (d *download) await(ctx context.Context, holds func() bool) error {
	forget := context.AfterFunc(ctx, func() {
		d.mu.Lock()
		defer d.mu.Unlock()
		d.changed.Broadcast()
	})
	defer forget()

	d.mu.Lock()
	defer d.mu.Unlock()
	for ctx.Err() == nil && !holds() {
		d.changed.Wait()
	}
	return context.Cause(ctx)
}

// want has the download go on to an offset.
func (d *download) want(offset int64) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.wanted = max(d.wanted, offset)
	d.changed.Broadcast()
}

// reach waits for the bytes before an offset. It returns that offset, or the file's size if that is less.
func (d *download) reach(ctx context.Context, offset int64) (int64, error) {
	d.want(offset)
	if err := d.await(ctx, func() bool { return d.ended || d.size >= offset }); err != nil {
		return 0, err
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.size < offset {
		return d.size, d.err
	}
	return offset, nil
}

func (d *download) close() {
	d.stop()
	d.running.Wait()
	_ = d.kept.Close() // its content is no longer needed
}

// arriving reads a download, and waits for the bytes that have not come yet.
type arriving struct {
	ctx      context.Context
	download *download
}

func (a arriving) ReadAt(p []byte, offset int64) (int, error) {
	end, err := a.download.reach(a.ctx, offset+int64(len(p)))
	if err != nil {
		return 0, err
	}
	return io.NewSectionReader(a.download.kept, 0, end).ReadAt(p, offset)
}

// downloadFailure tells the network's errors from the disk's and a decoder's.
func downloadFailure(err error) error {
	_, isPassing := errors.AsType[*passingError](cutShort(err))
	_, isDisk := errors.AsType[*fs.PathError](err)
	switch {
	case isPassing, fault.KindOf(err) != fault.System:
		return cutShort(err)
	case isDisk:
		return fault.New(fault.Resource,
			"it has no ranges and must be kept on disk, which failed (%s); set --temp-dir to a folder with room", err.Error())
	}
	return fault.New(fault.Data, "its Content-Encoding cannot be undone: %w", err)
}
