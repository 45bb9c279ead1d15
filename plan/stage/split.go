package stage

import "slices"

// Reads lists the exchanges that s reads, those that a loop's body reads too.
func (p *Plan) Reads(s *Stage) (ids []ExchangeID) {
	if s.Loop != nil {
		ids = append(ids, s.Loop.Work)
		for _, body := range s.Loop.Body {
			ids = append(ids, p.Reads(body)...)
		}
		return ids
	}
	switch source := s.Source.(type) {
	case *Read:
		ids = append(ids, source.Exchange)
	case *Reduce:
		ids = append(ids, source.Exchange)
	case *ShuffleJoin:
		ids = append(ids, source.Probe, source.Join.Build)
	}
	for _, op := range s.Operators {
		if join, ok := op.(*Join); ok {
			ids = append(ids, join.Build)
		}
	}
	return ids
}

// SplitAt cuts s at its Join Operators[i], to run that as a shuffle join: before writes the probe
// side to a new exchange of p, and after joins it and does the rest. s is not changed.
func (p *Plan) SplitAt(s *Stage, i int) (before, after *Stage) {
	join := s.Operators[i].(*Join)
	columns := p.Live(s)[i]
	probe := ExchangeID(len(p.Exchanges))
	p.Exchanges = append(p.Exchanges, &Exchange{
		Arrangement: Hashed,
		Columns:     columns,
		Keys:        join.Keys,
		Rows:        join.ProbeRows,
		Bytes:       join.ProbeRows * RowSize(len(columns), 0),
	})
	before = &Stage{Source: s.Source, Operators: s.Operators[:i:i], Output: probe, Rows: s.Rows}
	after = &Stage{
		Source:    &ShuffleJoin{Probe: probe, Join: join},
		Operators: s.Operators[i+1:],
		Output:    s.Output,
		Rows:      join.ProbeRows,
	}
	return before, after
}

// Split returns p as it runs if the estimates hold: split at each join whose Strategy is Shuffle.
func (p *Plan) Split() *Plan {
	split := *p
	split.Exchanges = slices.Clone(p.Exchanges)
	split.Stages = split.splitAll(p.Stages)
	return &split
}

func (p *Plan) splitAll(stages []*Stage) (split []*Stage) {
	for _, s := range stages {
		if s.Loop != nil {
			loop := *s.Loop
			loop.Body = p.splitAll(loop.Body)
			s = &Stage{Loop: &loop, Rows: s.Rows}
		}
		for i := s.firstShuffle(); i >= 0; i = s.firstShuffle() {
			var before *Stage
			before, s = p.SplitAt(s, i)
			split = append(split, before)
		}
		split = append(split, s)
	}
	return split
}

func (s *Stage) firstShuffle() int {
	return slices.IndexFunc(s.Operators, func(op Operator) bool {
		join, ok := op.(*Join)
		return ok && join.Strategy == Shuffle
	})
}
