package exec

import (
	"errors"

	"mrsql/exec/sequence"
	"mrsql/plan/stage"
)

// Rounds is how a recursive query runs where its exchanges are.
type Rounds struct {
	// Begin adds the rows of Work to All, and reports whether a round follows.
	Begin func() (more bool, err error)
	// RunStage returns the stages that one became.
	RunStage func(*stage.Stage) ([]*stage.Stage, error)
	Drop     func(stage.ExchangeID)
	// End makes Next the Work.
	End func()
}

// Run runs the loop that s is. It returns the loop with its body as the first round ran it.
func (r Rounds) Run(s *stage.Stage, report *stage.Report) ([]*stage.Stage, error) {
	loop := *s.Loop
	for round := 0; ; round++ {
		if more, err := r.Begin(); err != nil {
			return nil, err
		} else if !more {
			return []*stage.Stage{{Loop: &loop, Rows: s.Rows}}, nil
		}
		var body []*stage.Stage
		for _, inner := range s.Loop.Body {
			stages, err := r.RunStage(inner)
			if err != nil {
				return nil, err
			}
			body = append(body, stages...)
		}
		if round == 0 {
			loop.Body = body
		} else {
			report.AddRound(loop.Body, body)
		}
		for _, id := range s.Loop.Scratch() {
			r.Drop(id)
		}
		r.End()
	}
}

func (r *runner) runLoop(s *stage.Stage) ([]*stage.Stage, error) {
	r.loops++
	defer func() { r.loops-- }()
	work := r.exchange(s.Loop.Work)
	next := r.exchange(s.Loop.Next)
	all := r.exchange(s.Loop.All)
	return Rounds{
		Begin: func() (bool, error) {
			if r.ctx.Err() != nil || work.spool.Len() == 0 {
				return false, r.ctx.Err()
			}
			err := all.appendAll(work)
			if errors.Is(err, sequence.ErrEnough) {
				return false, nil
			}
			return true, err
		},
		RunStage: r.runStage,
		Drop:     r.drop,
		End: func() {
			work.spool.Reset()
			work.spool, next.spool = next.spool, work.spool
		},
	}.Run(s, &r.report)
}
