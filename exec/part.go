package exec

import (
	"context"
	"errors"

	"mrsql/exec/aggregate"
	"mrsql/exec/operator"
	"mrsql/exec/sequence"
	"mrsql/internal/expr"
	"mrsql/internal/fault"
	"mrsql/internal/format"
	"mrsql/internal/types"
	"mrsql/internal/vector"
	"mrsql/plan/stage"
)

// Part is one process's share of a stage that runs on a cluster. Rows come and go as batches of the
// types that Carried gives for their exchange.
type Part struct {
	Plan  *stage.Plan
	Stage *stage.Stage
	// Import gives this share of an exchange that the stage reads to take, in order, as encoded batches.
	Import func(id stage.ExchangeID, take func(block []byte) error) error
	// Export takes the stage's rows in order. It may end the part with sequence.ErrEnough.
	Export operator.Push
}

// CarriedColumns returns the columns in which the rows of an exchange move between processes. With
// Combine they are only the leading ones, before the states.
func CarriedColumns(x *stage.Exchange) []expr.ColumnID {
	if x.Arrangement == stage.InOrder || x.Combine {
		return x.Columns
	}
	return x.Uses()
}

// Carried returns the types in which the rows of an exchange move between processes.
func Carried(p *stage.Plan, id stage.ExchangeID) []types.Type {
	x := p.Exchanges[id]
	if x.Combine {
		return aggregate.PartialTypes(x, p.Columns)
	}
	return p.Columns.Types(CarriedColumns(x))
}

// RunPart runs a part. Its env has one thread, so that it gives the same rows in the same order each
// time. It returns the stage's figures also with an error.
func RunPart(ctx context.Context, part Part, env Env) (stats *stage.Stats, err error) {
	defer fault.Recover(&err)
	r := newRunner(ctx, part.Plan, env, nil)
	defer r.close()
	s := part.Stage
	stats = &stage.Stats{Rows: make([]int64, len(s.Operators)+1)}
	for _, id := range r.plan.Reads(s) {
		if join, is := s.Source.(*stage.ShuffleJoin); is && id == join.Probe {
			r.openProbe(id, join.Join)
		}
		r.readers[id]++
		if r.readers[id] > 1 {
			continue
		}
		if err := r.load(id, part); err != nil {
			return stats, err
		}
	}
	output := r.plan.Exchanges[s.Output]
	r.exchanges[s.Output] = &exchange{Exchange: output, export: part.Export}
	var next *stage.Stage
	if keep := sequence.Needed(output.Limit); output.Arrangement == stage.Sorted && keep >= 0 {
		s, next = r.keepFirst(s, keep)
	}
	pieces, err := r.runStage(s)
	rows := stats.Rows
	for _, piece := range pieces { // there are several if a join did not fit in memory
		if ran := r.report.Stats[piece]; ran != nil {
			rows = rows[copy(rows, ran.Rows):]
			stats.Scanned += ran.Scanned
			stats.Spilled += ran.Spilled
		}
	}
	if err == nil && next != nil {
		_, err = r.runStage(next)
	}
	if ctx.Err() != nil {
		return stats, context.Cause(ctx)
	}
	if errors.Is(err, sequence.ErrEnough) {
		return stats, nil
	}
	return stats, err
}

// keepFirst makes two stages of one that ends in a top-N, so that only this part's first rows leave it.
func (r *runner) keepFirst(s *stage.Stage, rows int64) (sort, export *stage.Stage) {
	own := *r.plan.Exchanges[s.Output]
	own.Columns = own.Uses()
	own.Limit = &stage.Limit{Count: rows}
	id := stage.ExchangeID(len(r.plan.Exchanges))
	r.plan.Exchanges = append(r.plan.Exchanges, &own)
	return &stage.Stage{Source: s.Source, Operators: s.Operators, Output: id, Rows: s.Rows},
		&stage.Stage{Source: &stage.Read{Exchange: id}, Output: s.Output}
}

// load fills an exchange from a part's imports.
func (r *runner) load(id stage.ExchangeID, part Part) error {
	x := r.exchange(id)
	if x.shuffle == nil {
		if err := part.Import(id, x.writer.Write); !errors.Is(err, sequence.ErrEnough) {
			return err
		}
		return nil
	}
	writer := x.shuffle.NewWriter(0)
	defer writer.Collect()
	if err := part.Import(id, format.Batches(Carried(r.plan, id), writer.Write).Write); err != nil {
		return err
	}
	return writer.Finish()
}

// exportSink is the end of a part's stage.
type exportSink struct {
	take operator.Push
}

func newExportSink(x *exchange, input []expr.ColumnID) exportSink {
	if x.Combine {
		return exportSink{operator.Narrow(x.export)}
	}
	return exportSink{operator.Pick(input, CarriedColumns(x.Exchange), operator.Narrow(x.export))}
}

func (exportSink) begin(int)                    {}
func (s exportSink) push(b *vector.Batch) error { return s.take(b) }
func (exportSink) end(bool) error               { return nil }
func (exportSink) finish() error                { return nil }
func (exportSink) close(*stage.Stats)           {}
