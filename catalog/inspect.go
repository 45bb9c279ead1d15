package catalog

import (
	"context"
	"math"
	"slices"

	"mrsql/catalog/source"
	"mrsql/internal/fault"
	"mrsql/internal/storage/remote"
	"mrsql/internal/types"
	"mrsql/internal/vector"
)

const (
	// tableBudget is the bytes that are sampled of a table, shared by its files.
	tableBudget = 4 << 20
	// sampledFiles is how many files of a table keep their sample for the planner.
	sampledFiles = 16
	// filesPerWorker bounds the schemas that wait to be merged.
	filesPerWorker = 32
	// inspectorBytes is the memory that is allowed for one inspection, with its decompressor.
	inspectorBytes = 16 << 20
)

// inference is what inspecting a table's files came to.
type inference struct {
	table *Table
	// notices fail a strict statement, and remarks only inform.
	notices, remarks []string
	// samples holds those of some files, by name; rows, if set, stands for them all.
	samples map[string]source.Sample
	rows    *vector.Batch
	// sampleOf is set for a table whose files have not been opened. It returns a file's sample, or nil.
	sampleOf func(*File) source.Sample
	// again is set for an inference from the cache on disk. It inspects the files for their samples.
	again func() (*inference, error)
}

// inspect looks into all files of a table, at a sample of each or at the whole.
func (c *Catalog) inspect(ctx context.Context, e *entry, whole bool) (*inference, error) {
	share := tableBudget / max(len(e.files), 1)
	template := source.Inspection{
		Env: c.envFor(e, e.request.trusted, whole), Whole: whole, Declared: e.request.options.Declared,
		Budget: min(max(share, source.MinBudget), source.MaxBudget),
	}
	names := newTwins(&e.request.options)
	m, err := mergeFiles(ctx, e, template, names.add)
	if err == nil && m.headersInDoubt() {
		template.Headerless = true
		names = newTwins(&e.request.options)
		m, err = mergeFiles(ctx, e, template, names.add)
	}
	if err != nil {
		return nil, err
	}

	if settled, remarks := names.settle(e.request.name); settled != nil {
		m, err = mergeFiles(ctx, e, template, settled.rename)
		if err != nil {
			return nil, err
		}
		m.remarks = append(remarks, m.remarks...)
	}

	if m.open && !whole && m.lacksTypedColumn() {
		return c.inspect(ctx, e, true)
	}
	return m.finish(ctx, template.Env)
}

// mergeFiles shows each file's columns to visit, which may rename them, before it merges them.
func mergeFiles(ctx context.Context, e *entry, template source.Inspection, visit func([]source.Field)) (*merger, error) {
	m := newMerger(e)
	total := 1.0
	for _, file := range e.files {
		total += float64(file.Size)
	}
	threads := inspectors(template, e.files)
	for files := range slices.Chunk(e.files, template.Env.Threads*filesPerWorker) {
		schemas, failures := make([]*source.Schema, len(files)), make([]error, len(files))
		source.InParallel(len(files), threads, func(i int) {
			defer fault.Recover(&failures[i])
			schemas[i], failures[i] = e.request.inspectFile(ctx, template, files[i], total)
		})
		for i := range files {
			if failures[i] != nil {
				return nil, failures[i]
			}
			if schemas[i] != nil {
				visit(schemas[i].Fields)
			}
			if err := m.add(files[i], schemas[i]); err != nil {
				return nil, err
			}
		}
	}
	return m, nil
}

// inspectors returns how many files are inspected at once. A sample of a remote file is mostly waiting.
func inspectors(in source.Inspection, files []located) int {
	if in.Whole || len(files) == 0 || !remote.Serves(files[0].Info) {
		return in.Env.Threads
	}
	return max(in.Env.Threads, min(int(in.Env.Memory.Limit()/inspectorBytes), remote.RequestsAtOnce))
}

// inspectFile looks into one file, with its share of the workers by its share of the table's total bytes.
func (r *request) inspectFile(ctx context.Context, in source.Inspection, file located, total float64) (*source.Schema, error) {
	if err := context.Cause(ctx); err != nil {
		return nil, err
	}
	if file.Size == 0 && !file.named {
		return nil, nil
	}

	in.File = file.Info
	if !file.Stream {
		share := float64(in.Env.Threads) * float64(file.Size) / total
		in.Env.Threads = max(1, int(math.Ceil(share)))
	}
	for _, field := range r.options.Columns {
		if _, inFolder := folderValue(file.Name, field.Name); !inFolder {
			in.Columns = append(in.Columns, field.Name)
		}
	}
	return r.readers[file.format.Function].Inspect(remote.Knowing(ctx, file.Info), &in)
}

// sampled returns some files of t, and their samples.
func (o *inference) sampled(t *Table) (files []*File, samples []source.Sample) {
	stride := 1
	if o.sampleOf != nil {
		stride = len(t.Files)/sampledFiles + 1
	}
	for i := 0; i < len(t.Files) && len(files) < sampledFiles; i += stride {
		sample := o.samples[t.Files[i].Name]
		if o.sampleOf != nil {
			sample = o.sampleOf(&t.Files[i])
		}
		if sample != nil {
			files, samples = append(files, &t.Files[i]), append(samples, sample)
		}
	}
	return files, samples
}

// sample gathers rows from those files of t that kept some.
func (o *inference) sample(t *Table, positions []int) *vector.Batch {
	if o.rows != nil {
		return source.Project(o.rows, positions)
	}
	if o.again != nil {
		if inspected, err := o.again(); err == nil && slices.Equal(inspected.table.fields(), o.table.fields()) {
			return inspected.sample(t, positions)
		}
	}
	files, samples := o.sampled(t)
	out := vector.NewBatch(t.types(positions))
	for n, f := range files {
		var places []int
		var columnTypes []types.Type
		for _, position := range positions {
			if place, _ := t.origin(f, position); place >= 0 {
				places, columnTypes = append(places, place), append(columnTypes, t.Columns[position].Type)
			}
		}
		rows := samples[n](places, columnTypes, vector.BatchRows/len(files))
		own := rows.Columns
		for i, position := range positions {
			place, constant := t.origin(f, position)
			if place >= 0 {
				out.Columns[i].Append(own[0], vector.All(rows.Len))
				own = own[1:]
				continue
			}
			for row := range rows.Len {
				if place == source.PlaceOffset {
					constant = types.IntValue(f.Size * int64(row) / int64(rows.Len))
				}
				out.Columns[i].AppendValue(constant)
			}
		}
		out.Len += rows.Len
	}
	return out
}
