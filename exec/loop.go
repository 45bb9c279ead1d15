package exec

import (
	"errors"

	"mrsql/exec/sequence"
	"mrsql/plan/stage"
)

// runLoop runs a recursive query. It returns the loop with its body as the first round ran it.
func (r *runner) runLoop(s *stage.Stage) ([]*stage.Stage, error) {
	r.loops++
	defer func() { r.loops-- }()
	loop := *s.Loop
	work, next, all := r.exchange(loop.Work), r.exchange(loop.Next), r.exchange(loop.All)
	for round := 0; work.spool.Len() > 0; round++ {
		if err := all.appendAll(work); errors.Is(err, sequence.ErrEnough) {
			break
		} else if err != nil {
			return nil, err
		}
		body, err := r.runRound(s.Loop)
		if err != nil {
			return nil, err
		}
		if round == 0 {
			loop.Body = body
		} else {
			r.addRound(loop.Body, body)
		}
		work.spool.Reset()
		work.spool, next.spool = next.spool, work.spool
	}
	return []*stage.Stage{{Loop: &loop, Rows: s.Rows}}, nil
}

func (r *runner) runRound(loop *stage.Loop) (ran []*stage.Stage, err error) {
	for _, s := range loop.Body {
		stages, err := r.runStage(s)
		if err != nil {
			return nil, err
		}
		ran = append(ran, stages...)
	}
	r.dropWritten(loop)
	return ran, r.ctx.Err()
}

// dropWritten empties what a round wrote for its own use, also in the loops within it.
func (r *runner) dropWritten(loop *stage.Loop) {
	for _, s := range loop.Body {
		switch {
		case s.Loop != nil:
			r.drop(s.Loop.All)
			r.drop(s.Loop.Work)
		case s.Output != loop.Next:
			r.drop(s.Output)
		}
	}
}

// addRound adds the figures of a later round to those of the first, if it ran as the same stages.
func (r *runner) addRound(first, later []*stage.Stage) {
	for i, s := range later {
		stats := r.stats[s]
		delete(r.stats, s)
		if len(first) != len(later) || stats == nil {
			continue
		}
		if total := r.stats[first[i]]; total != nil && len(total.Rows) == len(stats.Rows) {
			total.Add(stats)
		}
	}
}
