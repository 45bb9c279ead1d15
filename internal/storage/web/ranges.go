package web

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"time"

	"mrsql/internal/fault"
)

// byteRange is the bytes from start up to end of a file of that size.
type byteRange struct{ start, end, size int64 }

// isSmallFile reports whether a range ends its file within the head, so that no other need be fetched.
func (b byteRange) isSmallFile() bool { return b.end == b.size && b.size <= headSize }

func rangeHeader(start, end int64) http.Header {
	return http.Header{"Range": {fmt.Sprintf("bytes=%d-%d", start, end-1)}}
}

// rangeOf returns the part of the file that a reply holds. One of an encoded file, or of an unknown size, is of no use.
func rangeOf(reply *http.Response) (part byteRange, valid bool) {
	_, err := fmt.Sscanf(reply.Header.Get("Content-Range"), "bytes %d-%d/%d", &part.start, &part.end, &part.size)
	part.end++
	return part, err == nil && part.start < part.end && part.end <= part.size && encodingsOf(reply) == nil
}

// pin tells one version of a file from the next: by its ETag or, without one, by its Last-Modified.
type pin struct{ tag, modified string }

func pinOf(reply *http.Response) pin {
	if tag := reply.Header.Get("ETag"); tag != "" {
		return pin{tag: tag}
	}
	return pin{modified: reply.Header.Get("Last-Modified")}
}

// isStrong reports whether the pin is an ETag that promises the very same bytes.
func (p pin) isStrong() bool { return strings.HasPrefix(p.tag, `"`) }

// isTagged reports whether any change will give the file another ETag. Many servers make that from the
// second of the last change, so it is not trusted while that second may last.
func isTagged(reply *http.Response) bool {
	const settled = 2 * time.Second
	modified, undated := http.ParseTime(reply.Header.Get("Last-Modified"))
	now, _ := http.ParseTime(reply.Header.Get("Date")) // without it, no time has passed
	return pinOf(reply).isStrong() && (undated != nil || now.Sub(modified) >= settled)
}

// fetch is a remote.Fetch.
func (r *resource) fetch(ctx context.Context, p []byte, offset int64) error {
	done := copy(p, r.head[min(offset, int64(len(r.head))):])
	return persist(ctx, r.name, func() error {
		// A server may send less than it was asked for.
		for done < len(p) {
			n, err := r.fetchSome(ctx, p[done:], offset+int64(done))
			if err != nil {
				return err
			}
			done += n
		}
		return nil
	})
}

// fetchSome checks the version of the reply itself, since a server may ignore a condition.
func (r *resource) fetchSome(ctx context.Context, p []byte, offset int64) (int, error) {
	end := offset + int64(len(p))
	reply, err := r.getRange(ctx, offset, end)
	if err != nil {
		return 0, err
	}
	defer reply.Body.Close()

	part, valid := rangeOf(reply)
	switch status := reply.StatusCode; {
	case status == http.StatusPreconditionFailed, status == http.StatusRequestedRangeNotSatisfiable:
		return 0, errChanged
	case status == http.StatusNotFound, status == http.StatusGone:
		return 0, errChanged
	case status != http.StatusOK && status != http.StatusPartialContent:
		return 0, refusal(reply)
	case pinOf(reply) != r.pin, valid && part.size != r.info.Size:
		return 0, errChanged
	case status == http.StatusOK && encodingsOf(reply) == nil:
		// A cache that lacks the file may send all of it.
		if _, err := io.CopyN(io.Discard, reply.Body, offset); err != nil {
			return 0, cutShort(err)
		}
		return len(p), fill(p, reply.Body)
	case !valid || part.start != offset:
		return 0, fault.New(fault.Data, "the server sent other bytes than the range that was asked for; download the file")
	}
	p = p[:min(end, part.end)-offset]
	return len(p), fill(p, reply.Body)
}

// getRange skips the redirects, unless the place that they led to has expired, as signed ones do.
func (r *resource) getRange(ctx context.Context, start, end int64) (*http.Response, error) {
	header := rangeHeader(start, end)
	if r.pin.isStrong() {
		header.Set("If-Match", r.pin.tag)
	} else if r.pin.modified != "" {
		header.Set("If-Unmodified-Since", r.pin.modified)
	}

	target := r.target.Load()
	reply, err := get(ctx, r.client, target, header.Clone())
	if err != nil || target == r.address || !mayHaveExpired(reply.StatusCode) {
		return reply, err
	}
	_ = reply.Body.Close()

	reply, err = get(ctx, r.client, r.address, header)
	if err == nil {
		r.target.Store(reply.Request.URL)
	}
	return reply, err
}

func mayHaveExpired(status int) bool {
	return status >= http.StatusBadRequest && status <= http.StatusGone
}

// fill reads all of p from a body.
func fill(p []byte, body io.Reader) error {
	_, err := io.ReadFull(body, p)
	return cutShort(err)
}

// cutShort restates the end of a body that should have gone on.
func cutShort(err error) error {
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return errCut
	}
	return err
}
