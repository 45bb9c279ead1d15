// Package joinbench times the join strategies against each other, for `mrsql bench joins`.
//
// A sweep is a list of points. A point is a query, its tables and a memory budget; at each, the
// strategies take turns, and their answers must agree.
package joinbench

import (
	"context"
	"fmt"
	"os"
	"runtime/debug"
	"slices"
	"strconv"
	"time"

	"mrsql/engine"
	"mrsql/internal/fault"
	"mrsql/internal/format"
	"mrsql/internal/memory"
	"mrsql/internal/types"
	"mrsql/plan/stage"
)

// strategies are run at each point, in this order.
var strategies = [...]stage.Strategy{stage.Broadcast, stage.Shuffle, stage.Auto}

// Sweep says what to measure.
type Sweep struct {
	// Engine holds the settings of every run, but for the strategy and the budget.
	Engine engine.Options
	// SQL, if not empty, is run on Engine.Dir in place of the generated join.
	SQL string
	// FactRows, and each of SmallRows, is the size of a generated table. Each of Skews is the share
	// of the fact rows that have one key.
	FactRows  int
	SmallRows []int
	Skews     []float64
	Budgets   []int64
	Runs      int
	// Progress, if not nil, is told of each step before it starts.
	Progress func(done, total int, step string)
}

// Point is one setting with what was measured there.
type Point struct {
	// SmallRows and Skew are 0 for the user's own query.
	SmallRows int
	Skew      float64
	Budget    int64
	// Results are for broadcast, shuffle and auto.
	Results [len(strategies)]Result
}

// Result is the runs of one strategy.
type Result struct {
	// Times ascend.
	Times []time.Duration
	// Peak is the most memory that the query reserved.
	Peak, Shuffled, Spilled int64
	// Broadcasts and Shuffles count the joins that ran so.
	Broadcasts, Shuffles int
}

// Median returns the middle time.
func (r *Result) Median() time.Duration {
	return (r.Times[(len(r.Times)-1)/2] + r.Times[len(r.Times)/2]) / 2
}

// Run measures every point. The tables that it generates are gone when it returns.
func (s Sweep) Run(ctx context.Context) (points []Point, err error) {
	if s.SQL != "" {
		s.SmallRows, s.Skews = []int{0}, []float64{0}
	} else {
		s.Engine.Dir, err = os.MkdirTemp(s.Engine.TempDir, "mrsql-bench-")
		if err != nil {
			return nil, err
		}
		defer os.RemoveAll(s.Engine.Dir)
	}
	total := len(s.SmallRows) * len(s.Skews) * len(s.Budgets)
	for _, rows := range s.SmallRows {
		for _, skew := range s.Skews {
			sql := s.SQL
			if sql == "" {
				s.tell(len(points), total, "generating tables")
				sql, err = generate(ctx, s.Engine.Dir, s.FactRows, rows, skew)
				if err != nil {
					return nil, err
				}
			}
			for _, budget := range s.Budgets {
				p := Point{SmallRows: rows, Skew: skew, Budget: budget}
				s.tell(len(points), total, p.String())
				if err := s.measure(ctx, &p, sql); err != nil {
					return nil, err
				}
				points = append(points, p)
			}
		}
	}
	slices.SortStableFunc(points, func(a, b Point) int { return s.series(a) - s.series(b) })
	return points, nil
}

// series numbers the points that differ only in the small side's size.
func (s Sweep) series(p Point) int {
	return slices.Index(s.Budgets, p.Budget)*len(s.Skews) + slices.Index(s.Skews, p.Skew)
}

func (s Sweep) tell(done, total int, step string) {
	if s.Progress != nil {
		s.Progress(done, total, step)
	}
}

func (p *Point) String() string {
	if p.SmallRows == 0 {
		return memory.FormatSize(p.Budget) + " of memory"
	}
	return fmt.Sprintf("%d small rows, %s", p.SmallRows, p.setting())
}

func (p *Point) setting() string {
	return fmt.Sprintf("skew %s, %s of memory", strconv.FormatFloat(p.Skew, 'g', -1, 64), memory.FormatSize(p.Budget))
}

func (s Sweep) measure(ctx context.Context, p *Point, sql string) error {
	var first *digest
	for range s.Runs {
		for i, strategy := range strategies {
			answer, err := s.runOnce(ctx, sql, strategy, p.Budget, &p.Results[i])
			if err != nil {
				return err
			}
			if first == nil {
				first = answer
			} else if !first.agrees(answer) {
				return fault.New(fault.Data,
					"with %v, %v and %v gave different answers; "+
						"a LIMIT without a total ORDER BY, or random(), can cause that",
					p, strategies[0], strategy)
			}
		}
	}
	for i := range p.Results {
		slices.Sort(p.Results[i].Times)
	}
	return nil
}

func (s Sweep) runOnce(ctx context.Context, sql string, strategy stage.Strategy, budget int64, result *Result) (answer *digest, err error) {
	options := s.Engine
	options.Join = strategy
	options.Memory = budget
	conn, err := engine.Open(options)
	if err != nil {
		return nil, err
	}
	defer conn.Close()
	debug.FreeOSMemory() // each run pays for the memory that it touches, as a new process would
	outcome, err := conn.Run(ctx, engine.Request{SQL: sql, ReadOnly: true, LastOnly: true,
		Output: func(fields []types.Field) (format.Writer, error) {
			answer = newDigest(fields)
			return answer, nil
		},
	})
	if err != nil {
		return nil, err
	}
	*result = Result{Times: append(result.Times, outcome.Elapsed)}
	if outcome.Report != nil && answer != nil {
		result.count(outcome.Report)
	}
	if result.Broadcasts+result.Shuffles == 0 {
		return nil, fault.New(fault.Usage, "the SQL must end in a query with a join")
	}
	return answer, nil
}

func (r *Result) count(report *stage.Report) {
	r.Peak = report.PeakMemory
	for s, stats := range report.Stats {
		r.Shuffled += stats.Shuffled
		r.Spilled += stats.Spilled
		if _, is := s.Source.(*stage.ShuffleJoin); is {
			r.Shuffles++
		}
		for _, op := range s.Operators {
			if _, is := op.(*stage.Join); is {
				r.Broadcasts++
			}
		}
	}
}
