package window

import "mrsql/internal/vector"

// reader reads the rows of a tape that count.
type reader struct {
	rows *cursor
	// counted is nil if all do.
	counted *cursor

	selection []int32
	dense     *vector.Batch
}

func newReader(rows, counted *tape) *reader {
	r := &reader{rows: rows.cursor(), dense: vector.NewBatch(rows.types)}
	if counted != nil {
		r.counted = counted.cursor()
	}
	return r
}

func (a *aggregation) reader() *reader { return newReader(a.args, a.counted) }

// scan visits, a chunk at a time, those of the given rows that count. They are a selection of the
// batch r.rows.batch, whose first row is r.rows.from.
func (r *reader) scan(rows span, visit func(selection []int32) error) error {
	for rows.from < rows.to {
		selection, err := r.rows.next(rows)
		if err != nil {
			return err
		}
		if r.counted != nil {
			selection, err = r.filter(rows.from, selection)
			rows.from = min(r.rows.to, r.counted.to)
		} else {
			rows.from = r.rows.to
		}
		if err == nil && len(selection) > 0 {
			err = visit(selection)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// filter picks among consecutive rows, as far as one chunk of counted goes.
func (r *reader) filter(first int64, selection []int32) ([]int32, error) {
	i, err := r.counted.seek(first)
	if err != nil {
		return nil, err
	}
	counts := r.counted.batch.Columns[0].Words[i:]
	r.selection = vector.Resize(r.selection, len(selection))
	n := 0
	for k, row := range selection[:min(len(selection), len(counts))] {
		r.selection[n] = row
		n += int(counts[k])
	}
	return r.selection[:n], nil
}

// columns returns just the rows that scan is visiting.
func (r *reader) columns(selection []int32) []*vector.Vector {
	if len(selection) == r.rows.batch.Len {
		return r.rows.batch.Columns
	}
	r.dense.Gather(r.rows.batch, selection)
	return r.dense.Columns
}

// values visits the first argument wherever it is not NULL, in the spelling of its type.
func (r *reader) values(rows span, buffer *[]byte, visit func(value []byte) error) error {
	return r.scan(rows, func(selection []int32) error {
		v := r.rows.batch.Columns[0]
		spelling := spellingOf(v.Type)
		for _, i := range selection {
			if v.IsNull(int(i)) {
				continue
			}
			*buffer = spelling.spell((*buffer)[:0], v, int(i))
			if err := visit(*buffer); err != nil {
				return err
			}
		}
		return nil
	})
}
