package expr

import (
	"mrsql/internal/fault"
	"mrsql/internal/vector"
)

// newTry returns e, with NULL for each row on whose values it fails.
func newTry(e *Expr) (*Expr, error) {
	if e.Volatile() {
		// A row may be evaluated several times, until the failing ones are found.
		return nil, fault.New(fault.Query, "TRY cannot hold a function such as random() or error(), which is not decided by its arguments")
	}
	if e.Op == Const || e.Op == Column {
		return e, nil
	}
	return &Expr{Op: Try, Type: e.Type, Args: []*Expr{e}}, nil
}

func (s *scope) try(e *Expr) *node {
	attempt := s.branch(e.Args[0], false)
	return s.add(e.Type, func(out *vector.Vector, n int) error {
		out.Reset(n)
		return attempt.fillOrNull(out, vector.All(n))
	})
}

// fillOrNull is fill, but finds by halving the rows whose values make it fail, and sets those to NULL.
func (b branch) fillOrNull(out *vector.Vector, rows []int32) error {
	err := b.fill(out, rows)
	if err == nil || !blamesValues(err) {
		return err
	}
	if len(rows) == 1 {
		out.SetNull(int(rows[0]))
		return nil
	}
	half := len(rows) / 2
	if err := b.fillOrNull(out, rows[:half]); err != nil {
		return err
	}
	return b.fillOrNull(out, rows[half:])
}

// blamesValues reports whether a kernel's error is about a row. One about the query is then about a pattern or a
// format that the row holds.
func blamesValues(err error) bool {
	kind := fault.KindOf(err)
	return kind == fault.Data || kind == fault.Query
}
