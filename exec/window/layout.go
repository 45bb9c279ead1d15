package window

import (
	"slices"

	"mrsql/internal/expr"
	"mrsql/internal/types"
	"mrsql/internal/vector"
	"mrsql/plan/logical"
)

// A row's mark tells how it differs from the row before it.
const (
	samePeers int64 = iota
	newPeers
	newPartition
)

// span is the rows from one up to, and without, another.
type span struct{ from, to int64 }

const unknown = -1

// extent is a batch's rows, and where the peers and the partition of its last row end, once that is known.
type extent struct {
	span
	peersEnd, partitionEnd int64
}

// marker finds where partitions and groups of peers start.
type marker struct {
	keys     []markedKey
	marks    *vector.Vector
	distinct []bool
}

// markedKey is a column in which a change earns a row its mark.
type markedKey struct {
	position int
	mark     int64
	last     *vector.Vector
}

func newMarker(b *builder) *marker {
	m := &marker{marks: vector.New(types.Int.Type())}
	add := func(id expr.ColumnID, mark int64) {
		m.keys = append(m.keys, markedKey{slices.Index(b.input, id), mark, vector.New(b.columns.Fields[id].Type)})
	}
	if slices.ContainsFunc(b.window.Calls, mindsPeers) {
		for _, key := range b.window.OrderBy {
			add(key.Column, newPeers)
		}
	}
	for _, id := range b.window.PartitionBy {
		add(id, newPartition)
	}
	return m
}

func mindsPeers(call logical.WindowCall) bool {
	if call.Frame.Exclude == logical.ExcludeGroup || call.Frame.Exclude == logical.ExcludeTies || call.Reordered {
		return true
	}
	switch call.Name {
	case "row_number", "ntile", "lag", "lead":
		return false
	case "", "first_value", "last_value", "nth_value":
		return call.Frame.Unit != logical.Rows
	default:
		return true
	}
}

func (m *marker) mark(b *vector.Batch) *vector.Vector {
	isFirst := m.marks.Len() == 0
	m.marks.Reset(b.Len)
	marks, rows := m.marks.Words, vector.All(b.Len)
	clear(marks)
	m.distinct = vector.Resize(m.distinct, b.Len)
	for _, key := range m.keys {
		v := b.Columns[key.position]
		clear(m.distinct)
		m.distinct[0] = isFirst || !vector.Same(v, 0, key.last, 0)
		vector.MarkDistinct(m.distinct[1:], v, rows[1:], v, rows)
		for i, distinct := range m.distinct {
			marks[i] = max(marks[i], key.mark*types.BoolWord(distinct))
		}
		key.last.Reset(0)
		key.last.Append(v, rows[b.Len-1:])
	}
	if isFirst {
		marks[0] = newPartition
	}
	return m.marks
}

// layout places each row of the batch that is being evaluated. A partition or a group of peers whose
// end is not known ends with the rows that have arrived; lookahead sees to it that no call can tell.
type layout struct {
	// first is the number of the batch's first row.
	first            int64
	marks            []int64
	partition, peers []span
}

func (l *layout) advance(e extent, marks []int64, arrived int64) {
	l.first, l.marks = e.from, marks
	l.partition = l.spans(l.partition, newPartition, e.partitionEnd, arrived)
	l.peers = l.spans(l.peers, newPeers, e.peersEnd, arrived)
}

// spans replaces the last batch's spans by this one's, which start at marks of at least the given one.
func (l *layout) spans(spans []span, least, end, arrived int64) []span {
	var start int64
	if len(spans) > 0 {
		start = spans[len(spans)-1].from
	}
	if end == unknown {
		end = arrived
	}
	marks, first := l.marks, l.first
	spans = vector.Resize(spans, len(marks))[:len(marks)]
	for i, mark := range marks {
		start = max(start, (first+int64(i))*types.BoolWord(mark >= least))
		spans[i].from = start
	}
	for i := len(marks) - 1; i >= 0; i-- {
		spans[i].to = end
		end += (first + int64(i) - end) & -types.BoolWord(marks[i] >= least)
	}
	return spans
}

// lastPartition is the partition of the batch's last row.
func (l *layout) lastPartition() span { return l.partition[len(l.partition)-1] }
