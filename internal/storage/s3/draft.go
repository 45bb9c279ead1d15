package s3

import (
	"bytes"
	"context"
	"errors"
	"io/fs"
	"strings"
	"syscall"
	"time"

	"github.com/minio/minio-go/v7"

	"mrsql/internal/storage"
)

const (
	// A draft holds one part in memory. S3 takes 10,000 parts of 5 MB or more, so they grow by
	// firstPart after every partsPerSize, which makes room for 800 GB.
	firstPart, partsPerSize = 8 << 20, 500
	// cleanUpTime bounds the removal of a draft, which goes on after its query was cancelled.
	cleanUpTime = 10 * time.Second
)

// draft is an upload, which nobody sees until it is complete.
type draft struct {
	ctx      context.Context
	store    *store
	object   object
	existing storage.Existing
	// etag, if set, is that of the only object that the draft may replace.
	etag string
	part []byte
	// upload is the ID of the multipart upload, from the first full part until it is complete.
	upload string
	parts  []minio.CompletePart
	// writeID is the metadata by which the multipart upload's object is recognised.
	writeID map[string]string
}

func (s *store) Create(ctx context.Context, name string, existing storage.Existing) (storage.Draft, error) {
	o, old, err := s.target(ctx, name, existing)
	if err != nil {
		return nil, err
	} else if old.IsDir || strings.HasSuffix(name, "/") {
		return nil, s.failure("write", o, syscall.EISDIR)
	}
	if existing == storage.Claim {
		if err := s.checkClaims(ctx, o); err != nil {
			return nil, s.failure("write", o, err)
		}
	}
	return &draft{ctx: ctx, store: s, object: o, existing: existing}, nil
}

// target looks at what a draft would replace, which also finds a missing bucket before any work is done.
func (s *store) target(ctx context.Context, name string, existing storage.Existing) (o object, old storage.Info, err error) {
	o, err = s.object(name)
	if err != nil {
		return o, old, err
	}
	old, err = s.Stat(ctx, name)
	if errors.Is(err, fs.ErrNotExist) {
		err = nil
	} else if err == nil && existing.Refuses() {
		err = s.failure("write", o, fs.ErrExist)
	}
	return o, old, err
}

func (d *draft) Write(p []byte) (n int, err error) {
	for n < len(p) {
		size := firstPart * (1 + len(d.parts)/partsPerSize)
		if len(d.part) == size {
			if err := d.sendPart(); err != nil {
				return n, d.store.failure("write", d.object, err)
			}
		}
		taken := min(len(p)-n, size-len(d.part))
		d.part = append(d.part, p[n:n+taken]...)
		n += taken
	}
	return n, nil
}

func (d *draft) sendPart() (err error) {
	client, o := d.store.client, d.object
	if d.upload == "" {
		d.writeID = newWriteID()
		d.upload, err = client.NewMultipartUpload(d.ctx, o.bucket, o.key, minio.PutObjectOptions{UserMetadata: d.writeID})
		if err != nil {
			return err
		}
	}

	number := len(d.parts) + 1
	options := minio.PutObjectPartOptions{Md5Base64: checksum(d.part), DisableContentSha256: true}
	var sent minio.ObjectPart
	err = resend(d.ctx, func() (err error) {
		sent, err = client.PutObjectPart(d.ctx, o.bucket, o.key, d.upload, number, bytes.NewReader(d.part), int64(len(d.part)), options)
		return err
	})
	if err != nil {
		return err
	}
	d.parts = append(d.parts, minio.CompletePart{PartNumber: number, ETag: sent.ETag})
	d.part = d.part[:0]
	return nil
}

// Require implements storage.Conditional.
func (d *draft) Require(etag string) { d.etag = etag }

func (d *draft) Commit() (err error) {
	defer d.Discard()
	var options minio.PutObjectOptions
	if d.existing.Refuses() {
		options.SetMatchETagExcept("*") // of two writers, one is refused
	} else if d.etag != "" {
		options.SetMatchETag(d.etag)
	}
	if d.upload == "" {
		_, err = d.store.put(d.ctx, d.object, d.part, options)
	} else {
		err = d.completeUpload(options)
	}
	if err != nil {
		return d.store.failure("write", d.object, err)
	}
	d.upload = ""
	return nil
}

func (d *draft) completeUpload(options minio.PutObjectOptions) error {
	if err := d.sendPart(); err != nil {
		return err
	}
	_, err := d.store.client.CompleteMultipartUpload(d.ctx, d.object.bucket, d.object.key, d.upload, d.parts, options)
	if err != nil {
		_, err = d.store.confirm(d.ctx, d.object, d.writeID, err)
	}
	return err
}

func (d *draft) Discard() {
	if d.upload != "" {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(d.ctx), cleanUpTime)
		defer cancel()
		_ = d.store.client.AbortMultipartUpload(ctx, d.object.bucket, d.object.key, d.upload) // parts that stay are invisible
	}
	d.upload, d.part = "", nil
}
