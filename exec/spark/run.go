package spark

import (
	"context"
	"errors"
	"slices"
	"time"

	"mrsql/exec"
	"mrsql/exec/sequence"
	"mrsql/exec/write"
	"mrsql/internal/fault"
	"mrsql/internal/format"
	"mrsql/internal/memory"
	"mrsql/internal/storage"
	"mrsql/plan/stage"
)

const (
	// DefaultMemory is the budget of each task, of which an executor runs one for each core.
	DefaultMemory = 1 << 30
	// DefaultBroadcastLimit is lower than on one machine, as every task builds the table anew.
	DefaultBroadcastLimit = 32 << 20
	// mostBroadcast is what Spark's driver can gather in its default memory.
	mostBroadcast = 512 << 20
)

// ErrLocal is in the chain of the error for a statement that only one process can run.
var ErrLocal = errors.New("cannot be distributed; run it without --spark")

// Launch is what a plan runs with.
type Launch struct {
	exec.Env
	Cluster Cluster
	// Storage and TaskMemory are the settings of the tasks.
	Storage    storage.Config
	TaskMemory int64
	// Out takes the result, and is not closed. Folder is set if Out is one, so that tasks may write to it.
	Out    format.Writer
	Folder write.Shared
}

// launcher is the state of one run of a plan.
type launcher struct {
	Launch
	ctx context.Context
	// plan is a copy of planned, which gains an exchange for each shuffle join.
	plan, planned *stage.Plan
	// slots is how many tasks run at once, and partitions how many a large shuffle has.
	slots, partitions int
	exchanges         map[stage.ExchangeID]exchange
	// ranged holds the totally ordered exchanges that have been cut into ranges.
	ranged    map[stage.ExchangeID]bool
	nullAware map[stage.ExchangeID]bool
	datasets  int

	report   stage.Report
	progress stage.Progress
	// filed counts the rows that tasks wrote to the Folder.
	filed int64
}

// Run is exec.Run on a cluster. It also returns how many rows went to l.Folder without passing l.Out.
func Run(ctx context.Context, p *stage.Plan, launch Launch) (_ *stage.Report, filed int64, err error) {
	defer fault.Recover(&err)
	ran := *p
	ran.Exchanges, ran.Stages = slices.Clip(p.Exchanges), nil
	l := &launcher{
		Launch: launch, ctx: ctx, plan: &ran, planned: p, progress: stage.Progress{Stages: len(p.Stages)},
		exchanges: map[stage.ExchangeID]exchange{}, ranged: map[stage.ExchangeID]bool{}, nullAware: map[stage.ExchangeID]bool{},
		report: stage.Report{Plan: &ran, Stats: map[*stage.Stage]*stage.Stats{}},
	}
	input, err := l.survey(p.Stages)
	if err == nil {
		l.slots, err = l.Cluster.Begin(ctx)
	}
	if err != nil {
		return nil, 0, err
	}
	defer l.Cluster.End()
	started := time.Now()
	l.partitions = p.Settings.Reducers
	if l.partitions == 0 {
		l.partitions = min(max(l.slots, int(input/inputPerPartition)), mostPartitions)
	}
	for _, s := range p.Stages {
		l.progress.Stage++
		stages, err := l.runStage(s)
		if err != nil {
			return nil, 0, err
		}
		ran.Stages = append(ran.Stages, stages...)
	}
	if err := l.fetchResult(); err != nil {
		return nil, 0, err
	}
	l.report.Elapsed = time.Since(started)
	return &l.report, l.filed, nil
}

// survey refuses what no executor can read, notes the null-aware joins, and returns the bytes of all tables.
func (l *launcher) survey(stages []*stage.Stage) (input int64, err error) {
	for _, s := range stages {
		if s.Loop != nil {
			inside, err := l.survey(s.Loop.Body)
			input += inside
			if err != nil {
				return 0, err
			}
		}
		if scan, is := s.Source.(*stage.Scan); is {
			input += scan.Table.Bytes
			if scan.Table.Local {
				return 0, fault.New(fault.Query, "%s is a pipe or a temporary table, which only this process can read, "+
					"so the query %w, or COPY the rows to a shared file", scan.Table.Name, ErrLocal)
			}
		}
		for _, op := range s.Operators {
			if j, is := op.(*stage.Join); is && j.NullAware {
				l.nullAware[j.Build] = true
			}
		}
	}
	return input, nil
}

// runStage runs s, and returns the stages that it became.
func (l *launcher) runStage(s *stage.Stage) (ran []*stage.Stage, err error) {
	if s.Loop != nil {
		return l.runLoop(s)
	}
	for s != nil {
		first, shuffled := l.chooser().Choose(s)
		s = nil
		if shuffled >= 0 {
			first, s = l.plan.SplitAt(first, shuffled)
		}
		if err := l.runJob(first); err != nil {
			return nil, err
		}
		ran = append(ran, first)
		if s != nil {
			l.progress.Stage++
			l.progress.Stages++
		}
	}
	return ran, nil
}

func (l *launcher) chooser() exec.Chooser {
	capacity := memory.NewPool(l.TaskMemory).Capacity()
	return exec.Chooser{
		Room: min(capacity/4, mostBroadcast), Limit: l.plan.Settings.Broadcastable(capacity), Apart: true, Notify: l.Inform,
		Measure: func(build stage.ExchangeID) (rows, bytes int64) {
			// Blocks pack their numbers, and a table's records do not.
			rows, bytes = l.exchanges[build].size()
			return rows, bytes + rows*8*int64(len(l.plan.Exchanges[build].Columns))
		},
	}
}

func (l *launcher) runLoop(s *stage.Stage) ([]*stage.Stage, error) {
	loop, progress, held := s.Loop, l.progress, l.exchanges
	// The limit of All only ends the loop; whoever reads it applies its own.
	all := *l.planned.Exchanges[loop.All]
	needed := sequence.Needed(all.Limit)
	l.plan.Exchanges = slices.Clone(l.plan.Exchanges)
	all.Limit, l.plan.Exchanges[loop.All] = nil, &all
	return exec.Rounds{
		Begin: func() (bool, error) {
			held[loop.All] = append(held[loop.All], held[loop.Work]...)
			return held[loop.Work].rows() > 0 && (needed < 0 || held[loop.All].rows() < needed), nil
		},
		RunStage: func(inner *stage.Stage) ([]*stage.Stage, error) {
			defer func() { l.progress = progress }() // the whole loop counts as one stage
			return l.runStage(inner)
		},
		Drop: func(id stage.ExchangeID) {
			delete(held, id)
			delete(l.ranged, id)
		},
		End: func() { held[loop.Work], held[loop.Next] = held[loop.Next], nil },
	}.Run(s, &l.report)
}
