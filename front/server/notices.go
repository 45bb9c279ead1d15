package server

import (
	"net/http"
	"strconv"
	"sync"
)

const (
	noticeHeader = "Mrsql-Notice"
	// mostNoticeBytes stays well within what proxies and clients take as headers.
	mostNoticeBytes = 3 << 10
)

// noticeWriter writes a result whose format has no place for notices. They become headers or, once the
// reply has begun, trailers.
type noticeWriter struct {
	w *reply
	// mark goes before the first byte.
	mark []byte
	// mu guards the rest: one worker may give a notice while another writes.
	mu      sync.Mutex
	pending []string
	bytes   int
}

func (n *noticeWriter) note(notice string) {
	n.mu.Lock()
	defer n.mu.Unlock()
	if n.bytes > mostNoticeBytes {
		return
	}
	quoted := strconv.QuoteToASCII(notice)
	n.bytes += len(quoted)
	if n.bytes > mostNoticeBytes {
		quoted = strconv.Quote("further notices are left out; the default format has them all")
	}
	n.pending = append(n.pending, quoted)
}

func (n *noticeWriter) Write(p []byte) (int, error) {
	if !n.w.started {
		n.post()
		if _, err := n.w.Write(n.mark); err != nil {
			return 0, err
		}
	}
	return n.w.Write(p)
}

// post adds the notices that have come since its last call to the reply.
func (n *noticeWriter) post() {
	n.mu.Lock()
	defer n.mu.Unlock()
	name := noticeHeader
	if n.w.started {
		name = http.TrailerPrefix + name
	}
	for _, quoted := range n.pending {
		n.w.Header().Add(name, quoted)
	}
	n.pending = nil
}
