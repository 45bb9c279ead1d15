package sqlgen

import "strings"

// A Query is SQL in which the parts that have a simpler form are marked.
type Query struct {
	marked string
}

// A marked part is: partStart, a tag, its text, partElse, its simpler form, partEnd.
// The tag is the kind of an expression, or clauseTag.
const (
	partStart = '\x01'
	partElse  = '\x02'
	partEnd   = '\x03'
	clauseTag = '-'
)

func part(tag byte, full, simpler string) string {
	return string([]byte{partStart, tag}) + full + string(partElse) + simpler + string(partEnd)
}

func optional(clause string) string { return part(clauseTag, clause, "") }

// SQL returns the text to run.
func (q Query) SQL() string {
	var sql strings.Builder
	for i := 0; i < len(q.marked); i++ {
		switch q.marked[i] {
		case partStart:
			i++
		case partElse:
			i += strings.IndexByte(q.marked[i:], partEnd)
		default:
			sql.WriteByte(q.marked[i])
		}
	}
	return sql.String()
}

// Shrink simplifies the query for as long as fails holds. Some of the queries
// that it tries are not valid.
func (q Query) Shrink(fails func(sql string) bool) Query {
	for before := ""; before != q.marked; {
		before = q.marked
		for at := 0; at < len(q.marked); at++ {
			if q.marked[at] != partStart {
				continue
			}
			for _, simpler := range q.simplify(at) {
				if fails(simpler.SQL()) {
					q, at = simpler, at-1
					break
				}
			}
		}
	}
	return q
}

// simplify replaces the part that starts at an index by its simpler form, and by
// each expression of its kind within it.
func (q Query) simplify(at int) []Query {
	middle, end := q.extent(at)
	with := func(text string) Query { return Query{q.marked[:at] + text + q.marked[end+1:]} }
	queries := []Query{with(q.marked[middle+1 : end])}
	tag := q.marked[at+1]
	for inner := at + 1; inner < middle && tag != clauseTag; inner++ {
		if q.marked[inner] == partStart && q.marked[inner+1] == tag {
			_, innerEnd := q.extent(inner)
			queries = append(queries, with(q.marked[inner:innerEnd+1]))
		}
	}
	return queries
}

// extent finds the partElse and the partEnd of the part that starts at an index.
func (q Query) extent(at int) (middle, end int) {
	for depth := 0; ; at++ {
		switch q.marked[at] {
		case partStart:
			depth++
		case partElse:
			middle = at
		case partEnd:
			depth--
			if depth == 0 {
				return middle, at
			}
		}
	}
}
