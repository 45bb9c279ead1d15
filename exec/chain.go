package exec

import (
	"slices"

	"mrsql/exec/asof"
	"mrsql/exec/join"
	"mrsql/exec/operator"
	"mrsql/exec/sequence"
	"mrsql/exec/shortlist"
	"mrsql/exec/window"
	"mrsql/internal/expr"
	"mrsql/internal/fault"
	"mrsql/internal/vector"
	"mrsql/plan/stage"
)

// worker is one goroutine's copy of a stage's chain.
type worker struct {
	job *job
	// task is the one being run.
	task   int
	first  operator.Push
	sink   sink
	budget *expr.Budget
	// entries are the operators and then the sink, without the links that lead to them.
	entries []operator.Push
	// flushers are the operators that hold rows until the end of a task, in the chain's order.
	flushers []func() error
	closers  []func()
	// probers and rows are indexed as Stage.Operators and Stats.Rows, filterers as job.filters.
	probers   []*join.Prober
	rows      []int64
	filterers []*filterer
}

// addWorker builds a chain, from its end back.
func (j *job) addWorker() error {
	budget := j.newBudget()
	sink, err := j.newSink(budget)
	if err != nil {
		return err
	}
	operators := j.stage.Operators
	w := &worker{
		job: j, sink: sink, budget: budget,
		closers:   []func(){budget.Close},
		entries:   make([]operator.Push, len(operators)+1),
		probers:   make([]*join.Prober, len(operators)),
		rows:      make([]int64, len(operators)+1),
		filterers: make([]*filterer, len(j.filters)),
	}
	j.workerPool = append(j.workerPool, w)
	w.first = w.link(len(operators), sink.push)
	for i, op := range slices.Backward(operators) {
		l := operator.Link{Columns: j.plan.Columns, Input: j.live[i], Output: j.live[i+1], Next: w.first, Budget: budget}
		push, err := w.newOperator(i, op, l)
		if err != nil {
			return err
		}
		w.first = w.link(i, push)
	}
	return nil
}

// newBudget divides a worker's share among the programs of its chain and of its sink.
func (j *job) newBudget() *expr.Budget {
	programs := len(j.stage.Operators) + 1
	for _, op := range j.stage.Operators {
		if expand, ok := op.(*stage.Expand); ok {
			programs += len(expand.Rows) - 1
		}
	}
	return expr.NewBudget(j.env.Memory, j.share()/int64(programs))
}

// link leads to Operators[i]. It counts the rows, applies the join filters that have their place
// there, stops a task that is no longer needed, and passes on no empty batch.
func (w *worker) link(i int, next operator.Push) operator.Push {
	j := w.job
	w.entries[i] = next
	next = skipEmpty(next)
	for f, filter := range slices.Backward(j.filters) {
		if filter.at == i {
			link := operator.Link{Columns: j.plan.Columns, Input: j.live[i], Output: j.live[i], Next: next}
			w.filterers[f] = filter.newFilterer(link.Input)
			next = skipEmpty(operator.Select(link, w.filterers[f].choose))
		}
	}
	return func(b *vector.Batch) error {
		if w.stopped() {
			return sequence.ErrStopped
		}
		w.rows[i] += int64(b.Len)
		return next(b)
	}
}

// stopped reports whether the worker's task is no longer needed.
func (w *worker) stopped() bool {
	return w.job.ctx.Err() != nil || int64(w.task) > w.job.lastTask.Load()
}

func skipEmpty(next operator.Push) operator.Push {
	return func(b *vector.Batch) error {
		if b.Len == 0 {
			return nil
		}
		return next(b)
	}
}

func (w *worker) newOperator(i int, op stage.Operator, l operator.Link) (operator.Push, error) {
	switch op := op.(type) {
	case *stage.Filter:
		return operator.Filter(op, l)
	case *stage.Project:
		return operator.Project(op, l)
	case *stage.Expand:
		return operator.Expand(op, l)
	case *stage.Unnest:
		return operator.Unnest(op, l)
	case *stage.Window:
		return w.newWindow(op, l)
	case *stage.Shortlist:
		list := shortlist.New(op, l, w.job.env.Memory, w.job.room()/2)
		w.closers = append(w.closers, list.Close)
		return operator.Narrow(operator.Select(l, list.Choose)), nil
	case *stage.AsOfJoin:
		sweep := asof.New(op, l)
		w.flushers = slices.Insert(w.flushers, 0, sweep.Flush)
		return operator.Narrow(sweep.Push), nil
	case *stage.Join:
		prober, err := join.NewProber(w.job.joinSpec(op, l.Input, l.Output), l.Next)
		if err != nil {
			return nil, err
		}
		prober.Within(l.Budget)
		prober.Use(w.job.broadcasts[i].table, w.job.broadcasts[i].matches)
		w.probers[i] = prober
		return prober.Push, nil
	default:
		return nil, fault.New(fault.Bug, "unknown operator %T", op)
	}
}

func (w *worker) newWindow(op *stage.Window, l operator.Link) (operator.Push, error) {
	j := w.job
	windows := 0
	for _, op := range j.stage.Operators {
		if _, ok := op.(*stage.Window); ok {
			windows++
		}
	}
	env := window.Env{Context: j.ctx, Memory: j.env.Memory, Limit: j.share() / int64(windows), NewFile: j.newFile, Budget: l.Budget}
	next := operator.Pick(slices.Concat(l.Input, op.Defines(j.plan)), l.Output, l.Next)
	running, err := window.New(op, l.Columns, l.Input, env, next)
	if err != nil {
		return nil, err
	}
	w.flushers = slices.Insert(w.flushers, 0, running.Flush)
	w.closers = append(w.closers, running.Close)
	return operator.Narrow(running.Push), nil
}

func (j *job) joinSpec(op *stage.Join, input, output []expr.ColumnID) join.Spec {
	build := j.exchange(op.Build)
	return join.Spec{
		Join: op, Context: j.ctx, Columns: j.plan.Columns, Input: input, Output: output,
		Build: build.shuffle, BuildColumns: build.Columns, BuildKeys: build.Keys,
	}
}

// runTask runs the task that the worker has claimed, to the end of the chain.
func (w *worker) runTask(run func(task int) error, task int) (err error) {
	defer fault.Recover(&err)
	err = run(task)
	for _, flush := range w.flushers {
		if err == nil {
			err = flush()
		}
	}
	return err
}
