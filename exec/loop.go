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
			r.report.AddRound(loop.Body, body)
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
	for _, id := range loop.Scratch() {
		r.drop(id)
	}
	return ran, r.ctx.Err()
}
