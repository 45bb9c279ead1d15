package parquet

import (
	"context"
	"fmt"

	"mrsql/internal/format/sieve"
	"mrsql/internal/vector"
)

type reader struct {
	scan *scan
	// ctx is that of the claim, and ends a long spill.
	ctx         context.Context
	memory      *workspace
	batchMemory buffers
	spill       spillFile

	split
	// left counts the rows of the split that are still to be read.
	left    int64
	size    batchSize
	columns []column
	levels  []int32
	// current is the column that an error belongs to.
	current *column

	sieve *sieve.Sieve
	// rows counts those of the present batch before the sieve.
	rows int
	// live are those of them that are not deleted.
	live []int32
	// batch is given out whole, or in parts if its texts are long. So many of its rows have been given.
	batch *vector.Batch
	part  *vector.Batch
	given int
	// texts are the columns of batch that may be long.
	texts []*vector.Vector
}

func newReader(s *scan) *reader {
	r := &reader{
		scan:    s,
		memory:  newWorkspace(&s.memory),
		spill:   spillFile{fs: s.env.FS},
		columns: make([]column, len(s.Types)),
		levels:  make([]int32, vector.BatchRows),
		sieve:   sieve.Open(s.Types),
		batch:   &vector.Batch{},
	}
	r.batchMemory.workspace = r.memory
	for i := range r.columns {
		r.columns[i].pageMemory.workspace = r.memory
		r.columns[i].pieceMemory.workspace = r.memory
	}
	return r
}

// Sift implements sieve.Reader.
func (r *reader) Sift(s *sieve.Sieve) { r.sieve = s }

func (r *reader) Claim(ctx context.Context) (number int, ok bool, err error) {
	r.ctx = ctx
	r.left = 0
	r.given = r.batch.Len
	r.spill.size = 0
	r.split, err = r.scan.take(ctx, r.split)
	if err != nil || r.input == nil {
		return r.number, err != nil, err
	}

	for i := range r.columns {
		r.current = &r.columns[i]
		if err := r.openColumn(r.current, r.request.Columns[i], r.scan.Types[i]); err != nil {
			return r.number, true, r.located(err)
		}
	}

	if r.sieveExcludes() {
		return r.number, true, nil
	}
	r.left = r.group.NumRows
	r.size = sizeBatches(r.scan.env, r.group, r.columns)
	r.batchMemory.growTo(min(int64(r.size.rows), r.left) * int64(r.size.leaves) * bytesPerCell)
	return r.number, true, nil
}

func (r *reader) located(err error) error {
	return r.explain(fmt.Sprintf(", column %q in row group %d", r.current.name, r.ordinal), err)
}

func (r *reader) Next() (*vector.Batch, error) {
	if r.given < r.batch.Len {
		return r.nextPart(), nil
	}
	if r.left == 0 {
		return nil, nil
	}

	if err := r.read(); err != nil {
		r.left = 0
		r.given = r.batch.Len
		return nil, err
	}
	if r.left == 0 || r.left+int64(r.rows) == r.group.NumRows {
		if err := r.checkVersion(); err != nil {
			return nil, err
		}
	}

	r.given = 0
	return r.nextPart(), nil
}

// read fills the batch.
func (r *reader) read() error {
	if err := r.prepareColumns(); err != nil {
		return r.located(err)
	}
	r.left -= int64(r.rows)
	batch, err := r.sift()
	if err != nil {
		return err
	}

	r.batch = batch
	r.texts = r.texts[:0]
	for i := range r.columns {
		if c := &r.columns[i]; !c.decoded {
			c.skip(r.rows)
		}
	}
	for i, number := range r.sieve.Output() {
		if batch.Len > 0 && batch.Columns[i].Type.HasSpans() && r.columns[number].mayExceed(batch.Len, r.size.columnBytes) {
			r.texts = append(r.texts, batch.Columns[i])
		}
	}
	return nil
}

// sift returns those of the prepared rows that pass.
func (r *reader) sift() (*vector.Batch, error) {
	if r.dictionariesExclude() {
		return &vector.Batch{}, nil
	}
	if r.request.Deleted == nil {
		return r.sieve.Read(r, r.rows)
	}

	r.live = r.request.Deleted.AppendOthers(r.live[:0], r.firstRow(), r.rows)
	if len(r.live) == 0 {
		return &vector.Batch{}, nil
	}
	return r.sieve.ReadAmong(r, r.live)
}

// firstRow returns the number in the file of the present batch's first row.
func (r *reader) firstRow() int64 { return r.endRow - r.left - int64(r.rows) }

// prepareColumns sets the rows of the next batch. It ends where the first page or piece does, so that texts can stay in those.
func (r *reader) prepareColumns() (err error) {
	defer recoverDamage(&err)

	r.rows = int(min(r.left, int64(r.size.rows)))
	for i := range r.columns {
		r.current = &r.columns[i]
		r.current.decoded = false
		if r.current.shape == nil {
			continue
		}
		ready, err := r.prepare(r.current)
		if err != nil {
			return err
		}
		r.rows = min(r.rows, ready)
	}
	return nil
}

// Decode implements sieve.Source.
func (r *reader) Decode(column int, rows []int32) (*vector.Vector, error) {
	r.current = &r.columns[column]
	r.current.decoded = true
	values, err := r.readColumn(r.current, r.rows, rows)
	if err != nil {
		return nil, r.located(err)
	}
	return values, nil
}

// nextPart returns as many of the batch's next rows as fit its bytes.
func (r *reader) nextPart() *vector.Batch {
	from := r.given
	r.given = endWithin(r.texts, from, r.batch.Len, r.size.bytes)
	if r.given-from == r.batch.Len {
		return r.batch
	}

	if r.part == nil {
		r.part = vector.NewBatch(r.batch.Types())
	}
	r.part.Slice(r.batch, from, r.given)
	return r.part
}
