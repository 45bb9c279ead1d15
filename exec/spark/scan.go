package spark

import (
	"slices"

	"mrsql/catalog"
	"mrsql/internal/fault"
	"mrsql/internal/format/delimited"
)

// A task's portion is large enough for its start not to count, and small enough to balance and to redo.
const leastPortion, mostPortion = 16 << 20, 512 << 20

// scan runs a job over a table. Its tasks guess where their first records start; a file in which one
// guessed wrong is followed from its start, and the job runs again.
func (l *launcher) scan(j *job, t *catalog.Table) (*dataset, error) {
	size := l.SplitSize
	if size == 0 {
		size = min(max(t.Bytes/int64(2*l.slots), leastPortion), mostPortion)
	}
	portions := t.Portions(size)
	for {
		j.tasks = nil
		for _, p := range portions {
			j.tasks = append(j.tasks, &assignment{Portion: p})
		}
		d, err := l.submit(j)
		if err != nil {
			return nil, err
		}
		counted, failure := j.outcome(d)
		sure, wrong := checkSeams(portions[:counted], d.reports)
		switch last := counted - 1; {
		case wrong != nil:
			portions, err = l.settle(j, portions, wrong)
			if err != nil {
				return nil, err
			}
		case failure == nil:
			return d, l.Catalog.Replay(l.ctx, t, entriesOf(portions, sure, d.reports))
		case portions[last].Unsure && fault.KindOf(failure) != fault.Disproved: // that only starts the query again
			return nil, l.locate(j, sure[last], failure)
		default:
			return nil, failure
		}
	}
}

// checkSeams returns the portions as they truly start, or the files in which a task guessed otherwise.
func checkSeams(portions []catalog.Portion, reports []*report) (sure []catalog.Portion, wrong []int) {
	sure = slices.Clone(portions)
	for i, p := range portions {
		if !p.Unsure {
			continue
		}
		sure[i] = p.After(sure[i-1], reports[i-1].Witness.Seam)
		if reports[i].Witness.Seam.First != sure[i].Start && !slices.Contains(wrong, p.First) {
			wrong = append(wrong, p.First)
		}
	}
	return sure, wrong
}

// settle makes all portions of some files sure, with one task for each file.
func (l *launcher) settle(scan *job, portions []catalog.Portion, files []int) (settled []catalog.Portion, err error) {
	j := &job{stage: scan.stage, order: order{Route: route{Partitions: 1}, Exchanges: scan.Exchanges}}
	for _, file := range files {
		own := slices.DeleteFunc(slices.Clone(portions), func(p catalog.Portion) bool { return p.First != file })
		j.tasks = append(j.tasks, &assignment{Portion: own[0], Unsettled: own})
	}
	d, err := l.submit(j)
	if err == nil {
		_, err = j.outcome(d)
	}
	if err != nil {
		return nil, err
	}
	for _, p := range portions {
		if i := slices.Index(files, p.First); i < 0 {
			settled = append(settled, p)
		} else if p == j.tasks[i].Portion {
			settled = append(settled, d.reports[i].Settled...)
		}
	}
	return settled, nil
}

// locate runs a task that failed again, now that its lines can be numbered, for the sake of its message.
func (l *launcher) locate(j *job, sure catalog.Portion, failure error) error {
	j.tasks, j.Route.Enough = []*assignment{{Portion: sure}}, 0
	d, err := l.submit(j)
	if err == nil {
		_, err = j.outcome(d)
	}
	if err == nil {
		return failure
	}
	return err
}

// entriesOf returns what the tasks saw in their portions, placed in the whole table.
func entriesOf(portions, sure []catalog.Portion, reports []*report) (entries []delimited.Entry) {
	for i, p := range sure {
		for _, e := range reports[i].Witness.Entries {
			e.Shift(p.First, p.Lines-portions[i].Lines)
			entries = append(entries, e)
		}
	}
	return entries
}
