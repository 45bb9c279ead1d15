package remote

import (
	"bytes"
	"context"
	"errors"
	"io"
	"math/rand/v2"
	"strconv"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"mrsql/internal/memory"
	"mrsql/internal/storage"
)

const roundTrip = 50 * time.Millisecond

var errBroken = errors.New("the range is broken")

// slowStore has the same content under every name. The tests run on synctest's clock, where time counts round trips.
type slowStore struct {
	storage.FS
	content []byte
	// brokenFrom, unless 0, is the offset from which ranges fail.
	brokenFrom int64
	fetched    atomic.Int64
	account    *memory.Account
}

func newSlowStore(t *testing.T, size int, budget int64) *slowStore {
	account, err := memory.NewPool(budget).Admit(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	s := &slowStore{content: make([]byte, size), account: account}
	_, _ = rand.NewChaCha8([32]byte{}).Read(s.content)
	return s
}

func (s *slowStore) Open(ctx context.Context, name string) (storage.File, error) {
	info, _ := Known(ctx, name)
	return Open(ctx, info, s.fetch), nil
}

func (s *slowStore) fetch(ctx context.Context, p []byte, offset int64) error {
	s.fetched.Add(int64(len(p)))
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(roundTrip):
	}
	if s.brokenFrom > 0 && offset >= s.brokenFrom {
		return errBroken
	}
	copy(p, s.content[offset:])
	return nil
}

func (s *slowStore) window(t *testing.T, files, patience int, spans ...Span) *Window {
	plan := Plan{Patience: patience, Spans: func(int, storage.File) ([]Span, error) { return append([]Span(nil), spans...), nil }}
	for i := range files {
		plan.Files = append(plan.Files, storage.Info{Name: strconv.Itoa(i), Size: int64(len(s.content)), Remote: true, Version: "1"})
	}
	w := NewWindow(s, s.account, plan)
	t.Cleanup(func() {
		if err := w.Close(); err != nil || s.account.Used() != 0 {
			t.Errorf("closing left %d bytes reserved, and gave %v", s.account.Used(), err)
		}
	})
	return w
}

func mustOpen(t *testing.T, w *Window, number int) *File {
	f, err := w.Open(t.Context(), number)
	if err != nil {
		t.Fatal(err)
	}
	return f
}

func TestAWindowFetchesEachByteOnceWithinItsRoom(t *testing.T) {
	for name, c := range map[string]struct {
		files, size, patience int
		budget                int64
		roundTrips            time.Duration
	}{
		"a large file":     {1, 20<<20 + 7, 0, 4 << 30, 1},
		"a small budget":   {1, 20<<20 + 7, 0, memory.MinBudget, 8},
		"many small files": {320, 1000, 0, memory.MinBudget, 10},
		"under a limit":    {1, 20<<20 + 7, 4, 4 << 30, 12},
	} {
		synctest.Test(t, func(t *testing.T) {
			s := newSlowStore(t, c.size, c.budget)
			w := s.window(t, c.files, c.patience, Span{To: int64(c.size)})
			start := time.Now()
			for number := range c.files {
				f := mustOpen(t, w, number)
				var got bytes.Buffer
				_, err := io.CopyBuffer(struct{ io.Writer }{&got}, f.InOrder(int64(c.size)), make([]byte, 100_000))
				if err := errors.Join(err, f.Close()); err != nil || !bytes.Equal(got.Bytes(), s.content) {
					t.Fatalf("%s: file %d gave other bytes, or %v", name, number, err)
				}
			}
			if trips := time.Since(start) / roundTrip; trips > c.roundTrips || s.fetched.Load() != int64(c.files*c.size) {
				t.Errorf("%s: %d bytes were fetched in %d round trips", name, s.fetched.Load(), int(trips))
			}
			if peak := s.account.Peak(); peak == 0 || peak > s.account.Limit()/roomShare {
				t.Errorf("%s: %d bytes were reserved", name, peak)
			}
		})
	}
}

func TestNothingIsFetchedAheadOfAScanThatStopsEarly(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newSlowStore(t, 1<<20, 4<<30)
		f := mustOpen(t, s.window(t, 10, 4, Span{To: 1 << 20}), 0)
		_, err := io.CopyN(io.Discard, f.InOrder(1<<20), 10_000)
		synctest.Wait()
		if err != nil || s.fetched.Load() != 10_000 {
			t.Errorf("%d bytes were fetched, with %v", s.fetched.Load(), err)
		}
	})
}

func TestOnlySpansAreFetchedAheadAndAFailureWaitsForItsRead(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newSlowStore(t, 1000, 4<<30)
		s.brokenFrom = 900
		f := mustOpen(t, s.window(t, 1, 0, Span{900, 950}, Span{100, 200}), 0)
		synctest.Wait()
		if s.fetched.Load() != 150 {
			t.Errorf("%d bytes were fetched ahead", s.fetched.Load())
		}
		around := make([]byte, 200)
		if _, err := f.ReadAt(around, 50); err != nil || !bytes.Equal(around, s.content[50:250]) {
			t.Errorf("reading around a block gave other bytes, or %v", err)
		}
		if _, err := f.ReadAt(around[:10], 910); !errors.Is(err, errBroken) {
			t.Errorf("reading a failed block gave %v", err)
		}
	})
}
