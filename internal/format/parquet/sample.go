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
	// sampledReach is how far into a row group a sample goes: about a first page.
	sampledReach = 16 << 10
	// largestSample is small because a sample is kept outside the pool, for the whole statement.
	largestSample = 2 << 20
)

var errLargeSample = errors.New("the values are too long for a sample")

// Sample returns at most limit rows from a few row groups of a request's one file. Which rows they
// are does not depend on the columns.
func Sample(ctx context.Context, env format.Env, request Request, limit int) (_ *vector.Batch, err error) {
	env = env.Quiet()
	s := newScan(env, request)
	s.sampled = max(limit/rowsPerSampledGroup, 1)
	defer func() { err = errors.Join(err, s.Close()) }()
	r, sample := s.NewReader().(*reader), vector.NewBatch(request.Types)
	for {
		if _, ok, err := r.Claim(ctx); !ok || err != nil {
			return sample, err
		}
		share := max(limit/min(s.sampled, len(r.footer.RowGroups)), 1)
		reach := int(min(r.left, sampledReach))
		stride := (reach + share - 1) / share
		for first, row := 0, 0; row < reach; {
			b, err := r.Next()
			if err != nil {
				return nil, err
			}
			var rows []int32
			for ; row < min(first+b.Len, reach); row += stride {
				rows = append(rows, int32(row-first))
			}
			sample.Append(b, rows)
			if sample.Size() > largestSample {
				return nil, errLargeSample
			}
			first += b.Len
		}
	}
}
