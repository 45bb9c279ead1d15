package web

import (
	"bytes"
	"context"
	"errors"
	"io"
	"io/fs"
	"net/http"
	"slices"
	"strings"

	"github.com/andybalholm/brotli"
	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zlib"
	"github.com/klauspost/compress/zstd"
	"github.com/zeebo/xxh3"

	"mrsql/internal/fault"
)

// zstdWindow bounds a decoder's memory, which no query is charged for.
const zstdWindow = 8 << 20

func (r *resource) fetchWhole(ctx context.Context) error {
	reply, err := get(ctx, r.client, r.address, http.Header{})
	if err != nil {
		return err
	}
	defer reply.Body.Close()
	if reply.StatusCode != http.StatusOK {
		return refusal(reply)
	}
	return r.takeWhole(reply)
}

// takeWhole keeps the content of a reply. Its version is a hash of that, so it needs no word from the server.
func (r *resource) takeWhole(reply *http.Response) error {
	var content io.Reader = reply.Body
	for _, encoding := range slices.Backward(encodingsOf(reply)) {
		decoder, err := decode(content, encoding)
		if err != nil {
			return downloadFailure(err)
		}
		defer decoder.Close()
		content = decoder
	}
	hash := xxh3.New()
	content = io.TeeReader(content, hash)

	var err error
	r.head, err = io.ReadAll(io.LimitReader(content, headSize))
	if err != nil {
		return downloadFailure(err)
	}
	r.describe(reply, int64(len(r.head)))
	if err := r.refusePage(); err != nil {
		return err
	}

	if len(r.head) == headSize {
		r.info.Size, err = r.save(io.MultiReader(bytes.NewReader(r.head), content))
		if err != nil {
			return downloadFailure(err)
		}
	}
	r.info.Version, r.info.Tagged, r.info.Downloaded = contentVersion(hash.Sum128()), true, true
	return nil
}

// save writes over what an earlier attempt left.
func (r *resource) save(content io.Reader) (size int64, err error) {
	if r.download == nil {
		r.download, err = r.disk.Scratch()
		if err != nil {
			return 0, err
		}
	}
	return io.Copy(io.NewOffsetWriter(r.download, 0), content)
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
			"it must be downloaded whole, which failed (%s); set --temp-dir to a folder with room", err.Error())
	}
	return fault.New(fault.Data, "its Content-Encoding cannot be undone: %w", err)
}

// encodingsOf returns the content encodings of a reply, in the order in which they were applied.
func encodingsOf(reply *http.Response) (encodings []string) {
	for encoding := range strings.SplitSeq(strings.Join(reply.Header.Values("Content-Encoding"), ","), ",") {
		encoding = strings.ToLower(strings.TrimSpace(encoding))
		// Uploaders often put a character set here, which leaves the bytes as they are.
		if !slices.Contains([]string{"", "identity", "none", "utf-8", "utf8"}, encoding) {
			encodings = append(encodings, encoding)
		}
	}
	return encodings
}

func decode(encoded io.Reader, encoding string) (io.ReadCloser, error) {
	switch encoding {
	case "gzip", "x-gzip":
		return gzip.NewReader(encoded)
	case "deflate":
		return zlib.NewReader(encoded)
	case "br":
		return io.NopCloser(brotli.NewReader(encoded)), nil
	case "zstd":
		decoder, err := zstd.NewReader(encoded, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(zstdWindow))
		if err != nil {
			return nil, err
		}
		return decoder.IOReadCloser(), nil
	}
	return nil, fault.New(fault.Data, "its Content-Encoding is %.20q, which is none of gzip, deflate, br and zstd", encoding)
}
