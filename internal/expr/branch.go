package expr

import (
	"mrsql/internal/function"
	"mrsql/internal/types"
	"mrsql/internal/vector"
)

func (s *scope) branches(args []*Expr) []branch {
	branches := make([]branch, len(args))
	for i, arg := range args {
		if i > 0 && arg.Op == Const {
			branches[i] = constantBranch(arg)
		} else {
			branches[i] = s.branch(arg, i == 0)
		}
	}
	return branches
}

// logical evaluates each term of an AND or an OR for the rows that the earlier terms left open.
func (s *scope) logical(e *Expr) *node {
	terms, decides := s.branches(e.Args), types.BoolWord(e.Op == Or)
	return s.add(e.Type, func(out *vector.Vector, n int) error {
		out.Reset(n)
		buffer, _ := s.level.selections(n)
		open := vector.All(n)
		for i := 0; i < len(terms) && len(open) > 0; i++ {
			v, at, err := terms[i].eval(open)
			if err != nil {
				return err
			}
			open = undecided(buffer, out, open, v, at, decides)
		}
		finishLogical(out, open, decides)
		return nil
	})
}

// undecided returns in dst, which may be rows, those for which a term is not decides. It notes the term's NULLs in out.
func undecided(dst []int32, out *vector.Vector, rows []int32, term *vector.Vector, at []int32, decides int64) []int32 {
	words, count := term.Words, 0
	at = at[:len(rows)]
	if term.Nulls == nil {
		for i, row := range rows {
			word := words[at[i]]
			dst[count] = row
			count += int(word ^ decides)
		}
		return dst[:count]
	}
	nulls := out.MakeNulls()
	for i, row := range rows {
		word, null := words[at[i]], types.BoolWord(term.Nulls[at[i]])
		nulls[row] = null|types.BoolWord(nulls[row]) != 0
		dst[count] = row
		count += int(word ^ decides | null)
	}
	return dst[:count]
}

// finishLogical sets the rows that no term decided: to NULL if a term was NULL, else to the opposite of decides.
func finishLogical(out *vector.Vector, open []int32, decides int64) {
	words := out.Words
	for i := range words {
		words[i] = decides
	}
	for _, row := range open {
		words[row] = decides ^ 1
	}
	for i, sawNull := range out.Nulls {
		null := types.BoolWord(sawNull) & (words[i] ^ decides)
		out.Nulls[i], words[i] = null != 0, words[i]&^null
	}
}

// choice compiles a CASE.
func (s *scope) choice(e *Expr) *node {
	branches := s.branches(e.Args)
	return s.add(e.Type, func(out *vector.Vector, n int) error {
		out.Reset(n)
		buffer, chosen := s.level.selections(n)
		open := vector.All(n)
		for i := 0; i+1 < len(branches) && len(open) > 0; i += 2 {
			test, at, err := branches[i].eval(open)
			if err != nil {
				return err
			}
			var rows []int32
			rows, open = split(chosen, buffer, open, test.Words, at)
			if err := branches[i+1].fill(out, rows); err != nil {
				return err
			}
		}
		return branches[len(branches)-1].fill(out, open)
	})
}

// split puts the rows whose test is true in yes, and the others in no, which may be rows.
func split(yes, no, rows []int32, tests []int64, at []int32) (_, _ []int32) {
	count := 0
	at = at[:len(rows)]
	for i, row := range rows {
		test := tests[at[i]]
		yes[count], no[i-count] = row, row
		count += int(test)
	}
	return yes[:count], no[:len(rows)-count]
}

func (s *scope) coalesce(e *Expr) *node {
	branches := s.branches(e.Args)
	return s.add(e.Type, func(out *vector.Vector, n int) error {
		if first := branches[0].node.out; first.Nulls == nil {
			out.Slice(first, 0, n)
			return nil
		}
		out.Reset(n)
		buffer, _ := s.level.selections(n)
		open := vector.All(n)
		for i := 0; i < len(branches) && len(open) > 0; i++ {
			if err := branches[i].fill(out, open); err != nil {
				return err
			}
			open = nullRows(buffer, open, out.Nulls)
		}
		return nil
	})
}

// nullRows returns in dst, which may be rows, those that are NULL.
func nullRows(dst, rows []int32, nulls []bool) []int32 {
	if nulls == nil {
		return nil
	}
	count := 0
	for _, row := range rows {
		dst[count] = row
		count += int(types.BoolWord(nulls[row]))
	}
	return dst[:count]
}

// fill sets some rows of out to the branch's value.
func (b branch) fill(out *vector.Vector, rows []int32) error {
	if len(rows) == 0 {
		return nil
	}
	v, at, err := b.eval(rows)
	if err != nil {
		return err
	}
	if b.constant == nil || !v.Type.HasSpans() {
		return place(out, rows, v, at)
	}
	// One copy of a constant's text serves all its rows.
	if err := place(out, rows[:1], v, at); err != nil {
		return err
	}
	span := out.Words[rows[0]]
	for _, row := range rows {
		out.Words[row] = span
	}
	placeNulls(out, rows, v, at)
	return nil
}

// place copies row at[i] of src to row rows[i] of out.
func place(out *vector.Vector, rows []int32, src *vector.Vector, at []int32) error {
	at = at[:len(rows)]
	placeNulls(out, rows, src, at)
	switch {
	case src.Type.HasSpans():
		for i, row := range rows {
			text := src.Bytes(int(at[i]))
			out.Words[row] = 0
			if len(text) == 0 {
				continue
			}
			if len(out.Data)+len(text) > out.TextLimit() {
				return function.ErrNoRoom
			}
			out.Words[row], out.Data = vector.Span(len(out.Data), len(text)), append(out.Data, text...)
		}
	case src.High != nil || out.High != nil:
		for i, row := range rows {
			out.SetInt128(int(row), src.Int128(int(at[i])))
		}
	default:
		to, from := out.Words, src.Words
		for i, row := range rows {
			to[row] = from[at[i]]
		}
	}
	return nil
}

func placeNulls(out *vector.Vector, rows []int32, src *vector.Vector, at []int32) {
	if src.Nulls != nil {
		nulls := out.MakeNulls()
		for i, row := range rows {
			nulls[row] = src.Nulls[at[i]]
		}
	} else if out.Nulls != nil {
		for _, row := range rows {
			out.Nulls[row] = false
		}
	}
}
