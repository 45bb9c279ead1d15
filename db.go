package mrsql

import (
	"cmp"
	"context"
	"errors"
	"sync"

	"mrsql/catalog/cache"
	"mrsql/engine"
	"mrsql/internal/fault"
	"mrsql/internal/storage"
	"mrsql/plan/stage"
)

// ErrClosed is the error of a query on a closed DB, and of one that Close ended.
var ErrClosed = errors.New("mrsql: the DB is closed")

// Options are the settings of a DB. The zero value leaves every choice to mrsql. Sizes are in bytes.
type Options struct {
	// Memory is the budget that all of the DB's queries share, 64 MB or more. The default is half of
	// what the machine or the container allows.
	Memory int64
	// Threads is the workers of each query, and Reducers the partitions of each shuffle.
	Threads, Reducers int
	// Join is "auto", which is the default, "broadcast" or "shuffle".
	Join string
	// BroadcastLimit is the largest build side that "auto" broadcasts.
	BroadcastLimit int64
	// SplitSize is the input of one map task, and SortBuffer what a task buffers before it spills.
	SplitSize, SortBuffer int64
	// TempDir is where spills go.
	TempDir string
	// Cache keeps the converted columns of text files that are read a second time, in the part of Memory
	// that no query needs.
	Cache bool
	// CacheDir, if not "", keeps them in that folder from the first read on, for other processes too.
	// CacheSize bounds it; the default is 10 GB.
	CacheDir  string
	CacheSize int64
	// Header, if not nil, says whether undeclared files have a header.
	Header *bool
	// ReadOnly refuses COPY, INSERT, UPDATE, DELETE, MERGE, OPTIMIZE and VACUUM.
	ReadOnly bool
	// Confined refuses any file outside the folder, except those that its mrsql.sql declares.
	Confined bool
	// Nested gives a file's nested and binary columns, and JSON, as what they are rather than as text,
	// keeps the UTC mark of a file's timestamps, and makes every []byte argument a BLOB.
	Nested bool
	// Strict turns each notice of a skipped row, a missing column or a doubtful reading into an error,
	// before a row is returned or a file written.
	Strict bool
	// Notify, if not nil, takes the notices of every statement: what was guessed about a file, or
	// skipped in it. Concurrent queries call it concurrently.
	Notify func(notice string)
}

// DB is a folder of tables. It is safe for concurrent use. What CREATE defines lasts until Close.
type DB struct {
	conn    *engine.Conn
	options Options

	// mu orders the start of a query against Close.
	mu      sync.Mutex
	life    context.Context
	end     context.CancelFunc
	running sync.WaitGroup
	// closeConn works once.
	closeConn func() error
}

// Open returns the DB whose tables are the files in dir, which is a folder, "" for the working one, or
// an s3:// prefix. It reads none of them yet.
func Open(dir string, options Options) (*DB, error) {
	join, err := engine.ParseStrategy(cmp.Or(options.Join, stage.Auto.String()))
	if err != nil {
		return nil, exported(err)
	}
	if options.Header != nil {
		options.Header = new(*options.Header) // queries read it later
	}
	conn, err := engine.Open(engine.Options{
		Config: storage.Config{Dir: dir, TempDir: options.TempDir, Confined: options.Confined},
		Settings: stage.Settings{
			Join:           join,
			BroadcastLimit: options.BroadcastLimit,
			Reducers:       options.Reducers,
			SortBuffer:     options.SortBuffer,
		},
		Memory: options.Memory, Threads: options.Threads, SplitSize: options.SplitSize, Header: options.Header,
		Cache: cache.Config{InMemory: options.Cache, Dir: options.CacheDir, Size: options.CacheSize},
	})
	if err != nil {
		return nil, exported(err)
	}
	db := &DB{conn: conn, options: options, closeConn: sync.OnceValue(conn.Close)}
	db.life, db.end = context.WithCancel(context.Background())
	return db, nil
}

// Close cancels the queries that are running, waits for them, and drops the temporary tables.
func (db *DB) Close() error {
	db.mu.Lock()
	db.end()
	db.mu.Unlock()
	// The wait is without the lock, as a query's Notify may be trying to start another.
	db.running.Wait()
	return db.closeConn()
}

// Exec runs statements, and returns how many rows the last one wrote, updated, deleted or selected.
// The arguments are as for [DB.Query].
func (db *DB) Exec(ctx context.Context, sql string, args ...any) (rows int64, err error) {
	r, err := db.request(sql, args)
	if err != nil {
		return 0, err
	}
	ctx, leave, err := db.enter(ctx)
	if err != nil {
		return 0, err
	}
	defer leave()
	outcome, err := db.conn.Run(ctx, r)
	if err != nil {
		return 0, exported(err)
	}
	return outcome.Rows, nil
}

func (db *DB) request(sql string, args []any) (engine.Request, error) {
	o := &db.options
	r := engine.Request{SQL: sql, ReadOnly: o.ReadOnly, Nested: o.Nested, Strict: o.Strict, LastOnly: true, Notify: o.Notify}
	err := o.setParameters(&r, args)
	return r, err
}

// enter registers a query, and returns a context that also ends with the DB.
func (db *DB) enter(ctx context.Context) (_ context.Context, leave func(), err error) {
	db.mu.Lock()
	defer db.mu.Unlock()
	if db.life.Err() != nil {
		return nil, nil, ErrClosed
	}
	db.running.Add(1)
	ctx, cancel := context.WithCancelCause(ctx)
	stop := context.AfterFunc(db.life, func() { cancel(ErrClosed) })
	return ctx, func() {
		stop()
		cancel(nil)
		db.running.Done()
	}, nil
}

// Error is a fault in a query, in its data, or in the options.
type Error struct {
	// Message says what is wrong and what to do. Its wording may change.
	Message string
	// Line and Column, from 1, place the error in the SQL. They are 0 where it has no place there.
	Line, Column int

	cause error
}

// Error returns the message, after its place if it has one.
func (e *Error) Error() string {
	if e.cause != nil {
		return e.cause.Error()
	}
	return (&fault.Error{Message: e.Message, Line: e.Line, Column: e.Column}).Error()
}

// Unwrap lets [errors.Is] find a cause, such as a full disk.
func (e *Error) Unwrap() error { return e.cause }

func exported(err error) error {
	if cause, is := errors.AsType[*fault.Error](err); is {
		return &Error{Message: cause.Message, Line: cause.Line, Column: cause.Column, cause: err}
	}
	return err
}
