package expr

import (
	"slices"

	"mrsql/internal/fault"
	"mrsql/internal/function"
	"mrsql/internal/types"
	"mrsql/internal/vector"
	"mrsql/internal/wordloop"
)

// iteration runs a lambda on batches of elements, which come from any number of rows.
type iteration struct {
	// body is the root of the lambda's own program, whose buffers count with those of the program around it.
	body     *scope
	list     *node
	captured []*node
	// columns are the lambda's input, in the order of their IDs.
	columns []*buffer
	batch   vector.Batch
	// owners holds the row that each element of the batch comes from.
	owners []int32
}

func (s *scope) newIteration(e *Expr) *iteration {
	it := &iteration{list: s.compile(e.Args[0])}
	columnTypes := []types.Type{e.Args[0].Type.Element(), types.Int.Type(), e.Type}
	for _, arg := range e.captured() {
		it.captured = append(it.captured, s.compile(arg))
		columnTypes = append(columnTypes, arg.Type)
	}

	var input []ColumnID
	for i, t := range columnTypes {
		column := s.newBuffer(t)
		input = append(input, ElementColumn+ColumnID(i))
		it.columns = append(it.columns, column)
		it.batch.Columns = append(it.batch.Columns, &column.Vector)
	}
	it.body = newRoot(input)
	it.body.buffers = s.buffers
	return it
}

func (it *iteration) column(id ColumnID) *vector.Vector { return &it.columns[id-ElementColumn].Vector }

// begin starts a batch of at most n elements.
func (it *iteration) begin(n int) {
	it.owners = it.owners[:0]
	it.column(ElementColumn).Reset(n)
	it.column(indexColumn).Reset(n)
}

// run computes the lambda's nodes for the batch.
func (it *iteration) run() error {
	it.batch.Len = len(it.owners)
	it.column(ElementColumn).Truncate(it.batch.Len)
	it.column(indexColumn).Truncate(it.batch.Len)
	for i, value := range it.captured {
		it.column(firstCaptured+ColumnID(i)).Gather(value.out, it.owners)
	}
	for _, column := range it.columns {
		if err := it.body.count(column); err != nil {
			return err
		}
	}
	return it.body.runBatch(&it.batch)
}

// transformation is the step of a Transform.
type transformation struct {
	*iteration
	// where is nil if all elements are kept.
	where *node
	value branch
	kept  []int32
}

func (s *scope) transform(e *Expr) *node {
	t := &transformation{iteration: s.newIteration(e)}
	if e.Lambda.Where != nil {
		t.where = t.body.compile(e.Lambda.Where)
	}
	t.value = t.body.branch(e.Lambda.Body, t.where == nil)
	s.fail(t.body.finish())
	return s.add(e.Type, t.fill)
}

func (t *transformation) fill(out *vector.Vector, n int) error {
	lists := t.list.out
	out.Reset(n)
	clear(out.Words)
	if lists.Nulls != nil {
		copy(out.MakeNulls(), lists.Nulls)
	}

	// An element takes at least a byte, so a few short lists need no whole batch.
	size := 0
	for _, span := range lists.Words {
		size += vector.SpanLength(span)
	}
	size = min(size, vector.BatchRows)

	elements, indexes := t.column(ElementColumn), t.column(indexColumn)
	t.begin(size)
	for row := range n {
		rest := lists.Words[row]
		for taken := 0; vector.SpanLength(rest) > 0; {
			var count int
			count, rest = elements.CutElements(len(t.owners), size, lists.Data, rest)
			for range count {
				taken++
				indexes.Words[len(t.owners)] = int64(taken)
				t.owners = append(t.owners, int32(row))
			}
			if len(t.owners) < size {
				continue
			}
			if err := t.flush(out); err != nil {
				return err
			}
			t.begin(size)
		}
	}
	return t.flush(out)
}

