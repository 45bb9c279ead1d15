package mrsql

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
)

func init() { sql.Register("mrsql", sqlDriver{}) }

type sqlDriver struct{}

// Open gives a connection with a DB of its own. Package sql uses OpenConnector instead.
func (sqlDriver) Open(source string) (driver.Conn, error) {
	db, err := openSource(source)
	if err != nil {
		return nil, err
	}
	return sqlConn{db: db, owns: true}, nil
}

func (sqlDriver) OpenConnector(source string) (driver.Connector, error) {
	db, err := openSource(source)
	if err != nil {
		return nil, err
	}
	return connector{db: db, owns: true}, nil
}

// Connector returns db in the form that [sql.OpenDB] takes. Closing that leaves db open.
func (db *DB) Connector() driver.Connector { return connector{db: db} }

// connector makes connections that share one DB, so one budget and one set of temporary tables.
type connector sqlConn

func (c connector) Connect(context.Context) (driver.Conn, error) { return sqlConn{db: c.db}, nil }
func (c connector) Driver() driver.Driver                        { return sqlDriver{} }
func (c connector) Close() error                                 { return sqlConn(c).Close() }

type sqlConn struct {
	db   *DB
	owns bool
}

func (c sqlConn) Close() error {
	if !c.owns {
		return nil
	}
	return c.db.Close()
}

func (sqlConn) Begin() (driver.Tx, error) {
	return nil, errors.New("mrsql: there are no transactions; each statement is atomic by itself")
}

// Prepare only keeps the text: a statement is bound anew each time, to the files as they are then.
func (c sqlConn) Prepare(text string) (driver.Stmt, error) { return sqlStatement{c, text}, nil }

// CheckNamedValue keeps a Duration from becoming a number, and lets slices and maps through.
func (sqlConn) CheckNamedValue(arg *driver.NamedValue) error {
	if d, is := duration(arg.Value); is {
		arg.Value = d
		return nil
	}
	if isCollection(arg.Value) {
		return nil
	}
	return driver.ErrSkip
}

func (c sqlConn) ExecContext(ctx context.Context, text string, args []driver.NamedValue) (driver.Result, error) {
	rows, err := c.db.Exec(ctx, text, arguments(args)...)
	if err != nil {
		return nil, err
	}
	return driver.RowsAffected(rows), nil
}

func (c sqlConn) QueryContext(ctx context.Context, text string, args []driver.NamedValue) (driver.Rows, error) {
	s, err := c.db.open(ctx, text, arguments(args), asWritten)
	if err != nil {
		return nil, err
	}
	return &sqlRows{stream: s}, nil
}

func arguments(named []driver.NamedValue) []any {
	args := make([]any, len(named))
	for i, arg := range named {
		args[i] = sql.Named(arg.Name, arg.Value)
	}
	return args
}

type sqlStatement struct {
	conn sqlConn
	text string
}

var errNoContext = errors.New("mrsql: use ExecContext or QueryContext, as package sql does")

func (sqlStatement) Close() error                               { return nil }
func (sqlStatement) NumInput() int                              { return -1 }
func (sqlStatement) Exec([]driver.Value) (driver.Result, error) { return nil, errNoContext }
func (sqlStatement) Query([]driver.Value) (driver.Rows, error)  { return nil, errNoContext }

func (s sqlStatement) ExecContext(ctx context.Context, args []driver.NamedValue) (driver.Result, error) {
	return s.conn.ExecContext(ctx, s.text, args)
}

func (s sqlStatement) QueryContext(ctx context.Context, args []driver.NamedValue) (driver.Rows, error) {
	return s.conn.QueryContext(ctx, s.text, args)
}
