package plan

import (
	"fmt"
	"slices"
	"time"

	"mrsql/plan/stage"
)

// StageView is a stage as EXPLAIN shows it.
type StageView struct {
	// ID numbers the stages from 1, and Inputs lists those whose rows this one reads.
	ID     int   `json:"id"`
	Inputs []int `json:"inputs"`
	// Loop is the ID of the recursion that repeats this stage, or 0.
	Loop int `json:"loop,omitempty"`
	// Steps are its source, its operators, and where its rows go.
	Steps []StepView `json:"steps"`
	// Run is nil unless the stage ran.
	Run *RunView `json:"run,omitempty"`
}

// StepView is one line of a stage.
type StepView struct {
	// Name is Scan, Filter, BroadcastJoin, Shuffle and so on.
	Name   string `json:"name"`
	Detail string `json:"detail,omitempty"`
	// Reason says why a join has its strategy.
	Reason string `json:"reason,omitempty"`
	// Estimate is the rows that the planner expected, or 0 where it is not shown.
	Estimate float64 `json:"estimate,omitempty"`
	// Rows is the rows that the step gave, if it ran.
	Rows *int64 `json:"rows,omitempty"`
}

// RunView is what a stage did. Its sizes are in bytes.
type RunView struct {
	Tasks    int           `json:"tasks"`
	Elapsed  time.Duration `json:"elapsed_ns"`
	Scanned  int64         `json:"scanned"`
	Shuffled int64         `json:"shuffled"`
	Spilled  int64         `json:"spilled"`
	Notes    []string      `json:"notes,omitempty"`
}

// Describe returns the stages of a plan, split at its shuffle joins; or, given a report, the stages
// as they ran.
func Describe(p *stage.Plan, r *stage.Report) []StageView {
	d := describer{writers: map[stage.ExchangeID][]int{}, broadcast: map[stage.ExchangeID]bool{}}
	if r != nil {
		d.plan, d.stats = r.Plan, r.Stats
	} else {
		d.plan = p.Split()
	}
	d.number(d.plan.Stages, 0)
	for i, s := range d.stages {
		d.describe(s, &d.views[i])
	}
	return d.views
}

type describer struct {
	plan   *stage.Plan
	stats  map[*stage.Stage]*stage.Stats
	stages []*stage.Stage
	views  []StageView
	// writers holds the IDs of the stages that write each exchange.
	writers   map[stage.ExchangeID][]int
	broadcast map[stage.ExchangeID]bool
}

func (d *describer) number(stages []*stage.Stage, loop int) {
	for _, s := range stages {
		id := len(d.stages) + 1
		d.stages = append(d.stages, s)
		d.views = append(d.views, StageView{ID: id, Loop: loop, Inputs: []int{}})
		if s.Loop != nil {
			d.writers[s.Loop.All] = []int{id}
			d.number(s.Loop.Body, id)
			continue
		}
		d.writers[s.Output] = append(d.writers[s.Output], id)
		for _, operator := range s.Operators {
			if join, ok := operator.(*stage.Join); ok {
				d.broadcast[join.Build] = true
			}
		}
	}
}

func (d *describer) describe(s *stage.Stage, view *StageView) {
	stats := d.stats[s]
	if stats != nil {
		view.Run = &RunView{stats.Tasks, stats.Elapsed, stats.Scanned, stats.Shuffled, stats.Spilled, stats.Notes}
	}
	if s.Loop != nil {
		view.Inputs = append(view.Inputs, d.writers[s.Loop.Work]...)
		detail := fmt.Sprintf("from %s, until %s adds no row", d.from(s.Loop.Work), d.from(s.Loop.Next))
		view.Steps = []StepView{{Name: "Loop", Detail: detail}}
		return
	}
	for _, id := range d.plan.Reads(s) {
		view.Inputs = append(view.Inputs, d.writers[id]...)
	}
	slices.Sort(view.Inputs)
	view.Inputs = slices.Compact(view.Inputs)
	steps := []StepView{d.source(s)}
	for _, operator := range s.Operators {
		steps = append(steps, d.operator(operator))
	}
	output := d.output(s.Output)
	if stats != nil {
		for i := range min(len(steps), len(stats.Rows)) {
			steps[i].Rows = &stats.Rows[i]
		}
		output[0].Rows = &stats.Written
	}
	view.Steps = append(slices.DeleteFunc(steps, func(step StepView) bool { return step.Name == "" }), output...)
}