// flush appends the values of the batch's elements to their rows of out. Rows come in order, so each grows at the end of the text.
func (t *transformation) flush(out *vector.Vector) error {
	if len(t.owners) == 0 {
		return nil
	}
	elements := t.column(ElementColumn)
	elements.Truncate(len(t.owners))
	elements.OpenElements(t.list.out.Data)
	if err := t.run(); err != nil {
		return err
	}
	kept := vector.All(len(t.owners))
	if t.where != nil {
		t.kept = vector.Resize(t.kept, len(kept))
		kept = wordloop.Select(t.kept, kept, t.where.out.Words, 1, 1)
	}
	if len(kept) == 0 {
		return nil
	}
	values, at, err := t.value.eval(kept)
	if err != nil {
		return err
	}

	for i, element := range kept {
		row := t.owners[element]
		start := len(out.Data) - vector.SpanLength(out.Words[row])
		out.Data = values.AppendElement(out.Data, int(at[i]))
		if len(out.Data) > out.TextLimit() {
			return function.ErrNoRoom
		}
		out.Words[row] = vector.Span(start, len(out.Data)-start)
	}
	return nil
}

// reduction is the step of a Reduce. It goes in rounds, each of which takes one element from every row that has one left.
type reduction struct {
	*iteration
	// seed is nil if the first element is the seed.
	seed  *node
	value *node
	// rests holds what is left of each row's list.
	rests [][]byte
	// next takes the accumulators of the next round, while the values that they are copied from may borrow the present ones.
	next           *buffer
	open, openRows []int32
}

func (s *scope) reduce(e *Expr) *node {
	r := &reduction{iteration: s.newIteration(e), next: s.newBuffer(e.Type)}
	if e.Lambda.Seeded {
		r.seed = s.compile(e.Args[1])
	}
	r.value = r.body.compile(e.Lambda.Body)
	s.fail(r.body.finish())
	return s.add(e.Type, r.fill)
}

func (r *reduction) fill(out *vector.Vector, n int) error {
	out.ResetNull(n)
	r.rests = slices.Grow(r.rests[:0], n)[:n]
	defer clear(r.rests)

	values, err := r.start(n)
	if err != nil {
		return err
	}
	for index := 1 + types.BoolWord(r.seed == nil); ; index++ {
		if err := r.settle(out, values); err != nil || len(r.openRows) == 0 {
			return err
		}
		r.begin(len(r.openRows))
		for _, row := range r.openRows {
			r.rests[row] = r.take(row, index, r.rests[row])
		}
		if err := r.run(); err != nil {
			return err
		}
		values = r.value.out
	}
}

// take adds the first element of a row's list to the batch, and returns the rest of the list.
func (r *reduction) take(row int32, index int64, list []byte) []byte {
	at := len(r.owners)
	r.owners = append(r.owners, row)
	r.column(indexColumn).Words[at] = index
	return r.column(ElementColumn).ReadElement(at, list)
}

// start makes owners the rows whose list is not NULL, and returns their seeds.
func (r *reduction) start(n int) (*vector.Vector, error) {
	lists := r.list.out
	r.begin(n)
	for row := range n {
		r.rests[row] = lists.Bytes(row)
		switch {
		case lists.IsNull(row):
		case r.seed != nil:
			r.owners = append(r.owners, int32(row))
		case len(r.rests[row]) == 0:
			return nil, fault.New(fault.Data, "list_reduce of an empty list has no value; give an initial value as its third argument")
		default:
			r.rests[row] = r.take(int32(row), 1, r.rests[row])
		}
	}
	if r.seed == nil {
		return r.column(ElementColumn), nil
	}
	seeds := r.column(accumulatorColumn)
	seeds.Gather(r.seed.out, r.owners)
	return seeds, nil
}

// settle gives the owners that have no element left their value, and makes the values of the others their accumulators.
func (r *reduction) settle(out, values *vector.Vector) error {
	r.open, r.openRows = r.open[:0], r.openRows[:0]
	for i, row := range r.owners {
		if len(r.rests[row]) > 0 {
			r.open = append(r.open, int32(i))
			r.openRows = append(r.openRows, row)
			continue
		}
		out.CopyRow(int(row), values, i)
		if len(out.Data) > out.TextLimit() {
			return function.ErrNoRoom
		}
	}

	r.next.Reset(len(r.open))
	r.body.allow(r.next)
	if err := place(&r.next.Vector, vector.All(len(r.open)), values, r.open); err != nil {
		return err
	}
	accumulators := r.columns[accumulatorColumn-ElementColumn]
	*accumulators, *r.next = *r.next, *accumulators
	return nil
}
