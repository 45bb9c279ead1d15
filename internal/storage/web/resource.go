package web

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"mime"
	"net/http"
	"net/url"
	"regexp"
	"sync"
	"sync/atomic"

	"github.com/zeebo/xxh3"

	"mrsql/internal/fault"
	"mrsql/internal/storage"
	"mrsql/internal/storage/remote"
)

// headSize is how much the first request asks for. It is a GET, since a signed URL is valid for only that method.
const headSize = 32 << 10

// resource is the one version of a URL's file that a visit reads.
type resource struct {
	name    string
	address *url.URL
	client  *http.Client
	disk    storage.FS
	// alone lasts while the visit has no other URL. Only so long may a download pause: its server may have one thread.
	alone context.Context

	// mu guards the first meeting. What that sets does not change later.
	mu   sync.Mutex
	met  bool
	info storage.Info
	// head is the start of the file. The rest is in download, or else is fetched in ranges of the pinned version.
	head     []byte
	download *download
	pin      pin

	// target is where the redirects led last.
	target atomic.Pointer[url.URL]
}

// meet describes the file and, if it cannot be read in ranges, starts its download.
func (r *resource) meet(ctx context.Context) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.met {
		return nil
	}
	err := persist(ctx, r.name, func() error { return r.probe(ctx) })
	r.met = err == nil
	return err
}

// probe makes its request in a context of its own, which a download takes over: that outlasts the caller.
func (r *resource) probe(caller context.Context) error {
	ctx, stop := context.WithCancel(context.WithoutCancel(caller))
	detach := context.AfterFunc(caller, stop)
	defer func() {
		detach()
		if r.download == nil {
			stop()
		}
	}()

	reply, err := get(ctx, r.client, r.address, rangeHeader(0, headSize))
	if err != nil {
		return err
	}
	if reply.StatusCode == http.StatusOK {
		return r.takeWhole(ctx, stop, reply)
	}
	defer reply.Body.Close()

	switch reply.StatusCode {
	case http.StatusPartialContent:
		if part, valid := rangeOf(reply); valid && part.start == 0 && (part.isSmallFile() || pinOf(reply) != pin{}) {
			return r.takeHead(reply, part)
		}
	case http.StatusRequestedRangeNotSatisfiable, http.StatusNotImplemented, http.StatusBadRequest:
		// The file is empty, or the server takes no Range.
	default:
		return refusal(reply)
	}
	_ = reply.Body.Close() // a server with one thread answers nothing while this is open

	whole, err := r.getWhole(ctx) //nolint:bodyclose // takeWhole does
	if err != nil {
		return err
	}
	return r.takeWhole(ctx, stop, whole)
}

func (r *resource) takeHead(reply *http.Response, part byteRange) error {
	r.head = make([]byte, min(part.end, headSize))
	if err := fill(r.head, reply.Body); err != nil {
		return err
	}
	r.pin = pinOf(reply)
	r.target.Store(reply.Request.URL)

	r.describe(reply, part.size)
	if r.info.Size == int64(len(r.head)) {
		r.info.Version, r.info.Tagged = contentVersion(xxh3.Hash128(r.head)), true
	} else {
		// An ETag tells versions apart only within its URL, of which the name leaves some out.
		identity := fmt.Sprintf("%s %q %d", r.address, r.pin, part.size)
		r.info.Version, r.info.Tagged = contentVersion(xxh3.HashString128(identity)), isTagged(reply)
	}
	return r.refusePage()
}

func contentVersion(hash xxh3.Uint128) string { return fmt.Sprintf("%x", hash.Bytes()) }

func (r *resource) describe(reply *http.Response, size int64) {
	mediaType, _, _ := mime.ParseMediaType(reply.Header.Get("Content-Type")) // without one, the content decides
	modified, _ := http.ParseTime(reply.Header.Get("Last-Modified"))         // zero stands for unknown
	r.info = storage.Info{Name: r.name, Size: size, ModTime: modified, Remote: true, MediaType: mediaType}
}

var (
	pageStart = regexp.MustCompile(`(?is)^\x{feff}?\s*(<\?xml[^>]*>\s*|<!--.*?-->\s*)*<(!doctype\s+html|html|head|body)[\s>]`)
	markup    = regexp.MustCompile(`(?i)^\x{feff}?\s*<|<(html|body|form)[\s>]`)
)

// refusePage does not go by the media type alone, since scripts often call their data text/html.
func (r *resource) refusePage() error {
	if pageStart.Match(r.head) || r.info.MediaType == "text/html" && markup.Match(r.head) {
		return fault.New(fault.Data, "the server sent a web page, such as a login or a preview, in place of the data; "+
			"use the URL of the file itself")
	}
	return nil
}

func (r *resource) open(ctx context.Context) (storage.File, error) {
	info, err := r.stat(ctx)
	switch {
	case err != nil:
		return nil, err
	case r.download != nil:
		return heldFile{arriving{ctx, r.download}, info}, nil
	case info.Size == int64(len(r.head)):
		return heldFile{bytes.NewReader(r.head), info}, nil
	}
	return remote.Open(ctx, info, r.fetch), nil
}

func (r *resource) close() {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.download != nil {
		r.download.close()
	}
}

// heldFile is a file whose bytes are on this machine, and belong to the visit.
type heldFile struct {
	io.ReaderAt
	info storage.Info
}

func (f heldFile) Info() (storage.Info, error) { return f.info, nil }

func (heldFile) Close() error { return nil }
