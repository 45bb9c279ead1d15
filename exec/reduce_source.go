package exec

import (
	"fmt"

	"mrsql/exec/aggregate"
	"mrsql/exec/join"
	"mrsql/exec/operator"
	"mrsql/exec/shuffle"
	"mrsql/internal/memory"
	"mrsql/plan/stage"
)

// evictUnless spills the exchanges, so that they can be read in hash order, unless each of their
// partitions fits in a worker's room.
func (j *job) evictUnless(fits func(partition int) bool, exchanges ...*exchange) error {
	for partition := range exchanges[0].shuffle.Partitions() {
		if fits(partition) {
			continue
		}
		var evicted int64
		for _, x := range exchanges {
			evicted += x.held()
			if err := x.evict(); err != nil {
				return err
			}
		}
		j.noteEviction(evicted, "as a partition was too large to hash")
		break
	}
	return nil
}

func (j *job) noteEviction(bytes int64, reason string) {
	if bytes > 0 {
		note := fmt.Sprintf("evicted %s from memory, %s", memory.FormatSize(bytes), reason)
		j.stats.Notes = append(j.stats.Notes, note)
	}
}

func (j *job) reduce(s *stage.Reduce) (source, error) {
	x, room := j.exchange(s.Exchange), j.room()
	fits := func(partition int) bool { return aggregate.Fits(x.shuffle, partition, room) }
	if err := j.evictUnless(fits, x); err != nil {
		return nil, err
	}
	lastRead := j.loops == 0 && j.readers[s.Exchange] == 1
	return &numbered{count: x.shuffle.Partitions(), prepare: func(w *worker, next operator.Push) (func(int) error, error) {
		next = operator.Pick(s.Defines(j.plan), j.live[0], next)
		reducer := aggregate.NewReducer(x.Exchange, j.plan.Columns, x.shuffle, j.env.Memory, room, next)
		w.closers = append(w.closers, reducer.Close)
		return func(partition int) error {
			if lastRead {
				defer x.shuffle.Discard(partition)
			}
			return reducer.Reduce(partition)
		}, nil
	}}, nil
}

// joinTask is a slice of the probe rows of one partition.
type joinTask struct {
	partition int
	slice     shuffle.Slice
}

func (j *job) shuffleJoin(s *stage.ShuffleJoin) (source, error) {
	build := j.exchange(s.Join.Build)
	probe := j.exchange(s.Probe)
	room := j.room() / join.Overhead(s.Join)
	fits := func(partition int) bool { return join.Fits(build.shuffle, partition, room) }
	if err := j.evictUnless(fits, build, probe); err != nil {
		return nil, err
	}
	tasks := j.joinTasks(s.Join, build.shuffle, probe.shuffle)
	return &numbered{count: len(tasks), prepare: func(w *worker, next operator.Push) (func(int) error, error) {
		prober, err := join.NewProber(j.joinSpec(s.Join, probe.Columns, j.live[0]), next)
		if err != nil {
			return nil, err
		}
		prober.Within(w.budget)
		reducer := join.NewReducer(prober, probe.shuffle, j.shuffleEnv(), room)
		w.closers = append(w.closers, reducer.Close)
		return func(task int) error {
			t := tasks[task]
			if t.slice == shuffle.Whole {
				defer probe.shuffle.Discard(t.partition)
			}
			return reducer.Join(t.partition, t.slice)
		}, nil
	}}, nil
}

// leastSliceRows is the probe rows that are worth a task of their own.
const leastSliceRows = 1 << 14

// joinTasks makes a task of each partition, but spreads one with a hot key over several, each of which
// joins a slice of its probe rows to all its build rows.
func (j *job) joinTasks(op *stage.Join, build, probe *shuffle.Shuffle) (tasks []joinTask) {
	share := probe.Summary().Rows / int64(min(4*j.workers, 2*probe.Partitions()+j.workers))
	for partition := range probe.Partitions() {
		probeRows, _ := probe.Size(partition)
		buildRows, _ := build.Size(partition)
		slices := 1
		if j.workers > 1 && !join.KeepsBuildRows(op.Kind) {
			slices = max(int(probeRows/max(share, buildRows, leastSliceRows)), 1)
		}
		if slices > 1 && probe.Partitions() > 1 {
			j.stats.Notes = append(j.stats.Notes,
				fmt.Sprintf("a hot partition, with %d of %d rows, was spread over %d tasks", probeRows, probe.Summary().Rows, slices))
		}
		for i := range slices {
			tasks = append(tasks, joinTask{partition, shuffle.Slice{Index: i, Of: slices}})
		}
	}
	return tasks
}

// buildRowsPerTask is how many rows of a broadcast table one task gives after the probing.
const buildRowsPerTask = 1 << 16

// buildRows gives the rows that the broadcast join Operators[i] keeps until all probing is over.
func (j *job) buildRows(i int) source {
	rows := j.broadcasts[i].table.Rows()
	count := (rows + buildRowsPerTask - 1) / buildRowsPerTask
	return &numbered{count: count, prepare: func(w *worker, _ operator.Push) (func(int) error, error) {
		return func(task int) error {
			return w.probers[i].GiveBuildRows(task*buildRowsPerTask, min((task+1)*buildRowsPerTask, rows))
		}, nil
	}}
}
