package expr

import (
	"math"
	"slices"

	"mrsql/internal/types"
	"mrsql/internal/vector"
	"mrsql/internal/wordloop"
)

// Filter finds the rows of a batch for which a condition is true. It serves one goroutine.
type Filter struct {
	cutter
	root   *scope
	terms  []term
	buffer []int32
	// values is a term's value for the rows that are left.
	values []int64
	// passed is the rows of the last piece that pass, and joined those of all pieces.
	passed, joined []int32
}

// term is a conjunct: a range that the branch's value must lie in, or else the branch is the test itself.
type term struct {
	branch
	within *wordRange
}

// CompileFilter returns a filter for batches whose columns are input. Conjuncts are tested in their order,
// each on the rows that passed those before it. A nil condition passes every row.
func CompileFilter(e *Expr, input []ColumnID) (*Filter, error) {
	f := &Filter{root: newRoot(input)}
	f.cutter = newCutter(f.root.buffers)
	for i, conjunct := range e.Conjuncts() {
		operand, within := asRange(conjunct)
		if within == nil {
			operand = conjunct
		}
		f.add(term{f.root.branch(operand, i == 0), within})
	}
	if err := f.root.finish(); err != nil {
		return nil, err
	}
	return f, nil
}

// add merges a range into an earlier one of the same value, so that BETWEEN takes one pass.
func (f *Filter) add(t term) {
	at := slices.IndexFunc(f.terms, func(earlier term) bool { return earlier.node == t.node && earlier.within != nil })
	if at < 0 || t.within == nil {
		f.terms = append(f.terms, t)
		return
	}
	merged := f.terms[at].within
	merged.low, merged.high = max(merged.low, t.within.low), min(merged.high, t.within.high)
}

// Select returns the rows that pass, in order. They hold until the next Select, and must not be changed.
func (f *Filter) Select(b *vector.Batch) ([]int32, error) {
	f.joined = f.joined[:0]
	for from := 0; from < b.Len; {
		piece, err := f.next(b, from, f.test)
		if err != nil {
			return nil, err
		}
		if piece == b {
			return f.passed, nil
		}
		for _, row := range f.passed {
			f.joined = append(f.joined, int32(from)+row)
		}
		from += piece.Len
	}
	return f.joined, nil
}

func (f *Filter) test(b *vector.Batch) error {
	if err := f.root.runBatch(b); err != nil {
		return err
	}
	f.buffer = vector.Resize(f.buffer, b.Len)
	rows := vector.All(b.Len)
	for i := 0; i < len(f.terms) && len(rows) > 0; i++ {
		v, at, err := f.terms[i].eval(rows)
		if err != nil {
			return err
		}
		rows = f.keep(f.terms[i].within, rows, v, at)
	}
	f.passed = rows
	return nil
}

// keep returns in the buffer, which may be rows, those whose value is in a range, or with no range is true.
func (f *Filter) keep(within *wordRange, rows []int32, v *vector.Vector, at []int32) []int32 {
	if within == nil {
		within = &wordRange{1, 1}
	}
	if within.low > within.high {
		return f.buffer[:0]
	}
	// A NULL's word is 0.
	if v.High != nil || v.Nulls != nil && within.low <= 0 && 0 <= within.high {
		return within.keep(f.buffer, rows, v, at)
	}
	values := v.Words
	if last := len(rows) - 1; int(at[last]) != last {
		f.values = vector.Resize(f.values, len(rows))
		wordloop.Gather(f.values, v.Words, at)
		values = f.values
	}
	return wordloop.Select(f.buffer, rows, values, within.low, within.high)
}

// wordRange is the values from low to high, of a type that is ordered as its words are.
type wordRange struct {
	low, high int64
}

// asRange recognises a comparison with a constant, and returns its other operand.
func asRange(e *Expr) (*Expr, *wordRange) {
	if e.Op != Call || !isComparison(e.Name) {
		return nil, nil
	}
	operand, bound, swapped := e.Args[0], e.Args[1], false
	if operand.Op == Const {
		operand, bound, swapped = bound, operand, true
	}
	if bound.Op != Const || !isInnerWord(bound.Value) {
		return nil, nil
	}
	word := bound.Value.Word
	switch name := e.Name; {
	case name == "=":
		return operand, &wordRange{word, word}
	case name == "<>" || name[0] == 'i':
		return nil, nil
	case (name[0] == '<') != swapped:
		return operand, &wordRange{math.MinInt64, word - types.BoolWord(len(name) == 1)}
	default:
		return operand, &wordRange{word + types.BoolWord(len(name) == 1), math.MaxInt64}
	}
}

// isInnerWord reports whether v is ordered as its word, and is not the least or the greatest word.
// Those stand for the decimals that need two.
func isInnerWord(v types.Value) bool {
	if v.Null || v.Word == math.MinInt64 || v.Word == math.MaxInt64 {
		return false
	}
	switch v.Type.Ordering() {
	case types.ByWord:
		return true
	case types.ByInt128:
		return v.Int128().IsInt64()
	case types.ByDouble, types.ByLength, types.ByBytes, types.ByCanonicalKey:
	}
	return false
}

// keep returns in dst, which may be rows, those whose value is in the range. It minds NULLs and second words.
func (r *wordRange) keep(dst, rows []int32, v *vector.Vector, at []int32) []int32 {
	low, width, count := r.low, uint64(r.high-r.low), 0
	at = at[:len(rows)]
	for i, row := range rows {
		passes := types.BoolWord(uint64(saturated(v, at[i])-low) <= width) &^ types.BoolWord(v.IsNull(int(at[i])))
		dst[count] = row
		count += int(passes)
	}
	return dst[:count]
}

// saturated returns the word nearest to a row's value.
func saturated(v *vector.Vector, i int32) int64 {
	if word := v.Words[i]; v.High == nil || v.High[i] == word>>63 {
		return word
	}
	return v.High[i]>>63 ^ math.MaxInt64
}
