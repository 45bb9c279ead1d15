package delimited

import (
	"cmp"
	"errors"
	"sync"

	"mrsql/internal/format"
	"mrsql/internal/format/text"
)

type scan struct {
	*text.Splitter
	request Request
	mark    marker
	log     log

	mu      sync.Mutex
	readers []*reader
}

// NewScan returns one pass over the files of a request, which must not change until it is closed.
// The scan also has the method Seam of text.Splitter.
func NewScan(env format.Env, request Request) format.Scan {
	return newScan(env, request, fastestMarker())
}

// newScan builds grids with mark, or none if it is nil.
func newScan(env format.Env, request Request, mark marker) *scan {
	inputs := make([]*text.Input, len(request.Files))
	for i := range inputs {
		inputs[i] = &request.Files[i].Input
	}
	s := &scan{Splitter: text.NewSplitter(env, inputs), request: request, mark: mark}
	s.log = log{files: request.Files, reject: request.Reject, report: request.Report}
	if !request.Quiet {
		s.log.notify = env.Notify
	}
	return s
}

func (s *scan) NewReader() format.Reader {
	r := &reader{scan: s, index: index{files: s.request.Files, grid: grid{mark: s.mark}}}
	r.worker = s.NewWorker(&r.index)
	s.mu.Lock()
	defer s.mu.Unlock()
	s.readers = append(s.readers, r)
	return r
}

// Close also reports on the splits that a LIMIT stopped in, as rows may have been skipped there.
func (s *scan) Close() (err error) {
	for _, r := range s.readers {
		err = cmp.Or(err, r.finish())
	}
	return errors.Join(err, s.log.close(), s.Splitter.Close())
}
