package spark

import (
	"context"
	"time"

	"mrsql/exec"
	"mrsql/exec/sequence"
	"mrsql/internal/fault"
	"mrsql/plan/stage"
)

const (
	// inputPerPartition is the bytes of all tables for each partition of a shuffle, up to mostPartitions.
	inputPerPartition, mostPartitions = 256 << 20, 4096
	// rangeBytes is the size of a range of a total order, and so of a partitioned COPY's task.
	rangeBytes = 128 << 20
	// An exchange that is estimated at up to smallExchange has one partition.
	smallExchange = 64 << 10
)

// job is a Job in the making.
type job struct {
	order
	stage  *stage.Stage
	tasks  []*assignment
	inputs [][]int
}

// runJob runs a stage whose joins are all broadcast.
func (l *launcher) runJob(s *stage.Stage) error {
	started := time.Now()
	l.progress.Label = s.Label()
	j := &job{stage: s, order: order{Route: l.route(s.Output), Exchanges: map[int]stage.ExchangeID{}}}
	x := l.plan.Exchanges[s.Output]
	if needed := sequence.Needed(x.Limit); needed >= 0 && x.Arrangement == stage.InOrder {
		j.Route.Enough = needed - l.exchanges[s.Output].rows()
		if j.Route.Enough <= 0 {
			return nil
		}
	}
	d, err := l.runTasks(j)
	if err != nil {
		return err
	}
	stats := &stage.Stats{Rows: make([]int64, len(s.Operators)+1)}
	for _, r := range d.reports {
		stats.Add(&r.Stats)
		l.report.PeakMemory = max(l.report.PeakMemory, r.Peak)
		for _, notice := range r.Notices {
			l.Notify(notice)
		}
		for _, remark := range r.Remarks {
			l.Inform(remark)
		}
		for _, name := range r.Files {
			if err := l.Folder.Adopt(name); err != nil {
				return unseen("the launcher", "what the executors wrote", err)
			}
		}
	}
	if _, bytes := d.size(); s.Output != stage.Result {
		stats.Shuffled = bytes
	} else if j.Folder != nil {
		l.filed += stats.Written
	}
	stats.Elapsed = time.Since(started)
	l.report.Stats[s] = stats
	l.exchanges[s.Output] = append(l.exchanges[s.Output], d)
	return nil
}

// route returns the way into an exchange. A total order first goes by task, until its keys are known.
func (l *launcher) route(id stage.ExchangeID) route {
	x := l.plan.Exchanges[id]
	small := x.Bytes <= smallExchange && l.plan.Settings.Reducers == 0
	switch {
	case id == stage.Result, x.Arrangement == stage.InOrder && x.Limit == nil:
		return route{ByTask: true}
	case x.Arrangement == stage.Sorted && len(x.Keys) == 0 && x.Limit == nil && !small:
		return route{ByTask: true, Order: exec.OrderOf(x)}
	case len(x.Keys) == 0, x.Combine && small:
		return route{Partitions: 1}
	}
	return route{Partitions: l.partitions, Keys: stage.Positions(x.Keys, exec.CarriedColumns(x)), NullAware: l.nullAware[id]}
}

func (l *launcher) runTasks(j *job) (*dataset, error) {
	givesResult := j.stage.Output == stage.Result && l.plan.Exchanges[stage.Result].Limit == nil
	if givesResult && l.Folder != nil && !l.Folder.NeedsSort() {
		j.Folder = l.Folder.Share()
	}
	switch source := j.stage.Source.(type) {
	case *stage.Scan:
		return l.scan(j, source.Table)
	case *stage.Values:
		j.tasks = []*assignment{{}}
	case *stage.ShuffleJoin:
		l.assign(j, false, source.Probe, source.Join.Build)
	case *stage.Reduce:
		l.assign(j, false, source.Exchange)
		ungrouped := len(l.plan.Exchanges[source.Exchange].Keys) == 0
		if ungrouped && l.exchanges[source.Exchange].rows() == 0 {
			j.tasks, j.inputs = []*assignment{{}}, nil // even no rows are one group
		}
	case *stage.Read:
		if err := l.cutIntoRanges(source.Exchange); err != nil {
			return nil, err
		}
		x := l.plan.Exchanges[source.Exchange]
		l.assign(j, x.Arrangement == stage.InOrder && x.Limit == nil, source.Exchange)
		if j.stage.Output == stage.Result && l.Folder != nil && x.Arrangement == stage.Sorted {
			j.Folder = l.Folder.Share()
		}
	}
	d, err := l.submit(j)
	if err != nil {
		return nil, err
	}
	_, err = j.outcome(d)
	return d, err
}

