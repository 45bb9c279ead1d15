package plan

import (
	"fmt"
	"strings"
	"time"

	"mrsql/internal/memory"
	"mrsql/plan/stage"
)

// Explain prints a plan's stages, as EXPLAIN does.
func Explain(p *stage.Plan) string { return printStages(Describe(p, nil)) }

// ExplainReport prints the stages as they ran, with what each did, as EXPLAIN ANALYZE does.
func ExplainReport(r *stage.Report) string {
	return printStages(Describe(r.Plan, r)) +
		fmt.Sprintf("Total: %s, peak memory %s\n", roundTime(r.Elapsed), memory.FormatSize(r.PeakMemory))
}

func printStages(stages []StageView) string {
	var lines []string
	for _, s := range stages {
		lines = append(lines, heading(s))
		for _, step := range s.Steps {
			lines = append(lines, "  "+strings.TrimSpace(step.Name+" "+step.Detail)+rowCounts(step))
			if step.Reason != "" {
				lines = append(lines, "    because "+step.Reason)
			}
		}
		if s.Run != nil {
			for _, note := range s.Run.Notes {
				lines = append(lines, "  note: "+note)
			}
		}
	}
	return strings.Join(lines, "\n") + "\n"
}

func heading(s StageView) string {
	text := fmt.Sprintf("Stage %d", s.ID)
	if s.Loop != 0 {
		text += fmt.Sprintf(", in each round of stage %d", s.Loop)
	}
	if s.Run == nil {
		return text
	}
	tasks := "task"
	if s.Steps[0].Name == "Scan" {
		tasks = "split"
	}
	text += fmt.Sprintf(": %s, %s", roundTime(s.Run.Elapsed), counted(s.Run.Tasks, tasks))
	if s.Run.Scanned > 0 {
		text += ", " + memory.FormatSize(s.Run.Scanned) + " scanned"
	}
	return text + fmt.Sprintf(", %s shuffled, %s spilled", memory.FormatSize(s.Run.Shuffled), memory.FormatSize(s.Run.Spilled))
}

func rowCounts(step StepView) string {
	switch {
	case step.Rows != nil && step.Estimate > 0:
		return fmt.Sprintf("  [%s, estimated %.0f]", counted(*step.Rows, "row"), step.Estimate)
	case step.Rows != nil:
		return "  [" + counted(*step.Rows, "row") + "]"
	case step.Estimate > 0:
		return "  [about " + counted(toInteger(step.Estimate+0.5), "row") + "]"
	}
	return ""
}

func roundTime(d time.Duration) time.Duration {
	if d < 10*time.Millisecond {
		return d.Round(10 * time.Microsecond)
	}
	return d.Round(time.Millisecond)
}
