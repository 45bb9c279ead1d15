package window

import (
	"encoding/binary"
	"math"

	"mrsql/internal/expr"
	"mrsql/internal/types"
	"mrsql/internal/vector"
	"mrsql/plan/logical"
)

// reordered is a window function with an ORDER BY of its own, by which it sees the rows of its frame.
//
// It keeps an entry for each of them in a multiset: the sort key, the row's number, which settles ties,
// and if the function gives a value, that value's element and the element's length.
type reordered struct {
	name       string
	givesValue bool
	// arriving and evaluating both give the arguments, of which the sort key is the last.
	arriving, evaluating *expr.Program
	framer               *framer
	entries              *tape
	slider               slider
	frame                multiset

	entry           []byte
	spelled, result *vector.Vector
	peak            int
}

func newReordered(b *builder, call *logical.WindowCall) (_ function, err error) {
	r := &reordered{
		name: call.Name, givesValue: len(call.Args) > 1, result: b.result(call),
		entries: b.store.newTape(types.Text.Type()), spelled: vector.New(types.Text.Type()),
	}
	r.slider = slider{entering: newReader(r.entries, nil), leaving: newReader(r.entries, nil), change: r.change}
	r.arriving, err = b.compile(call.Args...)
	if err != nil {
		return nil, err
	}
	r.evaluating, err = b.compile(call.Args...)
	if err != nil {
		return nil, err
	}
	r.framer, err = newFramer(b, call.Frame)
	return r, err
}

func (r *reordered) push(b *vector.Batch, marks []int64) error {
	args, err := r.arriving.Eval(b)
	if err != nil {
		return err
	}
	r.spelled.Reset(b.Len)
	for i := range b.Len {
		r.startEntry(args[len(args)-1].Bytes(i), r.entries.end+int64(i))
		if r.givesValue {
			start := len(r.entry)
			r.entry = args[0].AppendElement(r.entry, i)
			r.entry = binary.BigEndian.AppendUint32(r.entry, uint32(len(r.entry)-start))
		}
		r.spelled.SetBytes(i, r.entry)
	}
	if err := r.framer.push(b, marks); err != nil {
		return err
	}
	return r.entries.appendColumn(r.spelled, vector.All(b.Len))
}

func (r *reordered) startEntry(key []byte, row int64) {
	r.entry = binary.BigEndian.AppendUint64(append(r.entry[:0], key...), uint64(row))
}

func (r *reordered) change(from *reader, rows span, by int) error {
	return from.scan(rows, func(selection []int32) error {
		for _, i := range selection {
			r.frame.add(from.rows.batch.Columns[0].Bytes(int(i)), by)
		}
		return r.entries.store.trackFrame(&r.peak, r.frame.size())
	})
}

func (r *reordered) needs() lookahead { return r.framer.needs() }

func (r *reordered) evaluate(b *vector.Batch, at *layout) (*vector.Vector, error) {
	frames, err := r.framer.find(b, at)
	if err != nil {
		return nil, err
	}
	args, err := r.evaluating.Eval(b)
	if err != nil {
		return nil, err
	}
	r.result.Reset(b.Len)
	for i, frame := range frames {
		if err := r.slider.moveTo(frame); err != nil {
			return nil, err
		}
		r.set(i, at.first+int64(i), args)
	}
	keepFrom := r.slider.rows.from
	if r.framer.mayGoBack() {
		keepFrom = at.lastPartition().from
	}
	r.entries.drop(keepFrom)
	return r.result, nil
}

// set computes row i of the result.
func (r *reordered) set(i int, row int64, args []*vector.Vector) {
	// before counts the frame's rows that would come before one with this row's key and the given number.
	before := func(number int64) int64 {
		r.startEntry(args[len(args)-1].Bytes(i), number)
		return int64(r.frame.below(r.entry))
	}
	size := float64(r.frame.len())
	switch {
	case r.name == "row_number":
		r.result.Words[i] = before(row) + 1
	case r.name == "rank":
		r.result.Words[i] = before(0) + 1
	case r.name == "percent_rank" && size <= 1:
		r.result.Floats()[i] = 0
	case r.name == "percent_rank":
		r.result.Floats()[i] = float64(before(0)) / (size - 1)
	case r.name == "cume_dist":
		r.result.Floats()[i] = float64(before(math.MaxInt64)) / max(size, 1)
	case args[1].IsNull(i):
		r.result.SetNull(i)
	case r.name == "nth_value":
		r.setValue(i, saturate(args[1].Words[i])-1, nil)
	case r.name == "lead":
		r.setValue(i, before(row)+saturate(args[1].Words[i]), args[2])
	default:
		r.setValue(i, before(row)-saturate(args[1].Words[i]), args[2])
	}
}

// setValue gives row i the frame's value of a rank, from 0, or else its default. defaults may be nil.
func (r *reordered) setValue(i int, rank int64, defaults *vector.Vector) {
	switch {
	case rank >= 0 && rank < int64(r.frame.len()):
		entry := r.frame.nth(int(rank))
		end := len(entry) - keyLengthSize
		r.result.ReadElement(i, entry[end-int(binary.BigEndian.Uint32(entry[end:])):end])
	case defaults == nil:
		r.result.SetNull(i)
	default:
		r.result.CopyRow(i, defaults, i)
	}
}
