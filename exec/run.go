package exec

import (
	"context"
	"slices"
	"sync/atomic"
	"time"

	"mrsql/catalog"
	"mrsql/exec/spill"
	"mrsql/internal/fault"
	"mrsql/internal/format"
	"mrsql/plan/stage"
)

// Env is what a plan runs with.
type Env struct {
	format.Env
	Catalog *catalog.Catalog
	// Progress, if not nil, is called before each stage and after each task, by one worker at a time.
	Progress func(stage.Progress)
}

// runner is the state of one run of a plan.
type runner struct {
	ctx context.Context
	env Env
	// plan is a copy, which gains an exchange for each shuffle join.
	plan      *stage.Plan
	out       format.Writer
	workers   int
	exchanges map[stage.ExchangeID]*exchange
	// readers counts, for each exchange, the reads by stages that have not ended.
	readers map[stage.ExchangeID]int
	loops   int

	report   stage.Report
	progress stage.Progress
	spilled  atomic.Int64
	// evicted is the bytes that makeRoom freed for the next job.
	evicted int64
}

// workerMemory is the least that a worker needs for its buffers and its share of the operators' room.
const workerMemory = 6 << 20

// Run runs p and gives its result to out, which it does not close. It returns an error of out as it is.
func Run(ctx context.Context, p *stage.Plan, env Env, out format.Writer) (_ *stage.Report, err error) {
	defer fault.Recover(&err)
	started := time.Now()
	r := newRunner(ctx, p, env, out)
	defer r.close()
	for _, s := range p.Stages {
		for _, id := range p.Reads(s) {
			r.readers[id]++
		}
	}
	for _, s := range p.Stages {
		r.progress.Stage++
		stages, err := r.runStage(s)
		if ctx.Err() != nil {
			return nil, context.Cause(ctx)
		}
		if err != nil {
			return nil, err
		}
		r.plan.Stages = append(r.plan.Stages, stages...)
		for _, id := range p.Reads(s) {
			r.readers[id]--
			if r.readers[id] == 0 {
				r.drop(id)
			}
		}
	}
	r.report.Elapsed = time.Since(started)
	r.report.PeakMemory = env.Memory.Peak()
	return new(r.report), nil
}

func newRunner(ctx context.Context, p *stage.Plan, env Env, out format.Writer) *runner {
	ran := *p
	ran.Exchanges, ran.Stages = slices.Clip(p.Exchanges), nil
	return &runner{
		ctx: ctx, env: env, plan: &ran, out: out,
		workers:   max(min(env.Threads, int(env.Memory.Limit()/workerMemory)), 1),
		exchanges: map[stage.ExchangeID]*exchange{},
		readers:   map[stage.ExchangeID]int{},
		report:    stage.Report{Plan: &ran, Stats: map[*stage.Stage]*stage.Stats{}},
		progress:  stage.Progress{Stages: len(p.Stages)},
	}
}

// runStage runs s, and returns the stages that it became, up to one that failed.
func (r *runner) runStage(s *stage.Stage) (ran []*stage.Stage, err error) {
	if s.Loop != nil {
		return r.runLoop(s)
	}
	for {
		var shuffled int
		s, shuffled, err = r.chooseStrategies(s)
		if err != nil {
			return nil, err
		}
		first, rest := s, (*stage.Stage)(nil)
		if shuffled >= 0 {
			first, rest = r.plan.SplitAt(s, shuffled)
			r.openProbe(first.Output, s.Operators[shuffled].(*stage.Join))
		}
		ran = append(ran, first)
		if err := r.runJob(first, s); err != nil {
			return ran, err
		}
		if join, ok := first.Source.(*stage.ShuffleJoin); ok {
			r.drop(join.Probe)
		}
		if rest == nil {
			return ran, nil
		}
		s = rest
		if r.loops == 0 {
			r.progress.Stage++
			r.progress.Stages++
		}
	}
}

// share returns a worker's working memory. A stage starts with half the memory free, and what its
// workers leave of that goes to its sink.
func (r *runner) share() int64 { return r.env.Memory.Limit() / 4 / int64(r.workers) }

// leastRoom keeps a sort buffer of a few bytes from making a pass of every row.
const leastRoom = 1 << 10

// room returns what a worker may buffer in one hash table.
func (r *runner) room() int64 {
	if buffer := r.plan.Settings.SortBuffer; buffer > 0 {
		return min(r.share(), max(buffer, leastRoom))
	}
	return r.share()
}

func (r *runner) newFile() *spill.File { return spill.NewFile(r.env.FS, &r.spilled) }

func (r *runner) close() {
	for id := range r.exchanges {
		r.drop(id)
	}
}
