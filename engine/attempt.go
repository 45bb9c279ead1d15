package engine

import (
	"context"
	"errors"
	"sync/atomic"

	"mrsql/catalog"
	"mrsql/catalog/source"
	"mrsql/exec"
	"mrsql/exec/spark"
	"mrsql/exec/write"
	"mrsql/internal/fault"
	"mrsql/internal/format"
	"mrsql/internal/types"
	"mrsql/internal/vector"
	"mrsql/plan"
	"mrsql/plan/logical"
	"mrsql/plan/stage"
	"mrsql/sql"
)

// attempt binds the statement under the catalog's present guesses, and carries it out.
func (s *statement) attempt(ctx context.Context) error {
	if err := s.takeTurnToModify(ctx); err != nil {
		return err
	}
	env := sql.Env{
		Catalog: s.catalog, Views: s.defined.views(), Params: s.request.Params,
		Named: s.request.Named, Variables: s.defined.variables(),
		Macros: s.defined.macros(macroNames), TableMacros: s.defined.macros(tableMacroNames),
		Notify: s.env.Notify, Inform: s.env.Inform, Reserve: s.trees.growTo, Run: s.runAhead,
	}
	bound, err := s.parsed.Bind(ctx, env)
	if err != nil {
		return err
	}
	if err := s.checkSnapshots(ctx); err != nil {
		return err
	}
	if err := s.env.MayPublish(); err != nil {
		return err
	}
	if explain, is := bound.(*logical.Explain); is {
		return s.explain(ctx, explain)
	}
	return s.carryOut(ctx, bound, s.request.Output)
}

func (s *statement) carryOut(ctx context.Context, bound logical.Statement, out Output) error {
	switch bound := bound.(type) {
	case *logical.Query:
		return s.execute(ctx, bound, s.resultFields(bound), s.resultTaken(), out)
	case *logical.Copy:
		return s.copy(ctx, bound)
	case *logical.Insert:
		return s.insert(ctx, bound)
	case *logical.Modify:
		return s.modify(ctx, bound)
	case *logical.Optimize:
		return s.optimize(ctx, bound)
	case *logical.Vacuum:
		return s.vacuum(ctx, bound, out)
	case *logical.CreateTableAs:
		return s.createTableAs(ctx, bound)
	case *logical.Drop:
		s.settled = true
		return s.conn.session.drop(definition{name: bound.Name}, bound.IfExists)
	case *logical.DropMacro:
		s.settled = true
		return s.conn.session.dropMacro(bound, s.defined)
	case *logical.SetVariable:
		return s.setVariable(ctx, bound)
	case *logical.ResetVariable:
		return s.conn.session.drop(definition{name: bound.Name, space: variableNames}, true)
	}
	d, how, defines := definitionOf(bound)
	if !defines {
		return fault.New(fault.Bug, "internal error: cannot run a %T", bound)
	}
	s.settled = true
	return s.conn.session.define(d, how, s.defined)
}

func (s *statement) copy(ctx context.Context, c *logical.Copy) error {
	if toDelta, err := s.copiesToDelta(ctx, c); err != nil {
		return err
	} else if toDelta {
		return s.copyDelta(ctx, c)
	}
	if toFolder, err := s.appendsToFolder(ctx, c); err != nil {
		return err
	} else if toFolder {
		return s.copyIntoFolder(ctx, c)
	}
	if toFile, err := s.appendsToFile(ctx, c); err != nil {
		return err
	} else if toFile {
		return s.copyIntoFile(ctx, c)
	}
	if err := s.takeTurnToCopy(ctx, c); err != nil {
		return err
	}
	inputs := tablesOf(c.Query.Root, map[*logical.Shared]bool{})
	err := s.execute(ctx, c.Query, c.Query.MarkedFields(), takenBy(write.OutputName(c)), func(fields []types.Field) (format.Writer, error) {
		w, err := write.Copy(ctx, s.env.FS, c, fields, inputs, s.request.EscapeFormulas, s.env.Threads)
		if err != nil {
			return nil, err
		}
		w, err = write.Join(ctx, s.env, c, w)
		return s.inTurn(ctx, c, w), err
	})
	if err == nil {
		s.reportRows("COPY", c.Path)
	}
	return err
}

