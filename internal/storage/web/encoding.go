package web

import (
	"io"
	"net/http"
	"slices"
	"strings"

	"github.com/andybalholm/brotli"
	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zlib"
	"github.com/klauspost/compress/zstd"

	"mrsql/internal/fault"
)

// zstdWindow bounds a decoder's memory, which no query is charged for.
const zstdWindow = 8 << 20

// wholeBody is the content of a reply that holds all of a file, with its encodings undone.
type wholeBody struct {
	io.Reader
	closers []io.Closer
	// size is what the server announced, or 0.
	size int64
	// showsCut is set unless the content just ends with its connection.
	showsCut bool
}

// openWhole takes over the body of a reply, also if it fails.
func openWhole(reply *http.Response) (*wholeBody, error) {
	encodings := encodingsOf(reply)
	body := &wholeBody{Reader: reply.Body, closers: []io.Closer{reply.Body}}
	body.showsCut = reply.ContentLength >= 0 || reply.TransferEncoding != nil || encodings != nil
	if encodings == nil {
		body.size = max(reply.ContentLength, 0)
	}
	for _, encoding := range slices.Backward(encodings) {
		decoder, err := decode(body.Reader, encoding)
		if err != nil {
			body.close()
			return nil, downloadFailure(err)
		}
		body.Reader = decoder
		body.closers = append(body.closers, decoder)
	}
	return body, nil
}

func (b *wholeBody) close() {
	for _, closer := range b.closers {
		_ = closer.Close() // a read has told of any failure
	}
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
