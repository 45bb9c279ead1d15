package exec

import (
	"context"
	"errors"
	"math"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"mrsql/exec/join"
	"mrsql/exec/sequence"
	"mrsql/internal/expr"
	"mrsql/internal/fault"
	"mrsql/plan/stage"
)

// job is one run of a stage whose joins are all broadcast.
//
// Its error is that of the first task to have one, so that it does not depend on timing: when a task
// fails, later ones stop, and earlier ones go on.
type job struct {
	*runner
	// ctx ends once the job's outcome is known, which frees workers that wait for input.
	ctx    context.Context
	cancel context.CancelFunc

	stage      *stage.Stage
	live       [][]expr.ColumnID
	broadcasts []broadcast
	filters    []joinFilter
	output     *exchange
	sequencer  *sequence.Sequencer
	workerPool []*worker
	stats      *stage.Stats

	// Tasks after lastTask are not needed.
	lastTask    atomic.Int64
	mu          sync.Mutex
	failure     error
	failureTask int
	// All tasks before stats.Tasks have ended, and so have those in ended.
	ended map[int]bool
}

// broadcast is what the workers share of a broadcast join.
type broadcast struct {
	table   *join.Table
	matches join.Matches
}

// maxQueued bounds the output that waits for its turn; more would not keep workers busier.
const maxQueued = 64 << 20

// runJob runs s, which is whole or its leading part.
func (r *runner) runJob(s, whole *stage.Stage) (err error) {
	started := time.Now()
	j := &job{
		runner: r, stage: s, live: r.plan.Live(s), output: r.exchange(s.Output),
		stats: &stage.Stats{Rows: make([]int64, len(s.Operators)+1)},
		ended: map[int]bool{},
	}
	if j.output.limiter != nil && j.output.limiter.Done() {
		return nil
	}
	j.noteEviction(r.evicted, "to make room for this stage")
	r.evicted = 0

	j.ctx, j.cancel = context.WithCancel(r.ctx)
	defer j.cancel()
	j.lastTask.Store(math.MaxInt64)

	if j.output.writer != nil {
		room := min(r.env.Memory.Limit()/8, maxQueued)
		j.sequencer = sequence.New(j.output.writer, int(room))
		defer context.AfterFunc(j.ctx, j.sequencer.Stop)()
	}

	j.filters, err = r.placeFilters(whole, len(s.Operators))
	if err != nil {
		return err
	}
	if err := j.buildTables(); err != nil {
		return err
	}

	source, err := j.openSource()
	if err != nil {
		return err
	}
	j.reportProgress(source)
	err = j.run(source)
	if closed := source.close(); err == nil {
		err = closed
	}

	j.collect()
	j.stats.Elapsed = time.Since(started)
	j.stats.Spilled = r.spilled.Swap(0)
	r.report.Stats[s] = j.stats
	return err
}

func (j *job) buildTables() (err error) {
	j.broadcasts = make([]broadcast, len(j.stage.Operators))
	for i, op := range j.stage.Operators {
		op, ok := op.(*stage.Join)
		if !ok {
			continue
		}
		build := j.exchange(op.Build)
		if build.table == nil {
			build.table, err = join.Broadcast(j.buildSide(build), build.filters)
			if err != nil {
				return err
			}
		}
		j.broadcasts[i].table = build.table
		if join.KeepsBuildRows(op.Kind) {
			j.broadcasts[i].matches = join.NewMatches(build.table)
		}
	}
	return nil
}

// run runs the source's tasks, then those of each join that keeps build rows, and finishes the sinks.
func (j *job) run(first source) error {
	sources := []source{first}
	for i, b := range j.broadcasts {
		if b.matches != nil {
			sources = append(sources, j.buildRows(i))
		}
	}
	for _, s := range sources {
		if err := j.runTasks(s); err != nil || j.ctx.Err() != nil {
			return err
		}
	}
	return j.inParallel(len(j.workerPool), func(i int) error { return j.workerPool[i].sink.finish() })
}

