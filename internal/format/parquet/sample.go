package parquet

import (
	"context"
	"errors"

	"mrsql/internal/format"
	"mrsql/internal/vector"
)

const (
	// rowsPerSampledGroup is the least that is worth decompressing a page of another row group for.
	rowsPerSampledGroup = 512
	// sampledReach is how far into a row group a sample goes.
	sampledReach = 4 << 10
	// stretchRows are taken in a row, so that a column whose equal values lie together shows it.
	stretchRows = 16
	// largestSample is small because a sample is kept outside the pool, for the whole statement.
	largestSample = 2 << 20
)

var errLargeSample = errors.New("the values are too long for a sample")

// Sample returns at most limit rows from a few row groups of a request's one file. Which rows they
// are does not depend on the columns.
func Sample(ctx context.Context, env format.Env, request Request, limit int) (*vector.Batch, error) {
	s := newScan(env.Quiet(), request)
	s.reach = sampledReach
	sample, err := s.sample(ctx, limit)
	if err == nil || errors.Is(err, errLargeSample) {
		return sample, err
	}
	// The start of a page may have held fewer rows than its size promised.
	return newScan(env.Quiet(), request).sample(ctx, limit)
}

func (s *scan) sample(ctx context.Context, limit int) (_ *vector.Batch, err error) {
	s.sampled = max(limit/rowsPerSampledGroup, 1)
	defer func() { err = errors.Join(err, s.Close()) }()
	r, sample := s.NewReader().(*reader), vector.NewBatch(s.Types)
	for {
		if _, ok, err := r.Claim(ctx); !ok || err != nil {
			return sample, err
		}
		share := max(limit/min(s.sampled, len(r.metadata.RowGroups)), 1)
		reach := int(min(r.left, sampledReach))
		stride := (reach + share - 1) / share
		stretch := min(stretchRows, share)
		for first := 0; first < reach; {
			b, err := r.Next()
			if err != nil {
				return nil, err
			}
			var rows []int32
			for row := first; row < min(first+b.Len, reach) && sample.Len+len(rows) < limit; row++ {
				if row/stretch%stride == 0 {
					rows = append(rows, int32(row-first))
				}
			}
			sample.Append(b, rows)
			if sample.Size() > largestSample {
				return nil, errLargeSample
			}
			first += b.Len
		}
	}
}
