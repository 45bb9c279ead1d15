package spark

import (
	"slices"

	"mrsql/catalog"
	"mrsql/catalog/source"
	"mrsql/internal/fault"
	"mrsql/internal/format/delimited"
)

// A task's shard is large enough for its start not to count, and small enough to balance and to redo.
const leastShard, mostShard = 16 << 20, 512 << 20

// scan runs a job over a table. Its tasks guess where their first records start; a file in which one
// guessed wrong is followed from its start, and the job runs again.
func (l *launcher) scan(j *job, t *catalog.Table) (*dataset, error) {
	if l.Storage.Confined {
		if err := l.Catalog.CheckAccess(l.ctx, t); err != nil {
			return nil, err
		}
	}

	size := l.SplitSize
	if size == 0 {
		size = min(max(t.Bytes/int64(2*l.slots), leastShard), mostShard)
	}
	shards := t.Shards(size)
	for {
		j.tasks = nil
		for _, p := range shards {
			j.tasks = append(j.tasks, &assignment{Shard: p})
		}
		d, err := l.submit(j)
		if err != nil {
			return nil, err
		}
		counted, failure := j.outcome(d)
		sure, wrong := checkSeams(shards[:counted], d.reports)
		switch last := counted - 1; {
		case wrong != nil:
			shards, err = l.settle(j, shards, wrong)
			if err != nil {
				return nil, err
			}
		case failure == nil:
			return d, l.Catalog.Replay(l.ctx, t, entriesOf(shards, sure, d.reports))
		case shards[last].Unsure && fault.KindOf(failure) != fault.Disproved: // that only starts the query again
			return nil, l.locate(j, sure[last], failure)
		default:
			return nil, failure
		}
	}
}

// checkSeams returns the shards as they truly start, or the files in which a task guessed otherwise.
func checkSeams(shards []source.Shard, reports []*report) (sure []source.Shard, wrong []int) {
	sure = slices.Clone(shards)
	for i, p := range shards {
		if !p.Unsure {
			continue
		}
		sure[i] = p.After(sure[i-1], reports[i-1].Scanned.Seam)
		if reports[i].Scanned.Seam.First != sure[i].Start && !slices.Contains(wrong, p.First) {
			wrong = append(wrong, p.First)
		}
	}
	return sure, wrong
}

// settle makes all shards of some files sure, with one task for each file.
func (l *launcher) settle(scan *job, shards []source.Shard, files []int) (settled []source.Shard, err error) {
	j := &job{stage: scan.stage, order: order{Route: route{Partitions: 1}, Exchanges: scan.Exchanges}}
	for _, file := range files {
		own := slices.DeleteFunc(slices.Clone(shards), func(p source.Shard) bool { return p.First != file })
		j.tasks = append(j.tasks, &assignment{Shard: own[0], Unsettled: own})
	}
	d, err := l.submit(j)
	if err == nil {
		_, err = j.outcome(d)
	}
	if err != nil {
		return nil, err
	}
	for _, p := range shards {
		if i := slices.Index(files, p.First); i < 0 {
			settled = append(settled, p)
		} else if p == j.tasks[i].Shard {
			settled = append(settled, d.reports[i].Settled...)
		}
	}
	return settled, nil
}

// locate runs a task that failed again, now that its lines can be numbered, for the sake of its message.
func (l *launcher) locate(j *job, sure source.Shard, failure error) error {
	j.tasks, j.Route.Enough = []*assignment{{Shard: sure}}, 0
	d, err := l.submit(j)
	if err == nil {
		_, err = j.outcome(d)
	}
	if err == nil {
		return failure
	}
	return err
}

// entriesOf returns what the tasks saw in their shards, placed in the whole table.
func entriesOf(shards, sure []source.Shard, reports []*report) (entries []delimited.Entry) {
	for i, p := range sure {
		for _, e := range reports[i].Scanned.Entries {
			e.Shift(p.First, p.Lines-shards[i].Lines)
			entries = append(entries, e)
		}
	}
	return entries
}