func (j *job) runTasks(s source) error {
	feeds := make([]feed, min(max(s.tasks(), 1), j.workers))
	for i := range feeds {
		var err error
		if i == len(j.workerPool) {
			err = j.addWorker()
		}
		if err == nil {
			feeds[i], err = s.open(j.workerPool[i], j.workerPool[i].first)
		}
		if err != nil {
			return err
		}
	}

	firstTask := j.stats.Tasks
	work := func(i int) error { return j.work(j.workerPool[i], s, feeds[i], firstTask) }
	if err := j.inParallel(len(feeds), work); err != nil {
		return err
	}

	if j.sequencer == nil || j.sequencer.Err() == nil {
		return j.failure
	}
	j.cancel()
	if errors.Is(j.sequencer.Err(), sequence.ErrEnough) {
		return nil // what went wrong after the last row needed does not count
	}
	return j.sequencer.Err()
}

// inParallel calls work(0) to work(n-1) at once; the first on this goroutine, as small jobs have no other.
func (j *job) inParallel(n int, work func(i int) error) error {
	guarded := func(i int) (err error) {
		defer func() {
			if err != nil {
				j.cancel()
			}
		}()
		defer fault.Recover(&err)
		return work(i)
	}

	var others errgroup.Group
	for i := 1; i < n; i++ {
		others.Go(func() error { return guarded(i) })
	}
	err := guarded(0)
	if failed := others.Wait(); err == nil {
		err = failed
	}
	return err
}

// work runs tasks until none is left or one fails.
func (j *job) work(w *worker, s source, f feed, firstTask int) error {
	for j.lastTask.Load() == math.MaxInt64 {
		task, ok, err := f.claim(j.ctx)
		if j.ctx.Err() != nil || !ok && err == nil {
			break
		}
		w.task = firstTask + task
		w.sink.begin(w.task)
		if err == nil {
			err = w.runTask(f.run, task)
		}
		if ended := w.sink.end(err != nil); err == nil {
			err = ended
		}
		j.endTask(w.task, s, err)
	}
	return nil
}

func (j *job) endTask(task int, s source, err error) {
	j.mu.Lock()
	defer j.mu.Unlock()
	// A task that was stopped has no fault of its own, but later ones are not needed either.
	if err != nil && j.ctx.Err() == nil {
		if !errors.Is(err, sequence.ErrStopped) && (j.failure == nil || task < j.failureTask) {
			j.failure, j.failureTask = err, task
		}
		j.lastTask.Store(min(j.lastTask.Load(), int64(task)))
	}

	j.ended[task] = true
	for j.ended[j.stats.Tasks] {
		delete(j.ended, j.stats.Tasks)
		j.stats.Tasks++
	}

	pastFailure := int64(j.stats.Tasks) > j.lastTask.Load()
	outputStopped := j.sequencer != nil && j.sequencer.Err() != nil
	if pastFailure || outputStopped {
		j.cancel()
	}
	j.reportProgress(s)
}

func (j *job) reportProgress(s source) {
	if j.env.Progress != nil {
		j.progress.Done, j.progress.Total = s.progress()
		j.env.Progress(j.progress)
	}
}

// collect closes the workers, and adds up their figures.
func (j *job) collect() {
	dropped := make([]int64, len(j.filters))
	for _, w := range j.workerPool {
		w.sink.close(j.stats)
		for _, closer := range w.closers {
			closer()
		}
		for i, rows := range w.rows {
			j.stats.Rows[i] += rows
		}
		for i, f := range w.filterers {
			if f != nil {
				dropped[i] += f.dropped
			}
		}
	}
	for i, filter := range j.filters {
		if dropped[i] > 0 {
			j.stats.Notes = append(j.stats.Notes, filter.note(j.plan, dropped[i]))
		}
	}
	j.output.tasks += j.stats.Tasks
}
