package s3

import (
	"context"
	"io"
	"net/http"

	"github.com/minio/minio-go/v7"

	"mrsql/internal/fault"
	"mrsql/internal/storage"
	"mrsql/internal/storage/remote"
)

// version is one version of an object. Each read is a ranged request that only that version satisfies.
type version struct {
	store  *store
	object object
	etag   string
}

func (s *store) Open(ctx context.Context, name string) (storage.File, error) {
	o, err := s.object(name)
	if err != nil {
		return nil, err
	}
	info, known := remote.Known(ctx, name)
	if !known {
		found, err := s.client.StatObject(ctx, o.bucket, o.key, minio.StatObjectOptions{})
		if err != nil {
			return nil, s.failure("read", o, err)
		}
		info = describeObject(name, found)
	}
	return remote.Open(ctx, info, version{s, o, info.Version}.fetch), nil
}

// fetch is a remote.Fetch. The client repeats a request that fails, but not one whose body breaks off.
func (v version) fetch(ctx context.Context, p []byte, offset int64) (err error) {
	var options minio.GetObjectOptions
	err = options.SetRange(offset, offset+int64(len(p))-1)
	if err == nil {
		err = options.SetMatchETag(v.etag)
	}
	if err != nil {
		return v.store.failure("read", v.object, err)
	}
	for range attempts {
		body, _, header, refusal := v.store.client.GetObject(ctx, v.object.bucket, v.object.key, options)
		if status := statusOf(refusal); status == http.StatusPreconditionFailed || status == http.StatusRequestedRangeNotSatisfiable {
			return fault.New(fault.Data, "%s changed while it was being read; run the query again", v.object.name)
		} else if refusal != nil {
			return v.store.failure("read", v.object, refusal)
		}
		// A server that unpacks an object on the way, among others, sends all of it whatever was asked for.
		if offset > 0 && header.Get("Content-Range") == "" {
			_ = body.Close()
			return fault.New(fault.Resource,
				"cannot read %s: the S3 server does not serve ranges of it; copy it to a local file",
				v.object.name)
		}
		_, err = io.ReadFull(body, p)
		_ = body.Close()
		if err == nil {
			return nil
		} else if ctx.Err() != nil {
			return context.Cause(ctx)
		}
	}
	// The cause is not wrapped: io.EOF would pass for the end of the file.
	broken := fault.New(fault.Resource, "cannot read %s: the connection to S3 keeps breaking (%s)", v.object.name, err.Error())
	return storage.Mark(broken, storage.ErrUnavailable)
}
