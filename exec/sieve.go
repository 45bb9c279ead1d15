package exec

import (
	"slices"

	"mrsql/exec/sequence"
	"mrsql/internal/expr"
	"mrsql/internal/format/sieve"
	"mrsql/plan/stage"
)

// sift returns the feed of a reader that takes over the join filters and the filter at the head of the chain.
func (s *scanSource) sift(w *worker, reader sieve.Reader) (feed, error) {
	j := s.job
	tests := s.joinTests(w)
	taken := 0
	if filter := leadingFilter(j.stage); filter != nil {
		conditions, err := s.conditionTests(filter.Condition, w.budget)
		if err != nil {
			return feed{}, err
		}
		tests = append(tests, conditions...)
		taken = 1
	}

	sifter := sieve.New(j.plan.Columns.Types(s.ids), tests, stage.Positions(j.live[taken], s.ids))
	reader.Sift(sifter)
	next := skipEmpty(w.entries[taken])
	return feed{claim: reader.Claim, run: func(int) error {
		for !w.stopped() {
			b, err := reader.Next()
			w.rows[0] = sifter.Examined()
			if err != nil || b == nil {
				return err
			}
			if taken > 0 {
				w.rows[taken] += int64(b.Len)
			}
			if err := next(b); err != nil {
				return err
			}
		}
		return sequence.ErrStopped
	}}, nil
}

func leadingFilter(s *stage.Stage) *stage.Filter {
	if len(s.Operators) == 0 {
		return nil
	}
	filter, _ := s.Operators[0].(*stage.Filter)
	return filter
}

func (s *scanSource) joinTests(w *worker) (tests []sieve.Test) {
	for f, filter := range s.job.filters {
		if filter.at != 0 {
			continue
		}
		w.filterers[f] = filter.newFilterer(filter.keys)
		tests = append(tests, sieve.Test{
			Columns: stage.Positions(filter.keys, s.ids),
			Select:  w.filterers[f].choose,
			Cost:    1 + filter.Cost(),
			Admits:  filter.Admits,
		})
	}
	return tests
}

func (s *scanSource) conditionTests(condition *expr.Expr, budget *expr.Budget) (tests []sieve.Test, err error) {
	for _, part := range splitByColumns(condition) {
		ids := part.Columns(nil)
		filter, err := expr.CompileFilter(part, ids)
		if err != nil {
			return nil, err
		}
		filter.Within(budget)
		risky := isRisky(part)
		tests = append(tests, sieve.Test{
			Columns: stage.Positions(ids, s.ids), Select: filter.Select, Risky: risky, Pure: !risky, Cost: costOf(part),
		})
	}
	return tests, nil
}

// splitByColumns returns the parts of a condition, of which each has the conjuncts on one set of columns.
// From the first risky conjunct on, the rest is one part, so that it fails on the same rows as the whole.
func splitByColumns(condition *expr.Expr) (parts []*expr.Expr) {
	conjuncts := condition.Conjuncts()
	var columnSets [][]expr.ColumnID
	for i, conjunct := range conjuncts {
		if isRisky(conjunct) {
			return append(parts, expr.NewAnd(conjuncts[i:]...))
		}
		columns := conjunct.Columns(nil)
		slices.Sort(columns)
		at := slices.IndexFunc(columnSets, func(set []expr.ColumnID) bool { return slices.Equal(set, columns) })
		if at >= 0 {
			parts[at] = expr.NewAnd(parts[at], conjunct)
			continue
		}
		parts = append(parts, conjunct)
		columnSets = append(columnSets, columns)
	}
	return parts
}

func isRisky(e *expr.Expr) bool { return e.CanFail() || e.Volatile() }

// costOf guesses the nanoseconds that an expression takes for a row.
func costOf(e *expr.Expr) (cost float64) {
	const onWords, onText = 0.5, 3
	for _, arg := range e.Args {
		cost += costOf(arg)
	}
	switch {
	case len(e.Args) == 0:
		return 0
	case e.Args[0].Type.HasSpans():
		return cost + onText
	default:
		return cost + onWords
	}
}
