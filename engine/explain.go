package engine

import (
	"context"
	"slices"
	"strings"

	"mrsql/internal/fault"
	"mrsql/internal/types"
	"mrsql/internal/vector"
	"mrsql/plan"
	"mrsql/plan/logical"
)

func (s *statement) explain(ctx context.Context, e *logical.Explain) error {
	query := queryOf(e.Statement)
	if query == nil {
		return fault.New(fault.Query, "this statement has no plan to explain")
	}
	if !e.Analyze {
		if err := s.plan(query, s.resultTaken()); err != nil {
			return err
		}
		return s.show(plan.Explain(s.outcome.Plan))
	}
	if err := s.carryOut(ctx, e.Statement, nil); err != nil || s.outcome.Report == nil {
		return err
	}
	text := plan.ExplainReport(s.outcome.Report)
	if n := int64(s.outcome.Restarts); n > 0 {
		text = strings.TrimSuffix(text, "\n") + "\nThis was after " + count(n, "restart") + " for guessed types that the data disproved."
	}
	return s.show(text)
}

func queryOf(bound logical.Statement) *logical.Query {
	switch bound := bound.(type) {
	case *logical.Query:
		return bound
	case *logical.Copy:
		return bound.Query
	case *logical.Insert:
		return bound.Query
	case *logical.Modify:
		return bound.Query
	case *logical.CreateTableAs:
		return bound.Query
	default:
		return nil
	}
}

// show hands a plan's text to the caller, as it is or as a result.
func (s *statement) show(text string) error {
	s.settled = true
	text = strings.TrimSuffix(text, "\n")
	if s.request.Explain != nil {
		return s.request.Explain(text + "\n")
	}
	return showTexts(s.request.Output, "plan", strings.Split(text, "\n"))
}

// showTexts gives a result of one column.
func showTexts(out Output, column string, texts []string) error {
	if out == nil {
		return nil
	}
	fields := []types.Field{{Name: column, Type: types.Text.Type()}}
	w, err := out(fields)
	if err != nil {
		return err
	}
	var chunk []byte
	b := vector.NewBatch(types.Of(fields))
	for lines := range slices.Chunk(texts, vector.BatchRows) {
		b.Reset(len(lines))
		for i, line := range lines {
			b.Columns[0].SetText(i, line)
		}
		chunk, err = w.Encode(chunk, b)
		if err != nil {
			return err
		}
	}
	if err := w.Write(chunk); err != nil {
		return err
	}
	return w.Close()
}
