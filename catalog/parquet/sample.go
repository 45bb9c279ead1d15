package parquet

import (
	"context"
	"sync"

	"mrsql/catalog/source"
	"mrsql/catalog/stored"
	"mrsql/internal/fault"
	"mrsql/internal/format"
	"mrsql/internal/format/parquet"
	"mrsql/internal/types"
	"mrsql/internal/vector"
)

// Up to mostSamplers columns of a remote file are sampled at once, with samplerBytes of the budget for each.
const mostSamplers, samplerBytes = 8, 16 << 20

// LazySample reads a column only when it is asked for, and once. After an error there is no
// sample; the scan will meet the error again. labels are as in a parquet.Request.
func LazySample(ctx context.Context, env format.Env, file parquet.File, labels []parquet.Label) source.Sample {
	s := &sampler{env: env, file: file, labels: labels, columns: map[sampledColumn]*vector.Vector{}}
	return func(places []int, columnTypes []types.Type, limit int) *vector.Batch {
		wanted := make([]sampledColumn, len(places))
		for i, place := range places {
			wanted[i] = sampledColumn{place, limit, columnTypes[i]}
		}
		b := &vector.Batch{Len: int(min(file.Rows, int64(limit))), Columns: s.sample(ctx, wanted)}
		for _, column := range b.Columns {
			if column == nil {
				return vector.NewBatch(columnTypes)
			}
			b.Len = column.Len()
		}
		return b
	}
}

type sampler struct {
	env    format.Env
	file   parquet.File
	labels []parquet.Label

	mu      sync.Mutex
	columns map[sampledColumn]*vector.Vector
}

type sampledColumn struct {
	place, limit int
	t            types.Type
}

// sample returns the values of each column, or nil for one that cannot be read.
func (s *sampler) sample(ctx context.Context, wanted []sampledColumn) []*vector.Vector {
	s.mu.Lock()
	defer s.mu.Unlock()
	workers := 1
	if s.file.Remote {
		workers = int(min(max(s.env.Memory.Limit()/samplerBytes, 1), mostSamplers))
	}

	values := make([]*vector.Vector, len(wanted))
	source.InParallel(len(wanted), workers, func(i int) {
		var known bool
		values[i], known = s.columns[wanted[i]]
		if !known {
			values[i], _ = s.read(ctx, wanted[i]) // the scan reports it
		}
	})
	for i, column := range wanted {
		s.columns[column] = values[i]
	}
	return values
}

func (s *sampler) read(ctx context.Context, column sampledColumn) (_ *vector.Vector, err error) {
	defer fault.Recover(&err)
	file := s.file
	file.Columns = []parquet.Column{{Field: column.place}}
	request := parquet.Request{Files: []parquet.File{file}, Types: []types.Type{column.t}, NewCast: stored.NewCast, Labels: s.labels}
	sample, err := parquet.Sample(ctx, s.env, request, column.limit)
	if err != nil {
		return nil, err
	}
	return sample.Columns[0], nil
}
