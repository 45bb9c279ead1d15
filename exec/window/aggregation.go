package window

import (
	"slices"

	"mrsql/internal/expr"
	"mrsql/internal/function/aggregate"
	"mrsql/internal/types"
	"mrsql/internal/vector"
	"mrsql/plan/logical"
)

// strategy is a way to aggregate frames.
type strategy interface {
	// aggregate gives result a row for each frame. They come in the order of their rows.
	aggregate(frames pieces, result *vector.Vector) error
	// keep is told that no later frame starts before from, nor ends before to. It returns the first
	// row that it may still read.
	keep(bounds span) int64
}

// aggregation is an aggregate function over frames.
type aggregation struct {
	// program evaluates the arguments, then the filter if there is one.
	program  *expr.Program
	framer   *framer
	strategy strategy

	args *tape
	// counted tells for each row whether it counts. It is nil if all do.
	counted *tape
	// firsts, for DISTINCT, stands between the filter and counted.
	firsts     *firsts
	skipsNulls bool
	passes     *vector.Vector

	// frames are a batch's frames without repeats, results has a row for each, and rows[i] is row i's.
	frames          []span
	results, result *vector.Vector
	rows            []int32
}

func newAggregation(b *builder, call *logical.WindowCall) (_ function, err error) {
	a := &aggregation{
		args: b.store.newTape(call.Function.Args...), skipsNulls: call.IgnoreNulls && len(call.Args) > 0,
		passes: vector.New(types.Bool.Type()), results: b.result(call), result: b.result(call),
	}
	exprs := call.Args
	if call.Filter != nil {
		exprs = append(slices.Clip(exprs), call.Filter)
	}
	a.program, err = b.compile(exprs...)
	if err != nil {
		return nil, err
	}
	a.framer, err = newFramer(b, call.Frame)
	if err != nil {
		return nil, err
	}
	if call.Filter != nil || a.skipsNulls {
		a.counted = b.store.newTape(types.Bool.Type())
	}
	a.choose(b, call)
	return a, nil
}

// choose sets the strategy.
func (a *aggregation) choose(b *builder, call *logical.WindowCall) {
	f := call.Function
	distinct := call.Distinct && !call.Function.IgnoresDuplicates()
	if f.Name == "approx_count_distinct" {
		f.Name, distinct = "count", true
	}
	excludes := call.Frame.Exclude != logical.ExcludeNothing
	anchored := call.Frame.Start.Kind == logical.UnboundedPreceding && !excludes
	switch {
	case !distinct:
	case anchored:
		a.counted = b.store.newTape(types.Bool.Type())
		a.firsts = newFirsts(b, a.counted, len(f.Args)-int(types.BoolWord(f.Ordered)))
	case f.Name == "count":
		a.strategy = newSliding(a, f)
		return
	default:
		a.strategy = newReplay(a, f, true)
		return
	}
	_, combines := f.New().(aggregate.Combiner)
	switch {
	case combines && excludes:
		a.strategy = newPieced(a, f)
	case combines:
		a.strategy = newSegments(a.reader(), f, anchored && !call.Frame.End.Varies)
	case f.Quantiles() == nil && f.Name != "mode":
		a.strategy = newReplay(a, f, false)
	case anchored && call.Frame.End.Kind == logical.UnboundedFollowing:
		a.strategy = &sorted{rows: a.reader(), spelling: spellingOf(f.Args[0]), quantiles: f.Quantiles(), sorter: newSorter(b)}
	default:
		a.strategy = newSliding(a, f)
	}
}

func (a *aggregation) push(b *vector.Batch, marks []int64) error {
	columns, err := a.program.Eval(b)
	if err != nil {
		return err
	}
	if err := a.framer.push(b, marks); err != nil {
		return err
	}
	args := columns[:len(a.args.types)]
	filter := columns[len(a.args.types):]
	if err := a.args.append(&vector.Batch{Len: b.Len, Columns: args}, vector.All(b.Len)); err != nil || a.counted == nil {
		return err
	}
	a.passes.Reset(b.Len)
	for i := range a.passes.Words {
		a.passes.Words[i] = types.BoolWord((len(filter) == 0 || filter[0].Words[i] != 0) && (!a.skipsNulls || !args[0].IsNull(i)))
	}
	if a.firsts != nil {
		return a.firsts.push(args, a.passes.Words, marks)
	}
	return a.counted.appendColumn(a.passes, vector.All(b.Len))
}

func (a *aggregation) needs() lookahead {
	if a.firsts != nil && a.firsts.overflowed {
		return lookahead{partition: true}
	}
	return a.framer.needs()
}

func (a *aggregation) evaluate(b *vector.Batch, at *layout) (*vector.Vector, error) {
	frames, err := a.framer.find(b, at)
	if err != nil {
		return nil, err
	}
	last := frames[b.Len-1]
	if err := a.aggregate(frames, at); err != nil {
		return nil, err
	}
	if a.framer.mayGoBack() {
		last = span{at.lastPartition().from, at.lastPartition().from}
	}
	keepFrom := a.strategy.keep(last)
	a.args.drop(keepFrom)
	if a.counted != nil {
		a.counted.drop(keepFrom)
	}
	a.result.Gather(a.results, a.rows)
	return a.result, nil
}

// aggregate sets results and rows.
func (a *aggregation) aggregate(frames []span, at *layout) error {
	a.rows = vector.Resize(a.rows, len(frames))
	last := len(a.frames) - 1
	switch {
	case a.framer.Exclude != logical.ExcludeNothing:
		copy(a.rows, vector.All(len(frames)))
		return a.strategy.aggregate(a.framer.cut(frames, at), a.results)
	case last >= 0 && !slices.ContainsFunc(frames, func(frame span) bool { return frame != a.frames[last] }):
		for i := range a.rows {
			a.rows[i] = int32(last)
		}
		return nil
	default:
		a.dropRepeats(frames)
		return a.strategy.aggregate(pieces{a.frames}, a.results)
	}
}

func (a *aggregation) dropRepeats(frames []span) {
	distinct, n := vector.Resize(a.frames, len(frames)), 0
	before := frames[0]
	for i, frame := range frames {
		n += int(types.BoolWord((frame.from^before.from)|(frame.to^before.to) != 0))
		distinct[n], a.rows[i], before = frame, int32(n), frame
	}
	a.frames = distinct[:n+1]
}
