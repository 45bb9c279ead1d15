package engine

import (
	"context"
	"errors"
	"time"

	"mrsql/internal/memory"
)

var errEvicted = errors.New("the query must wait for memory")

// runStatement runs a statement when the pool has room for it. If it fails only because others hold
// memory, it gives back all that it has, waits for more, and starts again.
func (c *Conn) runStatement(ctx context.Context, next step, r Request) (Outcome, error) {
	started := time.Now()
	// Standard input may not be there a second time, and to cancel a query on a cluster stops Spark.
	repeatable := c.stdin == nil && c.options.Cluster == nil

	visit, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	claim := memory.Claim{Guarantee: 2 * next.bytes} // as much again for its operators
	if repeatable && !next.writes && next.bytes <= briefBytes {
		claim.Evict = func() { cancel(errEvicted) }
	}

	for turn, restarts := visit, 0; ; turn = ctx {
		account, err := c.pool.Grant(turn, claim)
		if err != nil {
			return Outcome{}, err
		}
		s := &statement{conn: c, request: r, notices: notices{deliver: r.Notify}}
		err = s.runWithin(turn, account, next)
		restarts += s.outcome.Restarts

		var again bool
		claim, again = account.NextClaim(err)
		evicted := err != nil && errors.Is(context.Cause(turn), errEvicted)
		if (again || evicted) && repeatable && !s.settled && !s.announced {
			restarts++
			continue
		}
		s.notices.release()
		s.outcome.Restarts = restarts
		s.outcome.Elapsed = time.Since(started)
		return s.outcome, err
	}
}
