package s3

import (
	"bytes"
	"context"
	"crypto/md5"
	"crypto/rand"
	"encoding/base64"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"path"
	"time"

	"github.com/minio/minio-go/v7"

	"mrsql/internal/storage"
)

// writeIDKey is the metadata that tells one write of an object from every other, even of the same bytes.
const writeIDKey = "Mrsql-Write-Id"

// resendPause is the wait before an upload that S3 asked for again.
const resendPause = 200 * time.Millisecond

func newWriteID() map[string]string { return map[string]string{writeIDKey: rand.Text()} }

// put writes a whole object and returns its ETag. The error is fs.ErrExist if the condition in options
// did not hold, and it is for store.failure to word.
func (s *store) put(ctx context.Context, o object, content []byte, options minio.PutObjectOptions) (etag string, err error) {
	options.UserMetadata = newWriteID()
	options.DisableContentSha256 = true // the signature covers the checksum
	sum := checksum(content)

	var written minio.UploadInfo
	err = resend(ctx, func() (err error) {
		written, err = s.client.PutObject(ctx, o.bucket, o.key, bytes.NewReader(content), int64(len(content)), sum, "", options)
		return err
	})
	if err != nil {
		return s.confirm(ctx, o, options.UserMetadata, err)
	}
	return written.ETag, nil
}

// checkClaims writes a hidden key beside an object twice, since some servers accept If-None-Match and ignore it.
func (s *store) checkClaims(ctx context.Context, beside object) error {
	if s.claims.Load() {
		return nil
	}
	parent, _ := path.Split(beside.key)
	probe := object{beside.name, beside.bucket, parent + ".mrsql-" + rand.Text()}
	defer func() { _ = s.remove(context.WithoutCancel(ctx), probe) }() // a key that stays is hidden

	var options minio.PutObjectOptions
	options.SetMatchETagExcept("*")
	_, err := s.put(ctx, probe, []byte("first"), options)
	if err == nil {
		_, err = s.put(ctx, probe, []byte("second"), options)
	}
	switch {
	case errors.Is(err, fs.ErrExist):
		s.claims.Store(true)
		return nil
	case err == nil, statusOf(err) == http.StatusNotImplemented:
		return storage.ErrNoClaim
	}
	return err
}

// checksum is a Content-MD5, which servers check more widely than the newer kinds.
func checksum(content []byte) string {
	sum := md5.Sum(content)
	return base64.StdEncoding.EncodeToString(sum[:])
}

// resend repeats an upload that arrived damaged, or met another's conditional write. The client repeats neither.
func resend(ctx context.Context, upload func() error) error {
	for attempt := 1; ; attempt++ {
		err := upload()
		code := minio.ToErrorResponse(err).Code
		if attempt == attempts || code != "BadDigest" && code != "ConditionalRequestConflict" {
			return err
		}
		select {
		case <-time.After(resendPause):
		case <-ctx.Done():
			return context.Cause(ctx)
		}
	}
}

// confirm finds out whether a write that reported a failure took place, and then returns its ETag. When
// only the reply was lost, the repeated request is refused for the object that the first one made.
func (s *store) confirm(ctx context.Context, o object, writeID map[string]string, failure error) (etag string, err error) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), cleanUpTime)
	defer cancel()

	found, err := s.client.StatObject(ctx, o.bucket, o.key, minio.StatObjectOptions{})
	switch {
	case err == nil && found.UserMetadata[writeIDKey] == writeID[writeIDKey]:
		return found.ETag, nil
	case statusOf(failure) != http.StatusPreconditionFailed:
		return "", failure
	case err == nil, statusOf(err) == http.StatusNotFound:
		return "", fs.ErrExist
	}
	return "", fmt.Errorf("it exists, and S3 does not say whether this write made it: %w", err)
}

// statusOf returns the HTTP status of an error of the client, or 0 if no reply came.
func statusOf(err error) int { return minio.ToErrorResponse(err).StatusCode }