// outcome returns how many of the tasks count, and the fault of the last of them. Those do not count
// that follow a fault, or the last row that a limit needs.
func (j *job) outcome(d *dataset) (counted int, err error) {
	var rows int64
	for i, r := range d.reports {
		rows += r.Stats.Written
		if j.Route.Enough > 0 && rows >= j.Route.Enough {
			return i + 1, nil
		}
		if r.Fault != nil {
			return i + 1, r.Fault
		}
	}
	return len(d.reports), nil
}

// assign makes a task for each partition of the exchanges that has rows. If they are read apart, the
// datasets follow one another; else a task reads its partition of all.
func (l *launcher) assign(j *job, apart bool, ids ...stage.ExchangeID) {
	var groups [][]*dataset
	for _, id := range ids {
		for _, d := range l.exchanges[id] {
			if d.empty() {
				continue
			}
			j.Exchanges[d.id] = id
			if apart || groups == nil {
				groups = append(groups, nil)
			}
			groups[len(groups)-1] = append(groups[len(groups)-1], d)
		}
	}
	for _, group := range groups {
		tasks := make([]*assignment, group[0].partitions+1)
		var input []int
		for _, d := range group {
			input = append(input, d.id)
			for p, rows := range d.rows {
				if rows == 0 {
					continue
				}
				if tasks[p] == nil {
					tasks[p] = &assignment{}
				}
				tasks[p].expect(j.Exchanges[d.id], rows, d.bytes[p])
			}
		}
		j.tasks = append(j.tasks, tasks...)
		j.inputs = append(j.inputs, input)
	}
}

func (a *assignment) expect(id stage.ExchangeID, rows, bytes int64) {
	if a.Rows == nil {
		a.Rows = map[stage.ExchangeID]int64{}
		a.Bytes = map[stage.ExchangeID]int64{}
	}
	a.Rows[id] += rows
	a.Bytes[id] += bytes
}

// cutIntoRanges shuffles an exchange with a total order once more, now that its keys are sampled.
func (l *launcher) cutIntoRanges(id stage.ExchangeID) error {
	way := l.route(id)
	if way.Order == nil || l.ranged[id] {
		return nil
	}
	var reports []*report
	for _, d := range l.exchanges[id] {
		reports = append(reports, d.reports...)
	}
	ranges := l.plan.Settings.Reducers
	if ranges == 0 {
		_, bytes := l.exchanges[id].size()
		bySize := int(bytes / rangeBytes)
		bySlots := min(l.slots, int(bytes/smallExchange))
		ranges = min(max(bySize, bySlots, 1), mostPartitions)
	}
	way.ByTask, way.Bounds = false, bounds(reports, ranges)
	way.Partitions = len(way.Bounds) + 1
	j := &job{stage: &stage.Stage{Output: id}, order: order{Relay: true, Route: way, Exchanges: map[int]stage.ExchangeID{}}}
	l.assign(j, true, id)
	d, err := l.submit(j)
	if err != nil {
		return err
	}
	l.exchanges[id], l.ranged[id] = exchange{d}, true
	_, err = j.outcome(d)
	return err
}

// submit runs a job's tasks, and returns their output whatever faults they report.
func (l *launcher) submit(j *job) (*dataset, error) {
	l.datasets++
	j.Dataset = l.datasets
	if j.Route.ByTask {
		j.Route.Partitions = max(len(j.tasks), 1)
	}
	d := newDataset(j.Dataset, j.Route.Partitions, len(j.tasks))
	sent, waiting, err := l.encode(j)
	if err != nil || waiting == 0 {
		return d, err
	}
	progress := func(done int) {
		l.progress.Done = int64(min(done, len(j.tasks)))
		l.progress.Total = int64(len(j.tasks))
		if l.Progress != nil {
			l.Progress(l.progress)
		}
	}
	progress(0)
	err = l.Cluster.Run(l.ctx, sent, progress, func(b Block) error {
		r, err := decodeMessage[report](b.body())
		d.add(b.task(), r)
		waiting--
		return err
	})
	if l.ctx.Err() != nil {
		return nil, context.Cause(l.ctx)
	}
	if err == nil && waiting != 0 {
		err = fault.New(fault.Bug, "internal error: %d tasks did not report", waiting)
	}
	return d, err
}
