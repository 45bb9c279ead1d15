package spark

import (
	"context"
	"errors"
	"slices"
	"time"

	"mrsql/exec"
	"mrsql/exec/join"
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
	Folder *write.Folder
}

// launcher is the state of one run of a plan.
type launcher struct {
	Launch
	ctx context.Context
	// plan is a copy, which gains an exchange for each shuffle join.
	plan *stage.Plan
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
		Launch: launch, ctx: ctx, plan: &ran, progress: stage.Progress{Stages: len(p.Stages)},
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
	if l.partitions = p.Settings.Reducers; l.partitions == 0 {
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
			if input += inside; err != nil {
				return 0, err
			}
		}
		if scan, is := s.Source.(*stage.Scan); is {
			if input += scan.Table.Bytes; scan.Table.Local {
				return 0, fault.New(fault.Query, "%s is a pipe or a temporary table, which only this process can read, so the query %w, or COPY the rows to a shared file",
					scan.Table.Name, ErrLocal)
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
		first, shuffled := l.chooseStrategies(s)
		if s = nil; shuffled >= 0 {
			first, s = l.plan.SplitAt(first, shuffled)
		}
		if err := l.runJob(first); err != nil {
			return nil, err
		}
		if ran = append(ran, first); s != nil {
			l.progress.Stage, l.progress.Stages = l.progress.Stage+1, l.progress.Stages+1
		}
	}
	return ran, nil
}

// chooseStrategies returns a copy of s with its joins settled up to the first that must be shuffled,
// and the place of that one, or -1.
func (l *launcher) chooseStrategies(s *stage.Stage) (_ *stage.Stage, shuffled int) {
	settled := *s
	settled.Operators = slices.Clone(s.Operators)
	capacity := memory.NewPool(l.TaskMemory).Capacity()
	room := min(capacity/4, mostBroadcast)
	for i, op := range s.Operators {
		planned, is := op.(*stage.Join)
		if !is {
			continue
		}
		// Blocks pack their numbers, and a table's records do not.
		rows, bytes := l.exchanges[planned.Build].size()
		bytes += rows * 8 * int64(len(l.plan.Exchanges[planned.Build].Columns))
		chosen := exec.Choose(*planned, rows, bytes, room, l.plan.Settings.Broadcastable(capacity), l.Notify)
		if chosen.Strategy == stage.Broadcast && join.KeepsBuildRows(chosen.Kind) {
			chosen.Strategy, chosen.Reason = stage.Shuffle, "on Spark, no one task would know which rows of a broadcast side found no match"
			if chosen.Forced {
				l.Notify("a forced broadcast join ran as a shuffle join: " + chosen.Reason)
			}
		}
		if settled.Operators[i] = chosen; chosen.Strategy == stage.Shuffle {
			return &settled, i
		}
		room -= join.TableSize(rows, bytes)
	}
	return &settled, -1
}

// runLoop runs a recursive query, and returns the loop with its body as the first round ran it.
func (l *launcher) runLoop(s *stage.Stage) ([]*stage.Stage, error) {
	loop, progress := *s.Loop, l.progress
	// The limit of All only ends the loop; whoever reads it applies its own.
	all := *l.plan.Exchanges[loop.All]
	needed := sequence.Needed(all.Limit)
	l.plan.Exchanges = slices.Clone(l.plan.Exchanges)
	all.Limit, l.plan.Exchanges[loop.All] = nil, &all
	for round := 0; l.exchanges[loop.Work].rows() > 0; round++ {
		l.exchanges[loop.All] = append(l.exchanges[loop.All], l.exchanges[loop.Work]...)
		if needed >= 0 && l.exchanges[loop.All].rows() >= needed {
			break
		}
		var body []*stage.Stage
		for _, inner := range s.Loop.Body {
			stages, err := l.runStage(inner)
			if body, l.progress = append(body, stages...), progress; err != nil {
				return nil, err
			}
		}
		if round == 0 {
			loop.Body = body
		} else {
			l.report.AddRound(loop.Body, body)
		}
		for _, id := range s.Loop.Scratch() {
			delete(l.exchanges, id)
			delete(l.ranged, id)
		}
		l.exchanges[loop.Work], l.exchanges[loop.Next] = l.exchanges[loop.Next], nil
	}
	return []*stage.Stage{{Loop: &loop, Rows: s.Rows}}, nil
}
