package sequence

import (
	"errors"
	"math"

	"mrsql/internal/format"
	"mrsql/internal/types"
	"mrsql/internal/vector"
	"mrsql/plan/stage"
)

// ErrEnough says that a limit has all its rows.
var ErrEnough = errors.New("the limit is reached")

// Limiter is a LIMIT over batches that come in order.
type Limiter struct {
	skip, left int64
	next       func(*vector.Batch) error
	piece      *vector.Batch
}

// NewLimiter returns a limiter that gives its rows to next.
func NewLimiter(limit stage.Limit, next func(*vector.Batch) error) *Limiter {
	if limit.Count < 0 {
		limit.Count = math.MaxInt64
	}
	return &Limiter{skip: limit.Offset, left: limit.Count, next: next}
}

// Needed returns how many leading rows a limit looks at, or -1 for all.
func Needed(limit *stage.Limit) int64 {
	if limit == nil || limit.Count < 0 || limit.Count > math.MaxInt64-limit.Offset {
		return -1
	}
	return limit.Offset + limit.Count
}

// Done reports whether no more rows are wanted.
func (l *Limiter) Done() bool { return l.left == 0 }

// Push passes on the rows within the limit, and returns ErrEnough with the last of them.
func (l *Limiter) Push(b *vector.Batch) error {
	from := min(l.skip, int64(b.Len))
	n := min(l.left, int64(b.Len)-from)
	l.skip, l.left = l.skip-from, l.left-n
	if n > 0 {
		if l.piece == nil {
			l.piece = vector.NewBatch(b.Types())
		}
		l.piece.Slice(b, int(from), int(from+n))
		if err := l.next(l.piece); err != nil {
			return err
		}
	}
	if l.Done() {
		return ErrEnough
	}
	return nil
}

// Limited returns a Writer that passes the rows within a limit on to out, and its limiter. Which rows
// those are is known only in order, so out encodes them then.
func Limited(out format.Writer, columnTypes []types.Type, limit stage.Limit) (format.Writer, *Limiter) {
	limiter := NewLimiter(limit, format.Pusher(out))
	return format.Batches(columnTypes, limiter.Push), limiter
}