// tablesOf lists the tables that a query names, with all their files, before any is pruned.
func tablesOf(node logical.Node, seen map[*logical.Shared]bool) (tables []*catalog.Table) {
	switch node := node.(type) {
	case *logical.Scan:
		return []*catalog.Table{node.Table}
	case *logical.SharedScan:
		if !seen[node.Shared] {
			seen[node.Shared] = true
			return tablesOf(node.Shared.Root, seen)
		}
	}
	for _, input := range node.Inputs() {
		tables = append(tables, tablesOf(*input, seen)...)
	}
	return tables
}

func (s *statement) plan(q *logical.Query, taken source.Taken) (err error) {
	settings := s.conn.options.Settings
	if s.request.Join != nil {
		settings.Join = *s.request.Join
	}
	s.outcome.Plan, err = plan.Build(q, plan.Options{
		Catalog:  s.catalog,
		Settings: settings,
		Memory:   s.env.Memory.Limit(),
		Taken:    taken,
		Notify:   s.env.Inform,
	})
	s.trees.planned()
	return err
}

// execute plans a query and runs it into the writer that out gives for the fields.
func (s *statement) execute(ctx context.Context, q *logical.Query, fields []types.Field, taken source.Taken, out Output) error {
	computed := q.Columns.Types(q.Output)
	if err := s.plan(q, taken); err != nil {
		return err
	}
	draft, err := s.openDraft(ctx, fields, out)
	if err != nil {
		// The output is at fault, unless another writer was changing it.
		_, overtaken := errors.AsType[overtakenError](s.checkSnapshots(ctx))
		s.settled = !overtaken
		return err
	}
	complete := false
	defer func() {
		if !complete {
			draft.Discard()
		}
	}()

	buffered := format.ReserveBuffers(draft, s.env.Memory)
	defer s.env.Memory.Release(buffered)

	counted := &rowCounter{Writer: unnesting(draft, computed, fields)}
	s.outcome.Report, err = s.runPlan(ctx, counted)
	if err != nil {
		return err
	}
	s.env.Memory.Settle()
	if err := context.Cause(ctx); err != nil {
		return err
	}
	if err := s.env.MayPublish(); err != nil {
		return err
	}
	s.outcome.Rows = counted.rows.Load()
	s.settled = true
	err = draft.Close()
	complete = err == nil
	return err
}

// onCluster reports whether the statement's stages run elsewhere.
func (s *statement) onCluster() bool { return s.conn.options.Cluster != nil && !s.request.here }

func (s *statement) runPlan(ctx context.Context, out *rowCounter) (*stage.Report, error) {
	env := exec.Env{Env: s.env, Catalog: s.catalog, Progress: s.request.Progress}
	if !s.onCluster() {
		return exec.Run(ctx, s.outcome.Plan, env, out)
	}
	o := &s.conn.options
	launch := spark.Launch{Env: env, Cluster: o.Cluster, Storage: o.Config, TaskMemory: o.Memory, Out: out}
	if copied, is := out.Writer.(turnDraft); is {
		launch.Folder, _ = copied.Draft.(write.Shared)
	} else {
		launch.Folder, _ = out.Writer.(write.Shared)
	}
	report, written, err := spark.Run(ctx, s.outcome.Plan, launch)
	out.rows.Add(written)
	return report, err
}

// openDraft returns out's writer in a form that can be abandoned.
func (s *statement) openDraft(ctx context.Context, fields []types.Field, out Output) (write.Draft, error) {
	if out == nil {
		return nowhere{}, nil
	}
	w, err := out(fields)
	if err != nil {
		return nil, err
	}
	if draft, is := w.(write.Draft); is {
		return draft, nil
	}
	return s.holdBack(ctx, w), nil
}

type rowCounter struct {
	format.Writer
	rows atomic.Int64
}

func (c *rowCounter) Encode(dst []byte, b *vector.Batch) ([]byte, error) {
	c.rows.Add(int64(b.Len))
	return c.Writer.Encode(dst, b)
}

// nowhere takes a result that nobody wants.
type nowhere struct{}

func (nowhere) Encode(dst []byte, _ *vector.Batch) ([]byte, error) { return dst, nil }
func (nowhere) Write([]byte) error                                 { return nil }
func (nowhere) Close() error                                       { return nil }
func (nowhere) Discard()                                           {}
