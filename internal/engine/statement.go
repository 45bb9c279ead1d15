package engine

import (
	"context"
	"errors"
	"io/fs"
	"strings"

	"mrsql/catalog"
	"mrsql/exec/spark"
	"mrsql/internal/fault"
	"mrsql/internal/format"
	"mrsql/internal/memory"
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
	// locked is the file that an UPDATE or a DELETE holds.
	locked string
	// settled is set once no further attempt can help: rows were shown, or the output is at fault.
	settled bool
	outcome Outcome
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

	s.env = format.Env{FS: c.fs, Memory: account, Threads: c.options.Threads, SplitSize: c.options.SplitSize, Notify: s.notices.add}
	if account.Visiting() {
		s.env.Threads = 1
	}
	declared, err := c.catalogFile.load(ctx, c.trusted)
	if err != nil {
		return err
	}
	if s.defined, err = c.session.snapshot(declared); err != nil {
		return err
	}
	defer s.defined.release()
	return s.run(ctx)
}

func (s *statement) newCatalog() *catalog.Catalog {
	scope := catalog.Scope{Header: s.conn.options.Header, Stdin: s.conn.stdin, Trusted: s.conn.trusted, Writable: !s.request.ReadOnly, Memo: &s.conn.memo}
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
	unlock, err := s.lockTarget(ctx)
	if err != nil {
		return err
	}
	defer unlock()
	for {
		failure := s.attempt(ctx)
		if failure == nil {
			return nil
		}
		if err := s.widen(ctx, failure); err != nil {
			return err
		}
		s.notices.drop()
		s.outcome = Outcome{Restarts: s.outcome.Restarts + 1}
	}
}

// lockTarget locks the file of an UPDATE or a DELETE before anything is read from it. A target that
// is not one file is left for the binder to refuse, with its place in the SQL.
func (s *statement) lockTarget(ctx context.Context) (unlock func(), err error) {
	ref, modifies := s.parsed.Target()
	if !modifies {
		return func() {}, nil
	}
	names, err := s.catalog.Locate(ctx, ref)
	if err != nil && fault.KindOf(err) != fault.Query {
		return nil, err
	} else if len(names) != 1 {
		return func() {}, nil
	}
	lock, err := s.env.FS.Lock(ctx, names[0])
	if errors.Is(err, fs.ErrNotExist) {
		return func() {}, nil
	} else if err != nil {
		return nil, err
	}
	s.locked = names[0]
	return func() { _ = lock.Close() }, nil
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

// tooLate is the error for a disproved guess when the statement cannot start again.
func tooLate(disproof *fault.Error) error {
	advice := ""
	if !strings.Contains(disproof.Message, "types") {
		advice = "; give the column's type with read_csv(…, types = {'column': 'TEXT'})"
	}
	return fault.New(fault.Data, "%w%s (it was too late to start again with a wider type, so any output is incomplete)", disproof, advice)
}
