package engine

import (
	"context"
	"errors"

	"mrsql/catalog"
	"mrsql/exec/spark"
	"mrsql/internal/fault"
	"mrsql/internal/format"
	"mrsql/internal/memory"
	"mrsql/internal/storage"
	"mrsql/internal/storage/web"
	"mrsql/sql"
)

// statement is one statement on its way, across its attempts.
type statement struct {
	conn    *Conn
	request Request
	parsed  *sql.Statement
	trees   treeCharge
	env     format.Env
	defined definitions
	catalog *catalog.Catalog
	notices notices
	// snapshots are the connection's files, and its trusted ones, as the attempt sees them.
	snapshots [2]*storage.Snapshot
	// turn is the writer's, once it has taken it. held keeps writers from a folder that is being read.
	turn *storage.Turn
	held storage.Lock
	// overtaken counts the attempts that another's commit has spoiled.
	overtaken int
	// locked is the file or the folder that a statement holds in order to change it.
	locked string
	// settled is set once no further attempt can help: rows were shown, or the output is at fault.
	settled bool
	// announced is set once the caller may know of a result, which must then come from the definitions that it saw.
	announced bool
	outcome   Outcome
}

// runWithin parses and runs the statement in an account, which it closes.
func (s *statement) runWithin(ctx context.Context, account *memory.Account, next step) (err error) {
	c := s.conn
	defer account.Close()

	s.trees = treeCharge{account: account, most: c.pool.Capacity()}
	s.trees.set(next.bytes)
	s.parsed, err = next.parse(s.trees.most)
	if err != nil {
		return err
	}

	s.snapshots = [...]*storage.Snapshot{storage.NewSnapshot(c.fs), storage.NewSnapshot(c.trusted)}
	s.env = format.Env{
		FS:        s.snapshots[0],
		Memory:    account,
		Threads:   c.options.Threads,
		SplitSize: c.options.SplitSize,
		Notify:    s.notices.add,
		Inform:    s.notices.add,
	}
	if s.strict() {
		s.env.Notify, s.env.Objection = s.notices.object, s.notices.objected
	}
	if account.Visiting() {
		s.env.Threads = 1
	}

	declared, err := c.catalogFile.load(ctx, c.trusted)
	if err != nil {
		return err
	}
	endDefinitions, err := s.seeDefinitions(ctx, declared)
	if err != nil {
		return err
	}
	defer endDefinitions()

	ctx, visit := web.Begin(ctx, c.fs, web.Access{Confined: c.options.Confined})
	defer visit.End()
	return s.run(ctx)
}

func (s *statement) strict() bool { return s.request.Strict || s.conn.options.Strict }

func (s *statement) newCatalog() *catalog.Catalog {
	scope := catalog.Scope{
		Header:      s.conn.options.Header,
		Stdin:       s.conn.stdin,
		Trusted:     s.snapshots[1],
		Writable:    !s.request.ReadOnly,
		Memo:        &s.conn.memo,
		Cache:       s.conn.cache,
		Distributed: s.conn.options.Cluster != nil,
	}
	scope.Declarations, scope.Temporary = s.defined.tables()
	return catalog.New(s.env, scope)
}

func (s *statement) run(ctx context.Context) (err error) {
	s.catalog = s.newCatalog()
	defer func() {
		if closeErr := s.catalog.Close(); err == nil {
			err = closeErr
		}
	}()
	defer s.endTurn()

	for {
		failure := s.attempt(ctx)
		if failure == nil {
			return nil
		}
		if s.startOver(ctx, failure) {
			s.notices.drop()
			s.outcome = Outcome{Restarts: s.outcome.Restarts}
			continue
		}
		if err := s.widen(ctx, failure); err != nil {
			return err
		}
		s.notices.drop()
		s.outcome = Outcome{Restarts: s.outcome.Restarts + 1}
	}
}

// widen replaces the guesses that may have caused a failure. It returns nil if another attempt may
// now succeed, and else the error to report.
func (s *statement) widen(ctx context.Context, failure error) error {
	cause, known := errors.AsType[*fault.Error](failure)
	switch {
	case !known || ctx.Err() != nil, errors.Is(failure, sql.ErrCertain), errors.Is(failure, spark.ErrLocal):
	case cause.Kind == fault.Disproved:
		if !s.settled {
			if changed, err := s.catalog.Widen(ctx, cause.Table); changed || err != nil {
				return err
			}
		}
		return tooLate(cause)
	case (cause.Kind == fault.Query || cause.Kind == fault.Data) && !s.settled:
		// What goes wrong while looking further matters less than what went wrong first.
		if changed, err := s.catalog.WidenAll(ctx); changed && err == nil {
			return nil
		}
	}
	return failure
}

// tooLate is the error for a disproved guess when the statement cannot start again. The reader has named the cure.
func tooLate(disproof *fault.Error) error {
	return fault.New(fault.Data, "%w (it was too late to start again with a wider type, so any output is incomplete)", disproof)
}
