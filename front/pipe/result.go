package pipe

import (
	"context"
	"sync"

	"mrsql/catalog/formats"
	"mrsql/internal/format"
	"mrsql/internal/format/arrow"
	"mrsql/internal/memory"
	"mrsql/internal/types"
)

const (
	// pageBytes of rows answer a fetch. It is what the engine holds back, so a visitor to the pool never waits for a fetch.
	pageBytes = 4 << 20
	// wholeBytes of rows make a frame that nobody has to ask for. A chunk of that size is sent without a copy.
	wholeBytes = 128 << 10
)

// result is the format.Writer that sends a call's rows. It gathers the next page while the parent works on the last.
type result struct {
	// Encoder is nil until the statement turns out to have a result.
	*arrow.Encoder
	call *call
	pool *memory.Pool
	page []byte
	// sent is set if the parent has rows of this attempt.
	sent bool

	// hurried is closed when the guesses must be checked without waiting for a fetch, and settled once they are.
	hurried, settled   chan struct{}
	hurry, markSettled func()
}

func newResult(c *call, pool *memory.Pool) *result {
	r := &result{call: c, pool: pool, hurried: make(chan struct{}), settled: make(chan struct{})}
	r.hurry = sync.OnceFunc(func() { close(r.hurried) })
	r.markSettled = sync.OnceFunc(func() { close(r.settled) })
	return r
}

// open is the engine.Output of each attempt.
func (r *result) open(fields []types.Field) (format.Writer, error) {
	if r.sent {
		if err := r.call.out.send(retractFrame, r.call.id, head{}); err != nil {
			return nil, err
		}
	}
	r.page, r.sent = r.page[:0], false
	return formats.Decoding(fields, func(decoded []types.Field) (_ format.Writer, err error) {
		r.Encoder, err = arrow.NewEncoder(decoded)
		return r, err
	})
}

// retractable finds out from the first fetch whether the parent can take rows back.
func (r *result) retractable(lazy bool) (bool, error) {
	if lazy && r.call.lazy.CompareAndSwap(nil, r) {
		if err := r.call.answer(rowsFrame, head{}); err != nil {
			return false, err
		}
		if err := r.await(r.hurried); err != nil {
			return false, err
		}
	}
	select {
	case <-r.hurried:
		return false, nil
	default:
		return r.call.whole.Load(), nil
	}
}

// settle waits until the result will not read its files anew, unless the parent is collecting it already.
func (r *result) settle(ctx context.Context) {
	r.hurry()
	select {
	case <-r.settled:
	case <-ctx.Done():
	}
}

// await is that of the call, for a query that holds memory.
func (r *result) await(sooner <-chan struct{}) error {
	if r.call.asked.Load() {
		return nil
	}
	resume := r.pool.Pause()
	defer resume()
	return r.call.await(sooner)
}

func (r *result) Write(chunk []byte) error {
	r.markSettled()
	most := pageBytes
	if r.call.whole.Load() {
		most = wholeBytes
	}
	if len(r.page)+len(chunk) <= most {
		r.page = append(r.page, chunk...)
		return nil
	}

	if err := r.await(nil); err != nil {
		return err
	}
	body := r.stream(chunk)
	r.page, r.sent = r.page[:0], true
	if r.call.whole.Load() {
		return r.call.out.send(wholeFrame, r.call.id, head{}, body...)
	}
	return r.call.answer(rowsFrame, head{}, body...)
}

// Close leaves the last rows for the frame that ends the call.
func (r *result) Close() error { return nil }

// stream returns the pieces of a body with the page's rows and then the chunk's.
func (r *result) stream(chunk []byte) [][]byte {
	return [][]byte{r.Head, r.page, chunk, []byte(arrow.EndMark)}
}
