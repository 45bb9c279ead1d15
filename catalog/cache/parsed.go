package cache

import (
	"context"

	"mrsql/internal/fault"
	"mrsql/internal/format"
	"mrsql/internal/format/sieve"
	"mrsql/internal/types"
	"mrsql/internal/vector"
)

// parsedRows puts the batches of a reader of the files through a sieve.
type parsedRows struct {
	reader format.Reader
	// pending, if not nil, comes before the reader's next batch.
	pending, current *vector.Batch
	chosen           *vector.Batch
}

func newParsedRows(reader format.Reader, columnTypes []types.Type) *parsedRows {
	return &parsedRows{reader: reader, chosen: vector.NewBatch(columnTypes)}
}

func (p *parsedRows) claim(ctx context.Context) (split int, ok bool, err error) {
	p.pending = nil
	return p.reader.Claim(ctx)
}

// skip reads past the table's first rows, and returns the split in which the next one is.
func (p *parsedRows) skip(ctx context.Context, rows int64) (split int, err error) {
	for {
		split, ok, err := p.reader.Claim(ctx)
		if err != nil {
			return split, err
		}
		if !ok {
			return split, fault.New(fault.Data, "a file changed while it was being read; run the query again")
		}
		rows, err = p.skipInSplit(rows)
		if err != nil || p.pending != nil {
			return split, err
		}
	}
}

func (p *parsedRows) skipInSplit(rows int64) (left int64, err error) {
	for {
		b, err := p.reader.Next()
		if b == nil || err != nil {
			return rows, err
		}
		if int64(b.Len) > rows {
			p.pending = vector.NewBatch(b.Types())
			p.pending.Slice(b, int(rows), b.Len)
			return 0, nil
		}
		rows -= int64(b.Len)
	}
}

func (p *parsedRows) next(s *sieve.Sieve) (_ *vector.Batch, err error) {
	p.current, p.pending = p.pending, nil
	if p.current == nil {
		p.current, err = p.reader.Next()
	}
	if p.current == nil || p.current.Len == 0 || err != nil {
		return p.current, err
	}
	return s.Read(p, p.current.Len)
}

// Decode implements sieve.Source.
func (p *parsedRows) Decode(column int, rows []int32) (*vector.Vector, error) {
	if len(rows) == p.current.Len {
		return p.current.Columns[column], nil
	}
	chosen := p.chosen.Columns[column]
	chosen.Gather(p.current.Columns[column], rows)
	return chosen, nil
}
