package s3

import (
	"context"
	"io"
	"net/http"
	"sync"

	"github.com/minio/minio-go/v7"

	"mrsql/internal/fault"
	"mrsql/internal/storage"
)

// mostAhead bounds what is fetched beyond a read that continues the one before, as a decompressor's do.
const mostAhead = 4 << 20

// file is one version of an object. Each read is a ranged request that only that version satisfies.
type file struct {
	ctx    context.Context
	store  *store
	object object
	info   storage.Info

	mu sync.Mutex
	// The last read ended at next, after a run of reads in a row; ahead holds what follows it.
	next, run int64
	ahead     []byte
}

func (s *store) Open(ctx context.Context, name string) (storage.File, error) {
	o, err := s.object(name)
	if err != nil {
		return nil, err
	}
	info, err := s.client.StatObject(ctx, o.bucket, o.key, minio.StatObjectOptions{})
	if err != nil {
		return nil, s.failure("read", o, err)
	}
	return &file{ctx: ctx, store: s, object: o, info: describeObject(name, info)}, nil
}

func (f *file) Info() (storage.Info, error) { return f.info, nil }

func (f *file) Close() error { return nil }

func (f *file) ReadAt(p []byte, offset int64) (int, error) {
	wanted := p[:max(min(int64(len(p)), f.info.Size-offset), 0)]
	if err := f.read(wanted, offset); err != nil {
		return 0, err
	} else if len(wanted) < len(p) {
		return len(wanted), io.EOF
	}
	return len(p), nil
}

func (f *file) read(p []byte, offset int64) error {
	end := offset + int64(len(p))
	f.mu.Lock()
	if offset != f.next {
		f.run, f.ahead = 0, nil
	}
	held := copy(p, f.ahead)
	// Reading ahead as much as was read in a row wastes at most half. One large read is no sign of more.
	extra := min(f.run, mostAhead, f.info.Size-end)
	f.next = end
	f.run += min(int64(len(p)), mostAhead/16)
	f.ahead = f.ahead[held:]
	f.mu.Unlock()
	if held == len(p) {
		return nil
	}
	ahead := make([]byte, extra)
	if err := f.fetch(offset+int64(held), p[held:], ahead); err != nil {
		return err
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.next == end {
		f.ahead = ahead
	}
	return nil
}

// fetch fills p, and then ahead, with one request. The client repeats a request that fails, but not one whose body breaks off.
func (f *file) fetch(offset int64, p, ahead []byte) (err error) {
	var options minio.GetObjectOptions
	err = options.SetRange(offset, offset+int64(len(p)+len(ahead))-1)
	if err == nil {
		err = options.SetMatchETag(f.info.Version)
	}
	if err != nil {
		return f.store.failure("read", f.object, err)
	}
	for range attempts {
		body, _, header, refusal := f.store.client.GetObject(f.ctx, f.object.bucket, f.object.key, options)
		if status := statusOf(refusal); status == http.StatusPreconditionFailed || status == http.StatusRequestedRangeNotSatisfiable {
			return fault.New(fault.Data, "%s changed while it was being read; run the query again", f.object.name)
		} else if refusal != nil {
			return f.store.failure("read", f.object, refusal)
		}
		// A server that unpacks an object on the way, among others, sends all of it whatever was asked for.
		if offset > 0 && header.Get("Content-Range") == "" {
			_ = body.Close()
			return fault.New(fault.Resource,
				"cannot read %s: the S3 server does not serve ranges of it; copy it to a local file",
				f.object.name)
		}
		_, err = io.ReadFull(body, p)
		if err == nil {
			_, err = io.ReadFull(body, ahead)
		}
		_ = body.Close()
		if err == nil {
			return nil
		}
	}
	// The cause is not wrapped: io.EOF would pass for the end of the file.
	broken := fault.New(fault.Resource, "cannot read %s: the connection to S3 keeps breaking (%s)", f.object.name, err.Error())
	return storage.Mark(broken, storage.ErrUnavailable)
}
