package window

import (
	"mrsql/internal/expr"
	"mrsql/internal/types"
	"mrsql/internal/vector"
	"mrsql/plan/logical"
)

// values holds the argument of a function that gives another row's value. A value's place is its
// row's number, or under IGNORE NULLS its number among those that are not NULL.
type values struct {
	argument *expr.Program
	kept     *cursor
	// places has, under IGNORE NULLS, each row's place: how many values were kept before it.
	places *tape
	// atStart, atRow and atEnd read places.
	atStart, atRow, atEnd *cursor

	// wanted has for each row of a batch the place of its result, or nowhere.
	wanted         []int64
	rows           []int32
	counts, result *vector.Vector
}

const nowhere = -1

func newValues(b *builder, call *logical.WindowCall) (v values, err error) {
	v = values{kept: b.store.newTape(call.Args[0].Type).cursor(), result: b.result(call)}
	if call.IgnoreNulls {
		v.places = b.store.newTape(types.Int.Type())
		v.counts = vector.New(types.Int.Type())
		v.atStart, v.atRow, v.atEnd = v.places.cursor(), v.places.cursor(), v.places.cursor()
	}
	v.argument, err = b.compile(call.Args[0])
	return v, err
}

func (v *values) push(b *vector.Batch, _ []int64) error {
	args, err := v.argument.Eval(b)
	if err != nil {
		return err
	}
	if v.places == nil {
		return v.kept.tape.appendColumn(args[0], vector.All(b.Len))
	}
	v.counts.Reset(b.Len)
	v.rows = v.rows[:0]
	for i := range b.Len {
		v.counts.Words[i] = v.kept.tape.end + int64(len(v.rows))
		if !args[0].IsNull(i) {
			v.rows = append(v.rows, int32(i))
		}
	}
	if err := v.places.appendColumn(v.counts, vector.All(b.Len)); err != nil {
		return err
	}
	return v.kept.tape.appendColumn(args[0], v.rows)
}

// place returns the place of the first value at or after a row.
func (v *values) place(c *cursor, row int64) (int64, error) {
	if row == v.places.end {
		return v.kept.tape.end, nil
	}
	return c.word(row)
}

// placesOf returns the places of some rows' values.
func (v *values) placesOf(rows span, from, to *cursor) (places span, err error) {
	if v.places == nil {
		return rows, nil
	}
	return v.countedPlaces(rows, from, to)
}

func (v *values) countedPlaces(rows span, from, to *cursor) (places span, err error) {
	places.from, err = v.place(from, rows.from)
	if err == nil {
		places.to, err = v.place(to, rows.to)
	}
	return places, err
}

// fetch sets the result from the wanted places, NULL where that is nowhere, and then drops the values
// before the given row.
func (v *values) fetch(keepFrom int64) (err error) {
	v.result.Reset(0)
	for wanted := v.wanted; len(wanted) > 0; wanted = v.wanted[v.result.Len():] {
		if wanted[0] == nowhere {
			v.result.Extend(1)
		} else if err := v.fetchChunk(wanted); err != nil {
			return err
		}
	}
	for i, place := range v.wanted {
		if place == nowhere {
			v.result.SetNull(i)
		}
	}
	if v.places != nil {
		row := keepFrom
		keepFrom, err = v.place(v.atStart, row)
		if err != nil {
			return err
		}
		v.places.drop(row)
	}
	v.kept.tape.drop(keepFrom)
	return nil
}

// fetchChunk adds to the result the first wanted value, and those after it that are in its chunk.
func (v *values) fetchChunk(wanted []int64) error {
	first, err := v.kept.seek(wanted[0])
	if err != nil {
		return err
	}
	v.rows = v.rows[:0]
	for _, place := range wanted {
		row := place - v.kept.from
		if place == nowhere {
			row = int64(first)
		} else if !v.kept.has(place) {
			break
		}
		v.rows = append(v.rows, int32(row))
	}
	v.result.Append(v.kept.batch.Columns[0], v.rows)
	return nil
}

// want asks for a place as the result of row i, if it is among the given ones.
func (v *values) want(i int, place int64, among span) {
	if !among.has(place) {
		place = nowhere
	}
	v.wanted[i] = place
}

// argumentOr returns a call's argument, or a constant if the call has none there.
func argumentOr(call *logical.WindowCall, i int, otherwise types.Value) *expr.Expr {
	if i < len(call.Args) {
		return call.Args[i]
	}
	return expr.NewConst(otherwise)
}

func saturate(offset int64) int64 { return max(min(offset, farthest), -farthest) }

// framedValue is first_value, last_value and nth_value.
type framedValue struct {
	values
	framer  *framer
	nth     *expr.Program
	fromEnd bool
	// ends has, under IGNORE NULLS, the readers of places for each piece of the frames.
	ends [3]struct{ from, to *cursor }
}

func inFrame(fromEnd bool) func(*builder, *logical.WindowCall) (function, error) {
	return func(b *builder, call *logical.WindowCall) (_ function, err error) {
		f := &framedValue{fromEnd: fromEnd}
		f.values, err = newValues(b, call)
		if err != nil {
			return nil, err
		}
		f.framer, err = newFramer(b, call.Frame)
		if err != nil {
			return nil, err
		}
		if f.places != nil {
			for k := range f.ends {
				f.ends[k].from, f.ends[k].to = f.places.cursor(), f.places.cursor()
			}
		}
		f.nth, err = b.compile(argumentOr(call, 1, types.IntValue(1)))
		return f, err
	}
}

func (f *framedValue) push(b *vector.Batch, marks []int64) error {
	if err := f.framer.push(b, marks); err != nil {
		return err
	}
	return f.values.push(b, marks)
}

func (f *framedValue) needs() lookahead { return f.framer.needs() }

func (f *framedValue) evaluate(b *vector.Batch, at *layout) (*vector.Vector, error) {
	frames, err := f.framer.find(b, at)
	if err != nil {
		return nil, err
	}
	nth, err := f.nth.Eval(b)
	if err != nil {
		return nil, err
	}
	f.wanted = vector.Resize(f.wanted, b.Len)
	cut := f.framer.cut(frames, at)
	for i := range frames {
		// The word of a NULL is 0, which lies before the frame.
		f.wanted[i], err = f.placeIn(cut, i, saturate(nth[0].Words[i])-1)
		if err != nil {
			return nil, err
		}
	}
	keepFrom := frames[b.Len-1].from
	if f.framer.mayGoBack() {
		keepFrom = at.lastPartition().from
	}
	return f.result, f.fetch(keepFrom)
}

// placeIn returns the place of the value that has so many before it in row i's frame, or after it if fromEnd.
func (f *framedValue) placeIn(frames pieces, i int, skipped int64) (int64, error) {
	for k := 0; k < len(frames) && skipped >= 0; k++ {
		piece := k
		if f.fromEnd {
			piece = len(frames) - 1 - k
		}
		places, err := f.placesOf(frames[piece][i], f.ends[k].from, f.ends[k].to)
		switch size := places.to - places.from; {
		case err != nil:
			return nowhere, err
		case skipped >= size:
			skipped -= size
		case f.fromEnd:
			return places.to - 1 - skipped, nil
		default:
			return places.from + skipped, nil
		}
	}
	return nowhere, nil
}
