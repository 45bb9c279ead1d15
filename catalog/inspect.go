package catalog

import (
	"context"
	"math"
	"slices"
	"sync"
	"sync/atomic"

	"mrsql/internal/fault"
	"mrsql/internal/types"
	"mrsql/internal/vector"
)

const (
	// tableBudget is the bytes that are sampled of a table, shared by its files within these bounds.
	tableBudget = 4 << 20
	leastBudget = 8 << 10
	mostBudget  = 128 << 10
	// sampledFiles is how many files of a table keep their sample for the planner.
	sampledFiles = 16
	// filesPerWorker bounds the findings that wait to be merged.
	filesPerWorker = 32
)

// outcome is what inspecting a table's files came to.
type outcome struct {
	table   *Table
	notices []string
	// samples holds those of some files, by name; rows, if set, stands for them all.
	samples map[string]func(places []int, columnTypes []types.Type, limit int) *vector.Batch
	rows    *vector.Batch
}

// inspect looks into all files of a table, at a sample of each or at the whole.
func (c *Catalog) inspect(ctx context.Context, e *entry, whole bool) (*outcome, error) {
	template := probe{
		env: c.envFor(e, e.request.trusted, whole), options: &e.request.options, whole: whole,
		budget: min(max(tableBudget/max(len(e.files), 1), leastBudget), mostBudget),
	}
	names := newTwins(template.options)
	m, err := mergeFiles(ctx, e, template, names.add)
	if err == nil && m.headersInDoubt() {
		template.headerless = true
		names = newTwins(template.options)
		m, err = mergeFiles(ctx, e, template, names.add)
	}
	if err != nil {
		return nil, err
	}

	if settled, notices := names.settle(e.request.name); settled != nil {
		if m, err = mergeFiles(ctx, e, template, settled.rename); err != nil {
			return nil, err
		}
		m.notices = append(notices, m.notices...)
	}

	if m.open && !whole && m.lacksTypedColumn() {
		return c.inspect(ctx, e, true)
	}
	return m.finish(ctx, template.env)
}

// mergeFiles shows each file's columns to visit, which may rename them, before it merges them.
func mergeFiles(ctx context.Context, e *entry, template probe, visit func([]foundColumn)) (*merger, error) {
	m := newMerger(e)
	total := 1.0
	for _, file := range e.files {
		total += float64(file.Size)
	}
	threads := template.env.Threads
	for files := range slices.Chunk(e.files, threads*filesPerWorker) {
		findings, failures := make([]*finding, len(files)), make([]error, len(files))
		inParallel(len(files), threads, func(i int) {
			defer fault.Recover(&failures[i])
			p := template
			if p.file = files[i].Info; !p.file.Stream {
				p.env.Threads = max(1, int(math.Ceil(float64(threads)*float64(p.file.Size)/total)))
			}
			if failures[i] = context.Cause(ctx); failures[i] == nil && (p.file.Size > 0 || files[i].named) {
				findings[i], failures[i] = files[i].format.inspect(ctx, &p)
			}
		})
		for i := range files {
			if failures[i] != nil {
				return nil, failures[i]
			}
			if findings[i] != nil {
				visit(findings[i].columns)
			}
			if err := m.add(files[i], findings[i]); err != nil {
				return nil, err
			}
		}
	}
	return m, nil
}

// inParallel calls do for each number below n.
func inParallel(n, workers int, do func(i int)) {
	workers = min(workers, n)
	var next atomic.Int64
	work := func() {
		for i := int(next.Add(1)) - 1; i < n; i = int(next.Add(1)) - 1 {
			do(i)
		}
	}
	var group sync.WaitGroup
	for range workers - 1 {
		group.Go(work)
	}
	work()
	group.Wait()
}

// sample gathers rows from those files of t that kept some.
func (o *outcome) sample(t *Table, positions []int) *vector.Batch {
	if o.rows != nil {
		return project(o.rows, positions)
	}
	var files []*File
	for i := range t.Files {
		if o.samples[t.Files[i].Name] != nil && len(files) < sampledFiles {
			files = append(files, &t.Files[i])
		}
	}
	out := vector.NewBatch(t.types(positions))
	for _, f := range files {
		var places []int
		var columnTypes []types.Type
		for _, position := range positions {
			if place, _ := t.source(f, position); place >= 0 {
				places, columnTypes = append(places, place), append(columnTypes, t.Columns[position].Type)
			}
		}
		rows := o.samples[f.Name](places, columnTypes, vector.BatchRows/len(files))
		own := rows.Columns
		for i, position := range positions {
			place, constant := t.source(f, position)
			if place >= 0 {
				out.Columns[i].Append(own[0], vector.All(rows.Len))
				own = own[1:]
				continue
			}
			for row := range rows.Len {
				if place == placeOffset {
					constant = types.IntValue(f.Size * int64(row) / int64(rows.Len))
				}
				out.Columns[i].AppendValue(constant)
			}
		}
		out.Len += rows.Len
	}
	return out
}
