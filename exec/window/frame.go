package window

import (
	"slices"

	"mrsql/internal/expr"
	"mrsql/internal/types"
	"mrsql/internal/vector"
	"mrsql/plan/logical"
)

// farthest stands in for larger offsets: no input has as many rows, and adding it cannot overflow.
const farthest = 1 << 60

// framer finds each row's frame.
type framer struct {
	logical.Frame
	// starts has the first row of each group of peers, for GROUPS with an offset.
	starts *tape
	// keys has each row's sort key, for RANGE with an offset.
	keys        *tape
	keyPosition int
	order       vector.Order

	start, end bound
	frames     []span
	pieces     pieces
	// arrived counts the rows that were pushed, and groups the groups of peers that were evaluated.
	arrived, groups int64
	// firstGroup is the number of the first group in the last partition that was evaluated.
	firstGroup int64
	scratch    *vector.Vector
}

// bound finds one end of the frames.
type bound struct {
	kind  logical.BoundKind
	isEnd bool
	// open and optional are as in logical.Bound.
	open, optional bool
	// offset is in rows or groups, from the current one.
	offset int64
	// offsets replaces it for the rows of a batch, if it varies.
	offsets []int64
	varies  bool
	edge    *expr.Program
	cursor  *cursor
	// rows is the result. A search for an edge starts from the last.
	rows []int64
	last int64
}

func hasOffset(kind logical.BoundKind) bool {
	return kind == logical.Preceding || kind == logical.Following
}

func newFramer(b *builder, frame logical.Frame) (f *framer, err error) {
	f = &framer{Frame: frame, pieces: make(pieces, pieceCount(frame.Exclude)), scratch: vector.New(types.Int.Type())}
	switch {
	case !hasOffset(frame.Start.Kind) && !hasOffset(frame.End.Kind):
	case frame.Unit == logical.Groups:
		f.starts = b.store.newTape(types.Int.Type())
	case frame.Unit == logical.Range:
		key := b.window.OrderBy[0]
		f.keys = b.store.newTape(b.columns.Fields[key.Column].Type)
		f.keyPosition = slices.Index(b.input, key.Column)
		f.order = key.Order
	}
	f.start, err = f.newBound(b, frame.Start)
	if err != nil {
		return nil, err
	}
	f.end, err = f.newBound(b, frame.End)
	f.end.isEnd = true
	return f, err
}

func (f *framer) newBound(b *builder, spec logical.Bound) (made bound, err error) {
	made.kind = spec.Kind
	if !hasOffset(spec.Kind) {
		return made, nil
	}
	made.varies = spec.Varies
	made.open, made.optional = spec.Open, spec.Optional
	made.offset = min(spec.Offset, farthest)
	if spec.Kind == logical.Preceding {
		made.offset = -made.offset
	}
	switch f.Unit {
	case logical.Groups:
		made.cursor = f.starts.cursor()
	case logical.Range:
		made.cursor = f.keys.cursor()
	}
	if f.Unit == logical.Range || made.varies {
		made.edge, err = b.compile(spec.Edge)
	}
	return made, err
}

func (f *framer) push(b *vector.Batch, marks []int64) error {
	first := f.arrived
	f.arrived += int64(b.Len)
	if f.keys != nil {
		return f.keys.appendColumn(b.Columns[f.keyPosition], vector.All(b.Len))
	}
	if f.starts == nil {
		return nil
	}
	f.scratch.Reset(0)
	for i, mark := range marks {
		if mark != samePeers {
			f.scratch.Words = append(f.scratch.Words, first+int64(i))
		}
	}
	return f.starts.appendColumn(f.scratch, vector.All(f.scratch.Len()))
}

func (f *framer) needs() lookahead {
	switch {
	case f.End.Kind == logical.UnboundedFollowing || f.varies():
		return lookahead{partition: true}
	case f.Unit == logical.Rows:
		return lookahead{rows: max(f.start.offset, f.end.offset, 0)}
	default:
		return lookahead{peers: true, partition: f.Start.Kind == logical.Following || f.End.Kind == logical.Following}
	}
}

// mayGoBack reports whether a frame's end may lie before that of the row before. An edge can, because
// months differ in length: a month before noon on March 30 is later than a month before dawn on March 31.
func (f *framer) mayGoBack() bool { return f.keys != nil || f.varies() }

