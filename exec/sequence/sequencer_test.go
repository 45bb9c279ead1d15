package sequence

import (
	"errors"
	"slices"
	"sync"
	"sync/atomic"
	"testing"

	"mrsql/internal/format"
	"mrsql/internal/types"
	"mrsql/internal/vector"
	"mrsql/plan/stage"
)

// produce has four workers give 0, 1, 2, … as 200 tasks of five rows, one of which may fail.
func produce(limit *stage.Limit, room, failing int) (got []int64, err error) {
	columnTypes := []types.Type{types.Int.Type()}
	out := format.Batches(columnTypes, func(b *vector.Batch) error {
		got = append(got, b.Columns[0].Words...)
		return nil
	})
	if limit != nil {
		out, _ = Limited(out, columnTypes, *limit)
	}
	s := New(out, room)
	var claimed atomic.Int64
	var workers sync.WaitGroup
	for range 4 {
		workers.Go(func() {
			p, b := s.NewProducer(Needed(limit)), vector.NewBatch(columnTypes)
			for task := claimed.Add(1) - 1; task < 200; task = claimed.Add(1) - 1 {
				p.Begin(int(task))
				b.Reset(5)
				for i := range b.Len {
					b.Columns[0].Words[i] = 5*task + int64(i)
				}
				if p.End(p.Push(b) != nil || int(task) == failing) != nil {
					return
				}
			}
		})
	}
	workers.Wait()
	return got, s.Err()
}

func TestRowsComeInTaskOrder(t *testing.T) {
	for _, c := range []struct {
		limit    *stage.Limit
		failing  int
		from, to int64
		err      error
	}{
		{nil, -1, 0, 1000, nil},
		{nil, 7, 0, 40, nil},
		{&stage.Limit{Count: 3}, -1, 0, 3, ErrEnough},
		{&stage.Limit{Count: 30, Offset: 8}, 7, 8, 38, ErrEnough},
		{&stage.Limit{Count: -1, Offset: 998}, -1, 998, 1000, nil},
	} {
		var want []int64
		for n := c.from; n < c.to; n++ {
			want = append(want, n)
		}
		for _, room := range []int{0, 1 << 20} {
			if got, err := produce(c.limit, room, c.failing); !slices.Equal(got, want) || !errors.Is(err, c.err) {
				t.Errorf("%+v, room %d: got %v, %v", c, room, got, err)
			}
		}
	}
}
