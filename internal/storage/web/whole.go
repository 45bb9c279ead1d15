package web

import (
	"bytes"
	"context"
	"io"
	"math"
	"net/http"
	"strings"

	"github.com/zeebo/xxh3"

	"mrsql/internal/storage"
)

// shortDownload is always waited for, since a file that ends within it is of more use than a stream.
const shortDownload = 1 << 20

type streamKey struct{}

// AsStream returns a context in which a long file without ranges is not waited for, but described and opened as a
// Stream. Unlike a pipe it can be read again. Its Size is what the server announced, or 0.
func AsStream(ctx context.Context) context.Context { return context.WithValue(ctx, streamKey{}, true) }

func (r *resource) getWhole(ctx context.Context) (*http.Response, error) {
	reply, err := get(ctx, r.client, r.address, http.Header{})
	if err != nil {
		return nil, err
	}
	if reply.StatusCode != http.StatusOK {
		defer reply.Body.Close()
		return nil, refusal(reply)
	}
	return reply, nil
}

// takeWhole takes over a reply that holds all of the file. If that is more than a head, it starts the download,
// which lasts until stop ends ctx.
func (r *resource) takeWhole(ctx context.Context, stop context.CancelFunc, reply *http.Response) error {
	body, err := openWhole(reply)
	if err != nil {
		return err
	}
	err = r.takeStart(reply, body)
	if err != nil || len(r.head) < headSize {
		body.close()
		return err
	}
	kept, err := r.disk.Scratch()
	if err != nil {
		body.close()
		return downloadFailure(err)
	}

	r.info.Size, r.info.Stream, r.info.Version = body.size, true, ""
	body.Reader = io.MultiReader(bytes.NewReader(r.head), body.Reader)
	r.download = newDownload(kept, stop)
	context.AfterFunc(r.alone, func() { r.download.want(math.MaxInt64) })
	r.download.running.Go(func() { r.download.run(ctx, r.name, body, r.wholeAgain) })
	return nil
}

// takeStart describes the file as if it ended with its head.
func (r *resource) takeStart(reply *http.Response, body io.Reader) (err error) {
	r.head, err = io.ReadAll(io.LimitReader(body, headSize))
	if err != nil {
		return downloadFailure(err)
	}
	r.describe(reply, int64(len(r.head)))
	r.info.Version, r.info.Tagged, r.info.Downloaded = contentVersion(xxh3.Hash128(r.head)), true, true
	return r.refusePage()
}

func (r *resource) wholeAgain(ctx context.Context) (*wholeBody, error) {
	reply, err := r.getWhole(ctx) //nolint:bodyclose // the wholeBody owns it
	if err != nil {
		return nil, err
	}
	return openWhole(reply)
}

// stat waits for the end of a download, unless a stream will do. The version is then a hash of the content, and so
// needs no word from the server.
func (r *resource) stat(ctx context.Context) (storage.Info, error) {
	if r.download == nil {
		return r.info, nil
	}
	enough := int64(math.MaxInt64)
	isArchive := strings.HasSuffix(strings.ToLower(r.address.Path), ".zip")
	if ctx.Value(streamKey{}) != nil && !isArchive {
		enough = shortDownload
	}
	size, err := r.download.reach(ctx, enough)
	if err != nil || size == enough {
		return r.info, err
	}

	info := r.info
	info.Size, info.Stream, info.Version = size, false, r.download.version
	return info, nil
}