// find returns the batch's frames. An empty one ends where it starts.
func (f *framer) find(b *vector.Batch, at *layout) ([]span, error) {
	for _, end := range []*bound{&f.start, &f.end} {
		end.rows = vector.Resize(end.rows, b.Len)
		if err := f.locate(end, b, at); err != nil {
			return nil, err
		}
	}
	f.frames = vector.Resize(f.frames, b.Len)
	for i, partition := range at.partition {
		from := min(max(f.start.rows[i], partition.from), partition.to)
		f.frames[i] = span{from, min(max(f.end.rows[i], from), partition.to)}
	}
	if f.keys != nil {
		f.keys.drop(at.lastPartition().from)
	}
	if f.starts != nil {
		f.passGroups(at)
	}
	return f.frames, nil
}

// passGroups counts a batch's groups, and drops the starts of those that no later frame reaches.
func (f *framer) passGroups(at *layout) {
	for _, mark := range at.marks {
		if mark == newPartition {
			f.firstGroup = f.groups
		}
		f.groups += types.BoolWord(mark != samePeers)
	}
	if !f.varies() {
		f.starts.drop(f.groups - 1 + min(f.start.offset, f.end.offset, 0))
		return
	}
	f.starts.drop(f.firstGroup)
}

// locate sets end.rows, which may lie outside the partition.
func (f *framer) locate(end *bound, b *vector.Batch, at *layout) error {
	if end.varies && f.Unit != logical.Range {
		if err := end.computeOffsets(b); err != nil {
			return err
		}
	}
	switch {
	case end.kind == logical.UnboundedPreceding:
		clear(end.rows)
	case end.kind == logical.UnboundedFollowing:
		for i := range end.rows {
			end.rows[i] = farthest
		}
	case f.Unit == logical.Rows:
		first := at.first + types.BoolWord(end.isEnd)
		for i := range end.rows {
			end.rows[i] = first + int64(i) + end.offsetAt(i)
		}
	case end.kind == logical.CurrentRow:
		for i, peers := range at.peers {
			end.rows[i] = end.of(peers)
		}
	case f.Unit == logical.Groups:
		return f.locateGroups(end, at)
	case end.varies:
		return f.locateVaryingEdges(end, b, at)
	default:
		return f.locateEdges(end, b, at)
	}
	return nil
}

func (end *bound) of(s span) int64 {
	if end.isEnd {
		return s.to
	}
	return s.from
}

func (f *framer) locateGroups(end *bound, at *layout) (err error) {
	own := f.groups - 1
	for i, mark := range at.marks {
		own += types.BoolWord(mark != samePeers)
		group := own + end.offsetAt(i) + types.BoolWord(end.isEnd)
		switch {
		case group < f.firstGroup:
			end.rows[i] = 0
		case group >= f.starts.end:
			end.rows[i] = farthest
		default:
			end.rows[i], err = end.cursor.word(group)
			if err != nil {
				return err
			}
		}
	}
	return nil
}

func (f *framer) locateEdges(end *bound, b *vector.Batch, at *layout) error {
	edges, err := end.edge.Eval(b)
	if err != nil {
		return err
	}
	for i, partition := range at.partition {
		switch {
		case edges[0].IsNull(i):
			end.last = end.of(at.peers[i])
		case i == 0 || at.marks[i] != samePeers:
			if err := f.search(end, edges[0], i, partition); err != nil {
				return err
			}
		}
		end.rows[i] = end.last
	}
	return nil
}

// search moves end.last to the partition's first row that does not come before the bound at edges[i].
func (f *framer) search(end *bound, edges *vector.Vector, i int, partition span) error {
	start := max(end.last, partition.from)
	for end.last = start; end.last < partition.to; end.last++ {
		before, err := f.isBefore(end, end.last, edges, i)
		if err != nil {
			return err
		}
		if !before {
			break
		}
	}

	// Only a timestamp's edge can go back.
	if edges.Type.Kind != types.Timestamp {
		return nil
	}
	for ; end.last <= start && end.last > partition.from; end.last-- {
		if before, err := f.isBefore(end, end.last-1, edges, i); before || err != nil {
			return err
		}
	}
	return nil
}

func (f *framer) isBefore(end *bound, row int64, edges *vector.Vector, i int) (bool, error) {
	k, err := end.cursor.seek(row)
	if err != nil {
		return false, err
	}
	keys := end.cursor.batch.Columns[0]
	if keys.IsNull(k) {
		return f.order.NullsFirst, nil
	}
	order := vector.Compare(keys, k, edges, i)
	if order == 0 {
		return end.isEnd != end.open, nil
	}
	return (order < 0) != f.order.Descending, nil
}
